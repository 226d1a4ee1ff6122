// A summary beside its documents, in which its sentences are marked.

import { h } from "dom.js";
import { brief, percent } from "format.js";
import { frame, labelled, note, prose, references } from "parts/card.js";
import { markedText, overview, plain } from "parts/marks.js";
import { link } from "parts/pointing.js";

export const summaries = {
  hint: "Point at a sentence of the summary to find it in its document. The bar shows where they all lie.",
  height: 420,
  words: (card) => card.documents.map(({ runs }) => plain(runs)),
  draw(card) {
    const summary = h("ol.summary");
    const texts = card.documents.map(({ runs, sentences }) => {
      const { nodes, marks } = markedText(runs, "mark.chosen-sentence");
      marks.forEach((elements, at) => {
        const { text, score } = sentences[at];
        const item = h("li", prose(text), score !== null && note("score", brief(score)));
        summary.append(item);
        elements[0].dataset.number = summary.children.length;
        link([item], elements);
      });
      return prose(nodes);
    });
    return frame(
      card,
      note("kept", percent(card.kept / Math.max(card.length, 1))),
      h(
        "div.halves",
        h("div", labelled("Summary", summary), references(card.references)),
        labelled(
          texts.length === 1 ? "Document" : `${texts.length} documents`,
          overview(card.documents.flatMap(({ runs }) => runs)),
          h("div.document.scroller", texts),
        ),
      ),
    );
  },
};
