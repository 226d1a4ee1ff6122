// A text cut into segments, beside its table.

import { h } from "dom.js";
import { candidates, frame, note } from "parts/card.js";
import { hueOf } from "parts/colours.js";
import { link } from "parts/pointing.js";
import { drawTable, tableWords } from "parts/table.js";

export const segments = {
  hint: "Under each phrase is the field that it states, or else its hidden state. Point at a phrase to find its cell.",
  height: 220,
  words: (card) => [card.phrases.map(([text]) => text).join(""), tableWords(card.table)],
  draw(card) {
    const table = drawTable(card.table);
    const text = h("div", drawSentence(card.phrases, table), candidates(card.candidates));
    const notes = card.template !== null && note("template", `${card.template}`);
    return frame(card, notes, h("div.beside", table.element, text));
  },
};

function drawSentence(phrases, table) {
  const parts = [];
  let group; // a phrase with the punctuation after it, which must not begin a line
  for (const [text, state, field, cells] of phrases) {
    const [, before, words, after] = text.match(/^(\s*)(.*?)(\s*)$/s);
    const isPunctuation = /^\p{P}*$/u.test(words);
    const element = phrase(words, field, field ?? (isPunctuation ? "" : state));
    element.title = `state ${state}`;
    const partners = cells.map((place) => table.cells[place]);
    if (field !== null) link([element], partners);
    if (group && isPunctuation && !before) group.append(element);
    else parts.push(before, (group = h("span.unbroken", element)));
    parts.push(after);
    if (after) group = null;
  }
  return h("p.prose.sentence", { dir: "auto" }, parts);
}

/** The label is drawn by the style sheet, so that copying a sentence copies only its words. */
function phrase(words, field, label) {
  const attributes = { "data-label": label };
  if (field === null) return h("span.phrase", attributes, h("span", words));
  return h("span.phrase.field", { ...attributes, "--hue": hueOf(field) }, h("span", words));
}
