// Any other record, key by key.

import { h } from "dom.js";
import { frame } from "parts/card.js";

export const records = {
  hint: "Records that no other view shows, key by key.",
  height: 160,
  words: (card) => [card.error, card.numbers, card.keys],
  draw: (card) =>
    frame(
      card,
      null,
      card.error !== null && h("p.error", { dir: "auto" }, card.error),
      card.numbers.length > 0 &&
        h(
          "div.figures",
          card.numbers.map(([key, value]) => h("p", h("b", value), " ", h("bdi", key))),
        ),
      keyList(card.keys),
    ),
};

export function keyList(pairs) {
  const entry = ([key, value]) => [
    h("dt", h("bdi", key)),
    h("dd.scroller", { dir: "auto" }, value),
  ];
  return h("dl.keys", pairs.map(entry));
}
