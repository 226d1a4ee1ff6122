// Tokens as text. A token that begins a word carries the space before it.

import { h } from "dom.js";
import { drawTable } from "parts/table.js";

export const spelling = ({ text, end }) => (end ? "end" : text.trim() || (text ? "␣" : "∘"));

/** A token on its own. One that goes on with a word has a dot before it. */
export function tokenLabel(token, opensText = false) {
  if (token.entity !== undefined)
    return h("bdi.cell", `${token.entity} ${token.field} `, h("b", token.text));
  const joined =
    !opensText &&
    !token.end &&
    /^[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]/u.test(token.text);
  return h(token.end ? "bdi.end" : joined ? "bdi.joined" : "bdi", spelling(token));
}

/** The cells of a table with entities, as a `line` would be. */
export function tokenTable(tokens) {
  const cells = tokens.filter((token) => token.entity !== undefined);
  const table = drawTable({ cells: cells.map((c) => [c.entity, c.field, c.text]), states: {} });
  table.cells.forEach((cell) => cell.classList.add("token"));
  // Any other position, such as the end, has no place in the table.
  const elements = tokens.map((token) => table.cells[cells.indexOf(token)] ?? h("span"));
  return { line: table.element, elements };
}

/** The tokens as running text, in which letters join and the direction is the text's own. */
export function tokenLine(tokens) {
  const elements = tokens.map((token) =>
    h(token.end ? "span.token.end" : "span.token", spelling(token)),
  );
  const spaced = elements.map((element, at) => {
    const { text, end, field } = tokens[at];
    const opensField = field !== undefined && field !== tokens[at - 1]?.field;
    const space = at > 0 && (end || opensField || /^\s/.test(text)) && " ";
    return [space, opensField && h("bdi.field-name", field), element];
  });
  return { line: h("p.prose.tokens", { dir: "auto" }, spaced), elements };
}
