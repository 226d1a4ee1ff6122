// A planner's sentences, each above the cells that it was asked to say.

import { h } from "dom.js";
import { frame, prose, references } from "parts/card.js";
import { link } from "parts/pointing.js";
import { drawTable, tableWords } from "parts/table.js";

export const plans = {
  hint: "Under each sentence is its plan. Point at a sentence to find its cells.",
  height: 900,
  words: (card) => [card.sentences.map(([text]) => text), tableWords(card.table)],
  draw(card) {
    const table = drawTable(card.table);
    const sentences = card.sentences.map(([text, places]) => {
      const item = h("li", prose(text), drawPlan(places.map((place) => card.table.cells[place])));
      link(
        [item],
        places.map((place) => table.cells[place]),
      );
      return item;
    });
    const written = h("div", h("ol.summary", sentences), references(card.references));
    return frame(card, null, h("div.beside", table.element, written));
  },
};

function drawPlan(cells) {
  const cell = ([entity, field, value], at) => [
    entity !== cells[at - 1]?.[0] && h("bdi.planned-entity", entity),
    h("span", h("bdi", field), " ", h("b", value)),
  ];
  return h("p.note.plan", cells.map(cell));
}
