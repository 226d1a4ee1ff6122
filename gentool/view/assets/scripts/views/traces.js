// Why each token was written: Seq2Seq-Vis (Strobelt and others, 2018) for the `trace` key.

import { h, press } from "dom.js";
import { frame, labelled, references } from "parts/card.js";
import { drawOutput, drawSource, runColumn, runNotes, runWords } from "parts/runs.js";
import { drawAlignment } from "trace/alignment.js";
import { drawBeam } from "trace/beam.js";
import { Cursor } from "trace/cursor.js";
import { drawInspector } from "trace/inspector.js";
import { drawMatrix } from "trace/matrix.js";
import { drawNeighbors } from "trace/neighbors.js";
import { WhatIf } from "trace/whatif.js";

export const traces = {
  hint: "Point at a token to see what it attended to and what else it might have been; click to stay on it.",
  height: 560,
  orders: {
    "Input order": null,
    "Least sure token first": (card) => card.runs[0].lowest,
    "Lowest score first": (card) => card.runs[0].score ?? 0,
  },
  words: runWords,
  draw(card) {
    const [first, second] = card.runs;
    if (!second) return frame(card, runNotes(first), drawRun(card, first));
    const chooser = choose(card.runs.map((run) => [runColumn(run), () => drawRun(card, run)]));
    chooser.buttons.forEach((button) => button.classList.add("run"));
    return frame(card, null, h("div.runs", chooser.buttons), chooser.stage);
  },
};

function drawRun(card, run) {
  const { trace } = run;
  if (!trace.length) return [drawSource(card.source), labelled("Output", drawOutput(run))];
  if (trace.length === 1) return drawPart(card, trace[0]);
  const chooser = choose(trace.map((part, at) => [`Part ${at + 1}`, () => drawPart(card, part)]));
  return [
    labelled("Whole output", drawOutput(run)),
    h("div.switch", chooser.buttons),
    chooser.stage,
  ];
}

function drawPart(card, part) {
  const cursor = new Cursor(part);
  const whatIf = new WhatIf(part);
  const attends = part.source.length > 0 && part.steps[0].attention.length > 0;
  const details = [
    part.beam.length > 0 && ["Beam", () => drawBeam(part, cursor, whatIf)],
    attends && ["Attention", () => drawMatrix(part, cursor)],
    part.examples.length > 0 && ["Neighbours", () => drawNeighbors(part, cursor)],
  ];
  const chooser = choose(details.filter(Boolean));
  return [
    drawAlignment(part, card.source, cursor),
    drawInspector(part, cursor, whatIf, references(card.references)),
    whatIf.element,
    h("div.switch", chooser.buttons),
    chooser.stage,
  ];
}

/** A button for each [label, draw], and a stage that shows the drawing of the pressed one. */
function choose(options) {
  const stage = h("div.stage");
  const buttons = options.map(([label, draw]) => {
    let drawn;
    const onclick = ({ currentTarget }) => {
      press(buttons, currentTarget);
      stage.replaceChildren((drawn ??= h("div", draw())));
    };
    return h("button", { onclick }, label);
  });
  buttons[0]?.click();
  return { buttons, stage };
}
