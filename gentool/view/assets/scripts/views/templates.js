// The gallery of templates.

import { h } from "dom.js";
import { counted, whole } from "format.js";
import { meter, note, prose } from "parts/card.js";
import { hueOf } from "parts/colours.js";

export const templates = {
  hint: "The commonest come first. Press a field to keep only the templates that state it.",
  height: 110,
  words: (card) => [card.parts.map(([words, field]) => field ?? words).join(""), card.examples],
  draw: (card) =>
    h(
      "article.card",
      { tabindex: 0 },
      h(
        "header",
        card.template !== null && h("span.number", `${card.template}`),
        meter(card.share),
        h(
          "span.notes",
          card.count !== null && note("count", whole(card.count)),
          card.uses > 0 && linkToTexts(card),
        ),
      ),
      h("div.pattern", prose(card.parts.map(part))),
      h(
        "ul.examples",
        card.examples.map((example) => h("li", { dir: "auto" }, example)),
      ),
    ),
};

function part([words, field]) {
  if (field === null) return words;
  return h("bdi.slot", { "--hue": hueOf(field) }, field, words && h("i", ` ${words}`));
}

function linkToTexts({ family, template, uses }) {
  const detail = {
    tab: "segments",
    label: template === null ? family : `template ${template}`,
    test: (card) => card.family === family,
  };
  const onclick = () => document.dispatchEvent(new CustomEvent("narrow", { detail }));
  return h("button.link", { onclick }, `${counted(uses, "text")} →`);
}
