// All the attention at once: a row for each output token, and a square whose area is the weight.

import { h, svg } from "dom.js";
import { spelling } from "trace/tokens.js";

const SIDE = 22;
const MARGIN = { left: 120, top: 76, right: 60 };
const FAINTEST = 0.005;

export function drawMatrix({ source, steps }, cursor) {
  const [width, height] = [source.length * SIDE, steps.length * SIDE];
  const centre = (at) => (at + 0.5) * SIDE;
  const columns = source.map((token, at) => {
    const label = svg(
      "text",
      { transform: `translate(${centre(at)} -8) rotate(-45)` },
      spelling(token),
    );
    const band = svg("rect.band", { x: at * SIDE, width: SIDE, height });
    return cursor.attach(svg("g.column", band, label), { side: "source", at });
  });
  const rows = steps.map((step, at) => {
    const label = svg("text", { x: -8, y: centre(at) }, spelling(step));
    const band = svg("rect.band", { y: at * SIDE, width, height: SIDE });
    const squares = step.attention.map((weight, column) => {
      const side = (SIDE - 2) * Math.sqrt(weight);
      const [x, y] = [centre(column) - side / 2, centre(at) - side / 2];
      return weight >= FAINTEST && svg("rect.weight", { x, y, width: side, height: side, rx: 2 });
    });
    return cursor.attach(svg("g.row", band, label, squares), { side: "steps", at });
  });
  cursor.follow(({ side, at }) => {
    const chosen = (side === "steps" ? rows : columns)[at];
    for (const line of [...rows, ...columns]) line.classList.toggle("lit", line === chosen);
  });
  const { left, top, right } = MARGIN;
  const size = { width: left + width + right, height: top + height };
  const plot = svg("g", { transform: `translate(${left} ${top})` }, columns, rows);
  return h(
    "div.matrix.scroller",
    svg("svg", { ...size, role: "img", "aria-label": "Attention" }, plot),
  );
}
