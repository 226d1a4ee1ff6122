// A question and its answer, marked in the passage that it came from.

import { h, onWidth } from "dom.js";
import { brief } from "format.js";
import { candidates, frame, labelled, note, prose, references } from "parts/card.js";
import { markedText, plain } from "parts/marks.js";
import { link, reveal } from "parts/pointing.js";

export const answers = {
  hint: "The passages are in the order in which they were retrieved, with the answer marked.",
  height: 320,
  orders: { "Input order": null, "Least sure first": (card) => card.score ?? 0 },
  words: (card) => [card.question, card.passages.map(({ runs, source }) => [plain(runs), source])],
  draw(card) {
    const answer = card.answer ? prose(h("mark.answer", card.answer)) : h("p.absent", "None found");
    const passages = h(
      "div.document.scroller",
      card.passages.map((passage, at) => drawPassage(passage, card.passages.length > 1 && at + 1)),
      !card.passages.length && h("p.absent", "None found"),
    );
    const found = passages.querySelector("mark");
    if (found) {
      link([answer.firstChild], [found]);
      onWidth(passages, () => reveal(found));
    }
    return frame(
      card,
      card.score !== null && note("score", brief(card.score)),
      h(
        "div.halves",
        h(
          "div",
          labelled("Question", h("p.prose.question", { dir: "auto" }, card.question)),
          card.answer !== null && labelled("Answer", answer),
          candidates(card.candidates),
          references(card.references),
        ),
        labelled(card.passages.length === 1 ? "Passage" : "Passages", passages),
      ),
    );
  },
};

function drawPassage({ runs, source, score }, rank) {
  const heading = [
    rank && h("span.number", `${rank}`),
    source !== null && h("bdi.id", source),
    score !== null && note("score", brief(score)),
  ];
  const text = prose(markedText(runs, "mark.answer").nodes);
  return h("section.passage", heading.some(Boolean) && h("header", heading), text);
}
