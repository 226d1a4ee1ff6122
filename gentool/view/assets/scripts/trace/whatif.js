// The record that runs an input again, forced to begin in another way.

import { h } from "dom.js";

const FILE = "what-if.jsonl";

export class WhatIf {
  constructor({ again }) {
    this.again = again;
    this.element = h("aside.what-if", { hidden: "", "aria-live": "polite" });
  }

  /** A prefix is text, so it cannot force the end, or a token that is only part of a character. */
  allows(token) {
    return this.again !== null && token.text.trim() !== "" && !token.text.includes("\ufffd");
  }

  offer(tokens) {
    const prefix = tokens.map((token) => token.text).join("");
    // Spliced as text, because parsing would respell the record's numbers.
    const record = `${this.again.slice(0, -1)}, "prefix": ${JSON.stringify(prefix)}}`;
    const line = h("pre.scroller", record);
    const file = `data:application/jsonl;charset=utf-8,${encodeURIComponent(`${record}\n`)}`;
    this.element.replaceChildren(
      h(
        "header",
        h("p", "What if it began ", h("q.prose", { dir: "auto" }, prefix)),
        h("button.action", { onclick: ({ target }) => copy(line, target) }, "Copy"),
        h("a.action", { href: file, download: FILE }, "Save"),
      ),
      line,
      h(
        "p.hint",
        "To see both runs side by side: ",
        h(
          "code",
          `gentool translate --model MODEL --trace ${FILE} | gentool view FIRST.jsonl - > both.html`,
        ),
      ),
    );
    this.element.hidden = false;
    this.element.scrollIntoView({ block: "nearest" });
  }
}

/** A page that is served without HTTPS has no clipboard, so the line is selected as well. */
async function copy(line, button) {
  getSelection().selectAllChildren(line);
  try {
    await navigator.clipboard.writeText(line.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Press Ctrl-C";
  }
}
