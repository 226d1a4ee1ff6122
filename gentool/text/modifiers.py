"""English words that turn or grade another word, and state nothing alone."""

_MODIFIERS = frozenset(
    """
    not no non none never without only but however do does or just quite slightly
    more less than under over above below about around between within along off down out
    """.split()  # noqa: SIM905
)


def is_modifier(word: str) -> bool:
    return word in _MODIFIERS or word.endswith("n't")
