// The source above the output, joined by their attention.

import { h, onWidth, svg } from "dom.js";
import { percent } from "format.js";
import { reveal } from "parts/pointing.js";
import { drawPicture, drawSource } from "parts/runs.js";
import { otherSide, weightsAt } from "trace/cursor.js";
import { tokenLine, tokenTable } from "trace/tokens.js";

const HEIGHT = 84;
const FAINTEST = 0.04; // a lighter weight gets no ribbon
const THICKEST = 9;

export function drawAlignment(part, source, cursor) {
  const hasEntities = part.source.some((token) => token.entity !== undefined);
  const lines = {
    source: (hasEntities ? tokenTable : tokenLine)(part.source),
    steps: tokenLine(part.steps),
  };
  lines.source.elements.forEach((element, at) =>
    cursor.attachStop(element, { side: "source", at }),
  );
  lines.steps.elements.forEach((element, at) => cursor.attachStop(element, { side: "steps", at }));
  part.steps.forEach(({ probability, copy }, at) => {
    const element = lines.steps.elements[at];
    element.style.setProperty("--probability", probability);
    element.style.setProperty("--copy", copy ?? 0);
    element.title = percent(probability);
  });
  cursor.follow((position) => shade(part, lines, position));

  const above = () => {
    if (part.grid && source.image)
      return drawPicture(source.image, drawHeat(part, source.image, cursor));
    if (!part.source.length) return [drawSource(source), h("div.ribbon-holder.unused")];
    if (hasEntities) return [lines.source.line, h("div.ribbon-holder.unused")];
    return [h("div.source-text.scroller", lines.source.line), drawRibbons(part, lines, cursor)];
  };
  return h("div.alignment", above(), h("div.output-text", lines.steps.line));
}

function shade(part, lines, position) {
  const weights = weightsAt(part, position);
  lines[position.side].elements.forEach((element, at) => {
    element.classList.toggle("chosen", at === position.at);
    element.style.setProperty("--weight", 0);
  });
  const others = lines[otherSide(position.side)].elements;
  others.forEach((element, at) => {
    element.classList.remove("chosen");
    element.style.setProperty("--weight", weights[at] ?? 0);
  });
  const heaviest = others[weights.indexOf(Math.max(...weights))];
  if (heaviest) reveal(heaviest);
}

/** Ribbons need each text on one line. Where either wraps, the shading stands alone. */
function drawRibbons(part, lines, cursor) {
  const canvas = svg("svg.ribbons", { height: HEIGHT, "aria-hidden": true });
  const holder = h("div.ribbon-holder", canvas);
  let ribbons = [];
  let position;
  const light = () => {
    for (const [path, ends] of ribbons) {
      if (path.classList.toggle("lit", ends[position.side] === position.at)) canvas.append(path);
    }
  };
  cursor.follow((moved) => {
    position = moved;
    light();
  });
  onWidth(holder, () => {
    holder.classList.remove("unused"); // which sets the text smaller
    const left = holder.getBoundingClientRect().left;
    const [from, to] = [lines.source, lines.steps].map(({ elements }) => centres(elements, left));
    ribbons = from && to ? part.steps.flatMap((step, at) => ribbonsOf(step, at, from, to)) : [];
    canvas.replaceChildren(...ribbons.map(([path]) => path));
    holder.classList.toggle("unused", !ribbons.length);
    light();
  });
  return holder;
}

function centres(elements, left) {
  const boxes = elements.map((element) => element.getBoundingClientRect());
  const wraps = boxes.some((box) => box.bottom > boxes[0].bottom + boxes[0].height / 2);
  return wraps ? null : boxes.map((box) => box.left + box.width / 2 - left);
}

function ribbonsOf({ attention }, step, from, to) {
  return attention.flatMap((weight, source) => {
    if (weight < FAINTEST) return [];
    const [x1, x2, middle] = [from[source], to[step], HEIGHT / 2];
    const d = `M${x1} 0C${x1} ${middle} ${x2} ${middle} ${x2} ${HEIGHT}`;
    const path = svg("path", { d, "stroke-width": THICKEST * weight, "--weight": weight });
    return [[path, { source, steps: step }]];
  });
}

/** Over an image, a tint for each patch, and a frame around the heaviest. */
function drawHeat(part, { size }, cursor) {
  if (!size) return null;
  const {
    rows,
    columns,
    box: [left, top, right, bottom],
  } = part.grid;
  const [width, height] = [(right - left) / columns, (bottom - top) / rows];
  const canvas = svg("svg.heat", { viewBox: `0 0 ${size.join(" ")}`, "aria-hidden": true });
  cursor.follow((position) => {
    const weights = weightsAt(part, position);
    const most = Math.max(...weights);
    const patch = (weight, at) =>
      svg(weight === most ? "rect.heaviest" : "rect", {
        x: left + (at % columns) * width,
        y: top + Math.floor(at / columns) * height,
        width,
        height,
        "--weight": weight / most,
      });
    canvas.replaceChildren(...weights.flatMap((w, at) => (w > most / 50 ? patch(w, at) : [])));
  });
  return canvas;
}
