// A text with each fact marked true or false, beside its table.

import { h } from "dom.js";
import { frame, prose } from "parts/card.js";
import { markedText, plain } from "parts/marks.js";
import { link } from "parts/pointing.js";
import { drawTable, tableWords } from "parts/table.js";

const VERDICTS = ["false", "unverified", "omitted", "supported"];

export const facts = {
  hint: [
    h("mark.fact.supported", "Supported"),
    ", ",
    h("mark.fact.false", "false"),
    " with the table’s value beside it, or ",
    h("mark.fact.unverified", "unverified"),
    ". Point at a fact to find its cell.",
  ],
  height: 190,
  orders: { "Worst first": null, "Input order": (card) => card.number },
  words: (card) => [plain(card.runs), tableWords(card.table)],
  draw(card) {
    const table = drawTable(card.table);
    const { nodes, marks } = markedText(card.runs, "mark.fact");
    const text = prose(nodes);
    marks.forEach((elements, at) => {
      const fact = card.marks[at];
      for (const element of elements) {
        element.classList.add(fact.verdict);
        element.title = describe(fact);
      }
      if (fact.verdict === "false") elements.at(-1).after(correction(fact));
      link(
        elements,
        fact.cells.map((place) => table.cells[place]),
      );
    });
    const counts = VERDICTS.filter((verdict) => card.counts[verdict]).map((verdict) =>
      h(`span.verdict.${verdict}`, `${card.counts[verdict]} ${verdict}`),
    );
    return frame(card, counts, h("div.beside", table.element, text));
  },
};

function describe({ verdict, entity, field, value }) {
  if (verdict === "unverified") return "Nothing in the table accounts for this";
  return `${[entity, field, value].filter(Boolean).join(" · ")}: ${verdict}`;
}

function correction({ field, expected, true_of: trueOf }) {
  const absent = field ? ["no ", h("bdi", field), " in the table"] : "not in the table";
  return h(
    "span.correction",
    { dir: "ltr" },
    expected === undefined ? absent : ["table: ", h("b", { dir: "auto" }, expected)],
    trueOf && ["; true of ", h("bdi", trueOf)],
  );
}
