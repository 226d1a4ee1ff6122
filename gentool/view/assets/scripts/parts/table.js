// A table: a row for each cell or, where there are many, grids of entities by fields.

import { h } from "dom.js";
import { hueOf } from "parts/colours.js";

const MAX_ROWS = 24;

export const tableWords = (table) => table?.cells ?? [];

/** The table's `element`, and in `cells`, the element of each of its cells. */
export function drawTable({ cells, states }) {
  const asGrid = cells.length > MAX_ROWS && cells[0][0] !== null;
  const elements = cells.map(asGrid ? ([, , value]) => h("td", h("bdi", value)) : row);
  for (const [state, places] of Object.entries(states)) {
    for (const place of places) elements[place].dataset.state = state;
  }
  const tables = asGrid
    ? groupsOfEntities(cells).map((group) => grid(group, elements))
    : h("table.rows", h("tbody", elements));
  return {
    element: h(`div.table.scroller.${asGrid ? "grids" : "list-of-cells"}`, tables),
    cells: elements,
  };
}

function row([entity, field, value], place, cells) {
  const repeated = entity === cells[place - 1]?.[0];
  return h(
    "tr",
    { "--hue": hueOf(field) },
    entity !== null && h(repeated ? "td.entity.repeated" : "td.entity", h("bdi", entity)),
    h("th", { scope: "row" }, h("bdi", field)),
    h("td.value", h("bdi", value)),
  );
}

/** Entities that share most of their fields, as players do and teams do, share a grid. */
function groupsOfEntities(cells) {
  const entities = Map.groupBy(cells.keys(), (place) => cells[place][0]);
  const groups = [];
  for (const [entity, places] of entities) {
    const own = Map.groupBy(places, (place) => cells[place][1]);
    const fields = [...own.keys()];
    const fits = (group) => 2 * fields.filter((f) => group.fields.has(f)).length >= fields.length;
    if (!groups.some(fits)) groups.push({ fields: new Set(fields), rows: [] });
    const group = groups.find(fits);
    fields.forEach((field) => group.fields.add(field));
    group.rows.push([entity, own]);
  }
  return groups;
}

function grid({ fields, rows }, elements) {
  // An entity that has a field twice takes a second row.
  const lines = ([entity, own]) =>
    Array.from({ length: Math.max(...[...own.values()].map((at) => at.length)) }, (_, line) =>
      h(
        "tr",
        h("th", { scope: "row" }, h("bdi", entity)),
        [...fields].map((field) => elements[own.get(field)?.[line]] ?? h("td")),
      ),
    );
  const heading = [...fields].map((field) => h("th", { scope: "col" }, h("bdi", field)));
  return h("table.grid", h("thead", h("tr", h("td"), heading)), h("tbody", rows.map(lines)));
}
