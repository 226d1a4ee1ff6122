// Which token is in question. Every drawing of a trace follows one cursor.
//
// A position is {side, at}, where the side is "source" or "steps". Pointing moves the cursor for a
// moment; a click or the keyboard moves it to stay. It starts on the least probable token.

import { hover, spot } from "parts/pointing.js";

export class Cursor {
  #followers = [];

  constructor({ steps }) {
    const lowest = Math.min(...steps.map((step) => step.probability));
    this.rest = { side: "steps", at: steps.findIndex((step) => step.probability === lowest) };
  }

  follow(draw) {
    this.#followers.push(draw);
    draw(this.rest);
  }

  /** Lets `element` move the cursor to `position`. */
  attach(element, position) {
    element.addEventListener("click", () => this.#move((this.rest = position)));
    return hover(
      element,
      () => this.#move(position),
      () => this.#move(this.rest),
    );
  }

  /** The same, and the arrow keys stop at it. */
  attachStop(element, position) {
    element.addEventListener("focus", () => this.#move((this.rest = position)));
    return this.attach(
      spot(element, () => {}),
      position,
    );
  }

  #move(position) {
    for (const draw of this.#followers) draw(position);
  }
}

/** The attention between the token at the cursor and each token of the other side. */
export function weightsAt({ steps }, { side, at }) {
  return side === "steps" ? steps[at].attention : steps.map((step) => step.attention[at] ?? 0);
}

export const otherSide = (side) => (side === "steps" ? "source" : "steps");
