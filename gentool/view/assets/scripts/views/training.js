// A model's settings, and a chart of the loss in each stage of its training.

import { h } from "dom.js";
import { brief } from "format.js";
import { note } from "parts/card.js";
import { drawChart } from "parts/chart.js";
import { keyList } from "views/records.js";

export const training = {
  hint: "Point at a curve for its values. The training loss includes dropout and any smoothing.",
  height: 420,
  words: (card) => [card.stages.map((stage) => stage.task), card.keys],
  draw: (card) =>
    h(
      "article.card",
      { tabindex: 0 },
      h(
        "header",
        h("bdi.model", card.id),
        h("span.notes", card.kind ? note("kind", card.kind) : note("training", "unfinished")),
      ),
      card.stages.length
        ? h("div.stages", card.stages.map(drawStage))
        : h("p.absent", "This folder has no training log."),
      card.keys.length > 0 &&
        h(
          "details.settings",
          { open: card.stages.length ? null : "" },
          h("summary", "Settings"),
          keyList(card.keys),
        ),
    ),
};

function drawStage({ task, train, valid, seconds }) {
  const best = Math.min(...valid.map(([, loss]) => loss));
  const notes = [
    valid.length > 0 && note("best validation loss", best.toFixed(3)),
    seconds !== null && note("seconds", brief(seconds)),
  ];
  const heading = h("header", h("b", { dir: "auto" }, task), h("span.notes", notes));
  return h("figure", heading, drawChart(train, valid));
}
