// A text cut into segments, beside its table.

import { h } from "dom.js";
import { candidates, frame, note } from "parts/card.js";
import { hueOf } from "parts/colours.js";
import { link } from "parts/pointing.js";
import { drawTable, tableWords } from "parts/table.js";

const MAX_UNBROKEN = 24; // characters; a longer phrase may go on to the next line

export const segments = {
  hint: "Under each phrase is the field that it states, or else its hidden state. Point at a phrase to find its cell.",
  height: 190,
  words: (card) => [card.phrases.map(([text]) => text).join(""), tableWords(card.table)],
  draw(card) {
    const table = drawTable(card.table);
    const sentence = card.phrases.map(([text, state, field, cells]) => {
      const [, before, words, after] = text.match(/^(\s*)(.*?)(\s*)$/s);
      const isPunctuation = /^\p{P}*$/u.test(words);
      const element = phrase(words, field ?? (isPunctuation ? null : state), field);
      element.classList.toggle("short", words.length <= MAX_UNBROKEN);
      element.title = `state ${state}`;
      if (field !== null)
        link(
          [element],
          cells.map((place) => table.cells[place]),
        );
      return [before, element, after];
    });
    return frame(
      card,
      card.template !== null && note("template", `${card.template}`),
      h(
        "div.beside",
        table.element,
        h("div", h("p.prose.sentence", { dir: "auto" }, sentence), candidates(card.candidates)),
      ),
    );
  },
};

/** The label is drawn by the style sheet, so that copying a sentence copies only its words. */
function phrase(words, label, field) {
  const parts = [h("span", words), h("rt", { "data-label": label })];
  if (field === null) return h("ruby.phrase", parts);
  return h("ruby.phrase.field", { "--hue": hueOf(field) }, parts);
}
