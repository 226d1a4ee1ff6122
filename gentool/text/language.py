"""A quick guess at a text's language, good enough to choose its abbreviations and its stemmer."""

_SAMPLE_CHARACTERS = 600
# Each language's most frequent words, less those that are frequent in another of them.
_TELLTALES = {
    "en": "the and of to that with was for it he she this are have",
    "de": "der das und ist nicht ein eine mit den von zu im auf für sich dem wird auch er",
    "fr": "le les et est une dans qui pour pas au sur du avec sont",
    "es": "el los las y es pero fue muy sus está",
    "it": "il di che è della per gli sono non nel anche",
    "pt": "não uma os ao em com são foi também",
    "nl": "het een van niet zijn op voor ook wordt dat",
    "ru": "и в не на что с он как это по",
}
_LANGUAGE_OF = {word: code for code, words in _TELLTALES.items() for word in words.split()}


def guess_language(text: str) -> str:
    """An ISO 639-1 code; English where nothing speaks for another language."""
    votes = list(filter(None, map(_LANGUAGE_OF.get, text[:_SAMPLE_CHARACTERS].lower().split())))
    return max(_TELLTALES, key=votes.count)
