// The frame of a card, and small parts that several views use.

import { h } from "dom.js";
import { brief } from "format.js";

/** `notes` go in the heading, after the record's number and id. */
export function frame(card, notes, ...body) {
  const heading = h(
    "header",
    h("span.number", { title: card.origin }, `${card.number}`),
    card.id != null && h("bdi.id", card.id),
    h("span.notes", notes),
  );
  return h("article.card", { tabindex: 0 }, heading, body);
}

export const note = (label, value) => h("span.note", h("bdi", label), " ", h("b", value));

export const labelled = (label, ...content) => h("div.labelled", h("h3", label), content);

export const prose = (...content) => h("p.prose", { dir: "auto" }, content);

export const meter = (share) => h("span.meter", { "--share": share });

export function candidates(outputs) {
  const item = ({ output, score }) =>
    h(
      "li",
      output ? h("bdi", output) : h("span.absent", "Empty"),
      " ",
      score !== null && note("score", brief(score)),
    );
  return outputs.length > 1 && labelled("Best outputs", h("ol.candidates", outputs.map(item)));
}

export function references(texts) {
  if (!texts.length) return null;
  const [first, ...others] = texts.map((text) => h("p.reference", { dir: "auto" }, text));
  const more = others.length > 0 && h("details", h("summary", `${others.length} more`), others);
  return labelled("Reference", first, more);
}
