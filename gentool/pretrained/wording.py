"""A record as the one text that a pretrained encoder reads."""

import re
from typing import Literal

from gentool.records import Record, parse_table, text_of, with_table

Form = Literal["text", "question", "table"]

_INSTRUCTION = re.compile(r"(translate|summari[sz]e)\b[^\n:]{0,40}:\s*", re.IGNORECASE)


def wording(record: Record, form: Form) -> str:
    """A question and its context are joined in the way that T5 learned."""
    if form == "question":
        return f"question: {text_of(record, 'question')} context: {text_of(record, 'context')}"
    if form == "table":
        cells = parse_table(with_table(record)["table"])
        return " | ".join(f"{cell.entity or ''} {cell.key}: {cell.value}".strip() for cell in cells)
    return text_of(record, "text")


def split_instruction(text: str) -> tuple[str, str]:
    """An opening such as "translate English to German: ", which each part needs, and the rest."""
    found = _INSTRUCTION.match(text)
    return (found[0], text[found.end() :]) if found else ("", text)
