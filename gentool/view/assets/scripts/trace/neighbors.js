// The path of the states in two dimensions, and the training examples nearest to each state.

import { h, svg } from "dom.js";
import { labelled, note } from "parts/card.js";
import { spelling, tokenLabel } from "trace/tokens.js";

const PLOT = { width: 440, height: 300, margin: 34 };
const SIDES = {
  source: { name: "Encoder", marked: "source", other: "target" },
  steps: { name: "Decoder", marked: "target", other: "source" },
};

export function drawNeighbors(part, cursor) {
  const [plot, list] = [h("div"), h("div")];
  const paths = {};
  cursor.follow(({ side, at }) => {
    const path = (paths[side] ??= drawPath(part[side], side, cursor));
    if (plot.firstChild !== path.element) plot.replaceChildren(path.element);
    path.points.forEach((point, place) => point.classList.toggle("lit", place === at));
    const token = part[side][at];
    const items = (token.neighbors ?? []).map((neighbor) =>
      drawExample(neighbor, part, SIDES[side]),
    );
    list.replaceChildren(
      labelled(
        ["Nearest in training to ", h("q", tokenLabel(token, true))],
        h("ol.examples-near", items),
      ),
    );
  });
  return h("div.neighbors", plot, list);
}

function drawPath(tokens, side, cursor) {
  const own = tokens.map((token) => token.point ?? [0, 0]);
  const near = tokens.map((token) => (token.neighbors ?? []).map(({ point }) => point));
  const place = scaleTo([...own, ...near.flat()]);
  const places = own.map(place);
  const taken = [];
  const points = places.map(([x, y], at) => {
    // A label that would cover another shows only when its point is lit.
    const crowded = taken.some(([a, b]) => Math.abs(a - x) < 40 && Math.abs(b - y) < 14);
    if (!crowded) taken.push([x, y]);
    const label = svg(crowded ? "text.crowded" : "text", { x, y: y - 9 }, spelling(tokens[at]));
    const dot = svg(at ? "circle" : "circle.first", { cx: x, cy: y, r: 4 });
    const halo = near[at].map(place).map(([cx, cy]) => svg("circle.near", { cx, cy, r: 2 }));
    return cursor.attach(svg("g.point", halo, dot, label), { side, at });
  });
  const line = svg("polyline", { points: places.join(" ") });
  const canvas = svg(
    "svg.states",
    { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img" },
    line,
    points,
  );
  return {
    element: labelled(
      `${SIDES[side].name} states from the hollow dot on, among their neighbours`,
      canvas,
    ),
    points,
  };
}

function scaleTo(points) {
  const scales = [PLOT.width, PLOT.height].map((length, axis) => {
    const values = points.map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return (value) =>
      PLOT.margin + ((value - low) / (high - low || 1)) * (length - 2 * PLOT.margin);
  });
  return (point) => point.map((value, axis) => scales[axis](value));
}

function drawExample({ example, start, end, similarity }, { examples }, { marked, other }) {
  const characters = [...examples[example][marked]]; // offsets count code points
  const slice = (from, to) => characters.slice(from, to).join("");
  const mark = start < end ? h("mark", slice(start, end)) : h("mark.end", "end");
  return h(
    "li",
    h("p.prose", { dir: "auto" }, slice(0, start), mark, slice(end)),
    h("p.reference", { dir: "auto" }, examples[example][other]),
    h("footer", note("similarity", similarity.toFixed(2)), h("bdi.id", examples[example].location)),
  );
}
