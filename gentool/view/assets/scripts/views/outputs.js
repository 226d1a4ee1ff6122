// A source and its output, or the outputs of several runs side by side.

import { h } from "dom.js";
import { candidates, frame, labelled, references } from "parts/card.js";
import { drawOutput, drawSource, runColumn, runNotes, runWords } from "parts/runs.js";

export const outputs = {
  hint: "Runs of one input stand side by side. For attention and the beam, give translate --trace.",
  height: 170,
  orders: { "Input order": null, "Lowest score first": (card) => card.runs[0].score ?? 0 },
  words: runWords,
  draw(card) {
    const [first, second] = card.runs;
    const source = drawSource(card.source);
    if (second) {
      const columns = card.runs.map((run) =>
        h("div.run", runColumn(run), candidates(run.candidates)),
      );
      return frame(card, null, source, h("div.runs", columns), references(card.references));
    }
    const output = [
      labelled("Output", drawOutput(first)),
      candidates(first.candidates),
      references(card.references),
    ];
    return frame(card, runNotes(first), h("div.halves", source, h("div", output)));
  },
};
