// The beam as a tree: a column for each step, with its hypotheses from best to worst.

import { h, onWidth, svg } from "dom.js";
import { hover, reveal } from "parts/pointing.js";
import { tokenLabel } from "trace/tokens.js";

const FATES = {
  chosen: "the output",
  extended: "kept for a while",
  finished: "finished, and lost",
  pruned: "pruned",
};

export function drawBeam({ beam, steps }, cursor, whatIf) {
  const depths = [];
  for (const { parent } of beam) depths.push(parent === undefined ? 0 : depths[parent] + 1);
  const pathTo = (at) => (at === undefined ? [] : [...pathTo(beam[at].parent), at]);

  const edges = beam.map(({ fate }) => svg(`path.${fate}`));
  const nodes = beam.map((branch, at) => {
    const label = [tokenLabel(branch, depths[at] === 0), h("small", branch.score.toFixed(1))];
    const node = h(
      `button.branch.${branch.fate}`,
      { title: FATES[branch.fate], tabindex: -1 },
      label,
    );
    if (branch.fate === "chosen") {
      return depths[at] < steps.length
        ? cursor.attach(node, { side: "steps", at: depths[at] })
        : node;
    }
    const light = (on) => () => {
      for (const place of pathTo(at))
        [nodes[place], edges[place]].forEach((e) => e.classList.toggle("lit", on));
    };
    if (whatIf.allows(branch))
      node.onclick = () => whatIf.offer(pathTo(at).map((place) => beam[place]));
    return hover(node, light(true), light(false));
  });

  const columns = [...Map.groupBy(nodes, (_, at) => depths[at]).values()].map((some) =>
    h("div.step", some),
  );
  const tree = h("div.tree", svg("svg", { "aria-hidden": true }, edges), columns);
  let current;
  cursor.follow(({ side, at }) => {
    current = side === "steps" ? columns[at] : undefined;
    for (const column of columns) column.classList.toggle("current", column === current);
    if (current && !tree.matches(":hover")) reveal(current);
  });
  onWidth(tree, () => {
    beam.forEach(
      ({ parent }, at) =>
        parent !== undefined && edges[at].setAttribute("d", curve(nodes[parent], nodes[at])),
    );
    if (current) reveal(current);
  });

  const legend = Object.entries(FATES).map(([fate, meaning]) =>
    h(`span.branch.${fate}`, h("bdi", meaning)),
  );
  return [
    h("div.beam.scroller", tree),
    h(
      "p.legend",
      legend,
      h("span", "Numbers are log-probabilities so far. Press a branch to try it."),
    ),
  ];
}

function curve(from, to) {
  const [x1, x2] = [from.offsetLeft + from.offsetWidth, to.offsetLeft];
  const [y1, y2] = [from, to].map((node) => node.offsetTop + node.offsetHeight / 2);
  return `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;
}
