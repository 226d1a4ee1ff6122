"""SQuAD 1.1 and 2.0: articles of paragraphs, each with its questions and their answers."""

from collections.abc import Iterator, Sequence
from typing import Any

from gentool.corpora.lines import read_json
from gentool.records import GentoolError, Record, RecordError
from gentool.records.files import Source, name_of
from gentool.records.record import located, unreadable

_ADVICE = "give a file in SQuAD's format, such as dev-v2.0.json"
_MALFORMED = (KeyError, TypeError, ValueError, OverflowError, AttributeError)


def read_squad(
    sources: Sequence[Source], *, encoding: str, paragraphs: bool = False
) -> Iterator[Record]:
    """A record for each question or, with `paragraphs`, for each paragraph."""
    for source in sources:
        name = name_of(source)
        for id, context, questions in _paragraphs(read_json(source, encoding, _ADVICE), name):
            if paragraphs:
                yield located({"id": id, "text": context}, f"{name}:{id}")
                continue
            for number, question in enumerate(questions, 1):
                location = f"{name}:{id}, question {number}"
                try:
                    yield located(_question(question, id, context), location)
                except _MALFORMED as error:
                    fault = RecordError(f"the question {_problem(error)}; {_ADVICE}")
                    yield unreadable(question, location, fault)


def _paragraphs(content: Any, name: str) -> list[tuple[str, str, list[Any]]]:
    """Each paragraph's id, text and questions."""
    found = []
    counts: dict[str, int] = {}  # by title, which several articles may share
    try:
        for article in content["data"]:
            title = article.get("title") or "untitled"
            for paragraph in article["paragraphs"]:
                counts[title] = counts.get(title, 0) + 1
                found.append(
                    (f"{title}/{counts[title]}", paragraph["context"], [*paragraph["qas"]])
                )
    except _MALFORMED as error:
        raise GentoolError(f"{name}: the file {_problem(error)}; {_ADVICE}") from None
    return found


def _question(question: dict[str, Any], paragraph: str, context: str) -> Record:
    record = {
        "id": question["id"],
        "paragraph": paragraph,
        "question": question["question"],
        "context": context,
    }
    if question.get("is_impossible") or question.get("answers") == []:
        return record | {"target": "", "target_starts": []}
    if "answers" not in question:  # a test set that withholds them
        return record
    answers = [(each["text"], int(each["answer_start"])) for each in question["answers"]]
    texts, starts = zip(*dict.fromkeys(answers), strict=True)
    return record | {"target": list(texts), "target_starts": list(starts)}


def _problem(error: Exception) -> str:
    return f"has no {error}" if isinstance(error, KeyError) else "is malformed"
