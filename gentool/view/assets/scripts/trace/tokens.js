// Tokens as text. A token that begins a word carries the space before it.

import { h } from "dom.js";

export const spelling = ({ text, end }) => (end ? "end" : text.trim() || "␣");

/** A token on its own. One that goes on with a word has a dot before it. */
export function tokenLabel(token, opensText = false) {
  const joined = !opensText && !token.end && /^[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]/u.test(token.text);
  return h(token.end ? "bdi.end" : joined ? "bdi.joined" : "bdi", spelling(token));
}

/** The tokens as running text, in which letters join and the direction is the text's own. */
export function tokenLine(tokens) {
  const elements = tokens.map((token) => h(token.end ? "span.token.end" : "span.token", spelling(token)));
  const spaced = elements.map((element, at) => [
    at > 0 && (tokens[at].end || /^\s/.test(tokens[at].text)) && " ",
    element,
  ]);
  return { line: h("p.prose.tokens", { dir: "auto" }, spaced), elements };
}
