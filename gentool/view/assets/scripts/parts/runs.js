// An input and the runs that were made of it.

import { h } from "dom.js";
import { brief } from "format.js";
import { labelled, note, prose } from "parts/card.js";
import { markedText } from "parts/marks.js";
import { drawTable, tableWords } from "parts/table.js";

export const runWords = ({ source, runs, references }) => [
  source.texts,
  tableWords(source.table),
  source.image?.path,
  runs.map((run) => run.output),
  references,
];

export const runNotes = (run) => run.numbers.map(([key, value]) => note(key, brief(Number(value))));

export function drawSource({ texts, table, image }) {
  const parts = [
    image && drawPicture(image),
    table && drawTable(table).element,
    texts.length > 0 &&
      h(
        "div.source-text.scroller",
        texts.map((text) => prose(text)),
      ),
  ];
  return parts.some(Boolean) && labelled("Source", parts);
}

export function drawPicture({ path, url, size, problem }, overlay) {
  if (problem) return h("p.error", { dir: "auto" }, problem);
  const [width, height] = size;
  const sheet = h(
    "div.sheet",
    { "--width": width },
    h("img", { src: url, alt: path, width, height }),
    overlay,
  );
  return h("figure.picture", sheet, h("figcaption", h("bdi", path)));
}

export function drawOutput(run) {
  return run.output ? prose(markedText(run.marked, "mark.changed").nodes) : h("p.absent", "Empty");
}

/** One of several runs side by side, with the words marked in which it differs. */
export const runColumn = (run) => [
  h("header", h("bdi.id", run.origin), h("span.notes", runNotes(run))),
  drawOutput(run),
  run.prefix && h("p.forced", "prefix ", h("q", { dir: "auto" }, run.prefix)),
];
