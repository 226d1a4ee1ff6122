// The figures of the token at the cursor: its alternatives, its attention and its copying.

import { h } from "dom.js";
import { percent } from "format.js";
import { labelled, meter } from "parts/card.js";
import { otherSide, weightsAt } from "trace/cursor.js";
import { tokenLabel } from "trace/tokens.js";

const HEAVIEST = 5;

export function drawInspector(part, cursor, whatIf, aside) {
  const [choices, attention, copying] = [h("div.choices"), h("div.attended"), h("div.copying")];
  cursor.follow((position) => {
    const step = position.side === "steps" ? part.steps[position.at] : null;
    choices.replaceChildren(step ? alternatives(part, position.at, whatIf) : "");
    attention.replaceChildren(part.source.length ? heaviest(part, position) : "");
    copying.replaceChildren(step?.copy === undefined ? "" : copyGate(step));
  });
  return h("div.inspector", choices, attention, h("div", copying, aside));
}

const bar = (label, share) => [label, meter(share), h("span.share", percent(share))];

function alternatives({ steps }, at, whatIf) {
  const step = steps[at];
  const before = steps.slice(0, at);
  const isTaken = (token) => token.text === step.text && token.end === step.end;
  // A forced token may be none of the likeliest.
  const tokens = step.alternatives.some(isTaken)
    ? step.alternatives
    : [...step.alternatives.slice(0, -1), step];
  const rows = tokens.map((token) => {
    const row = bar(tokenLabel(token, at === 0), token.probability);
    if (isTaken(token)) return h("div.bar.taken", row);
    if (!whatIf.allows(token)) return h("div.bar", row);
    const onclick = () => whatIf.offer([...before, token]);
    return h("button.bar", { onclick, title: "What if it had been this?" }, row);
  });
  return labelled("Alternatives · press one to try it", rows);
}

function heaviest(part, position) {
  const tokens = part[otherSide(position.side)];
  const ranked = [...weightsAt(part, position).entries()].sort((a, b) => b[1] - a[1]);
  const rows = ranked
    .slice(0, HEAVIEST)
    .filter(([, weight]) => weight > 0)
    .map(([at, weight]) => h("div.bar", bar(tokenLabel(tokens[at], at === 0), weight)));
  return rows.length
    ? labelled(position.side === "steps" ? "Attends to" : "Attended by", rows)
    : "";
}

function copyGate({ copy }) {
  const rows = [
    h("div.bar.copied", bar(h("span", "copy"), copy)),
    h("div.bar", bar(h("span", "generate"), 1 - copy)),
  ];
  return labelled("Copying", rows);
}
