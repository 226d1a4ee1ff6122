// Text that Python has cut into runs: each is [text, the marks that cover it].

import { h } from "dom.js";

export const plain = (runs) => runs.map(([text]) => text).join("");

/** The text's `nodes`, and in `marks`, the elements that make up each mark. */
export function markedText(runs, tag = "mark") {
  const marks = [];
  const nodes = runs.map(([text, covering]) => {
    if (!covering.length) return text;
    const element = h(tag, text);
    for (const mark of covering) (marks[mark] ??= []).push(element);
    return element;
  });
  return { nodes, marks };
}

/** A bar as long as the text, with a block where each mark is. */
export function overview(runs) {
  const block = ([text, covering]) => h(covering.length ? "b" : "i", { "--grow": text.length });
  return h("div.positions", { "aria-hidden": true }, runs.map(block));
}
