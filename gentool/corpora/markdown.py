"""Markdown as the text that a reader sees."""

import html
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
_TAG = re.compile(r"<!--.*?-->|</?[A-Za-z][^<>]*>", re.DOTALL)


def markdown_text(markdown: str) -> str:
    """Each heading, paragraph, list item, table row and block of code is a paragraph."""
    blocks = _blocks(SyntaxTreeNode(_PARSER.parse(markdown)))
    return "\n\n".join(filter(None, map(str.strip, blocks)))


def _blocks(node: SyntaxTreeNode) -> Iterator[str]:
    match node.type:
        case "inline":
            yield _inline(node)
        case "tr":
            yield " | ".join(map(_inline, node.children))
        case "fence" | "code_block":
            yield node.content
        case "html_block":
            yield html.unescape(_TAG.sub("", node.content))
        case _:
            for child in node.children:
                yield from _blocks(child)


def _inline(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text" | "code_inline":
            return node.content
        case "softbreak":
            return " "
        case "hardbreak":
            return "\n"
        case "html_inline":
            return " " if node.content.lower().startswith("<br") else ""
    return "".join(map(_inline, node.children))
