// Loss against step. A point is [step, loss], and in training [step, loss, learning rate].

import { h, onWidth, svg } from "dom.js";
import { brief, whole } from "format.js";
import { spot } from "parts/pointing.js";

const HEIGHT = 250;
const MARGIN = { left: 42, right: 18, top: 12, bottom: 24 };

export function drawChart(train, valid) {
  const canvas = svg("svg", { height: HEIGHT, role: "img", "aria-label": "Loss against step" });
  const readout = h("p.readout");
  const chart = h("div.chart", canvas, readout);
  const points = [...train, ...valid];
  if (!points.length) return chart;
  const steps = points.map(([step]) => step);
  const losses = points.map(([, loss]) => loss);

  onWidth(chart, (width) => {
    const x = axis(0, greatest(steps), MARGIN.left, width - MARGIN.right, width / 110);
    const y = axis(least(losses), greatest(losses), HEIGHT - MARGIN.bottom, MARGIN.top, 5);
    const line = (series) => series.map(([step, loss]) => [x.place(step), y.place(loss)]);
    const crosshair = svg("line.crosshair", { y1: MARGIN.top, y2: HEIGHT - MARGIN.bottom });
    const show = (step) => {
      crosshair.setAttribute("transform", `translate(${x.place(step)})`);
      readout.replaceChildren(
        h("span", "step ", h("b", whole(step))),
        ...values(train, valid, step),
      );
    };
    const dots = line(valid).map(([cx, cy], at) =>
      spot(svg("circle", { cx, cy, r: 3.5 }), () => show(valid[at][0])),
    );
    canvas.replaceChildren(
      drawAxes(x, y, width),
      crosshair,
      svg("polyline.train", { points: line(train).join(" ") }),
      svg("g.valid", svg("polyline", { points: line(valid).join(" ") }), dots),
    );
    canvas.onpointermove = ({ clientX }) => {
      const pointer = clientX - canvas.getBoundingClientRect().left;
      show(nearest(points, ([step]) => x.place(step) - pointer)[0]);
    };
    show(greatest(steps));
  });
  return chart;
}

function values(train, valid, step) {
  const [trained, checked] = [train, valid].map((series) => nearest(series, ([at]) => at - step));
  const loss = ([at, value]) => [h("b", value.toFixed(3)), at !== step && ` at ${whole(at)}`];
  return [
    trained && h("span.train", "training ", loss(trained)),
    checked && h("span.valid", "validation ", loss(checked)),
    trained?.[2] && h("span", "learning rate ", h("b", trained[2].toExponential(1))),
  ].filter(Boolean);
}

function drawAxes(x, y, width) {
  const level = (loss) => [
    svg("line", { x1: MARGIN.left, x2: width, y1: y.place(loss), y2: y.place(loss) }),
    svg("text.loss", { x: MARGIN.left - 8, y: y.place(loss) }, brief(loss)),
  ];
  const mark = (step) => svg("text", { x: x.place(step), y: HEIGHT - 8 }, whole(step));
  return svg("g.axes", y.ticks.map(level), x.ticks.filter(Number.isInteger).map(mark));
}

/** Maps [low, high] onto the pixels [from, to], with about `count` ticks at round numbers. */
function axis(low, high, from, to, count) {
  const span = high - low || 1;
  const power = 10 ** Math.floor(Math.log10(span / count));
  const gap = [1, 2, 5, 10].map((factor) => factor * power).find((gap) => gap >= span / count);
  const ticks = [];
  for (let tick = Math.ceil(low / gap); tick * gap <= high; tick++) ticks.push(tick * gap);
  return { ticks, place: (value) => from + ((value - low) / span) * (to - from) };
}

// A long log has more values than a call may have arguments.
const least = (values) => values.reduce((a, b) => Math.min(a, b));
const greatest = (values) => values.reduce((a, b) => Math.max(a, b));

const nearest = (points, distance) =>
  points.reduce((a, b) => (Math.abs(distance(b)) < Math.abs(distance(a)) ? b : a), points[0]);
