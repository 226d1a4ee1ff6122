// A long list that draws its cards a few at a time, as they near the screen.

import { h } from "dom.js";

const CHUNK = 6; // divides evenly among one, two or three columns

export class LazyList {
  #pending = new Map();
  #observer = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && this.#fill(entry.target)),
    { rootMargin: "800px 0px" },
  );

  /** `height` is a card's likely height in pixels, which sizes the scroll bar. */
  constructor(draw, height) {
    this.draw = draw;
    this.height = height;
    this.element = h("div.list");
  }

  show(cards) {
    this.#observer.disconnect();
    this.#pending.clear();
    for (let start = 0; start < cards.length; start += CHUNK) {
      const some = cards.slice(start, start + CHUNK);
      const chunk = h("div.chunk", { style: `height: ${some.length * this.height}px` });
      this.#pending.set(chunk, some);
      this.#observer.observe(chunk);
    }
    this.element.replaceChildren(...this.#pending.keys());
    this.#fill(this.element.firstChild);
  }

  /** The card after this one if `direction` is 1, or before it if -1. */
  neighbour(card, direction) {
    const [sibling, edge] =
      direction > 0 ? ["nextSibling", "firstChild"] : ["previousSibling", "lastChild"];
    return card[sibling] ?? this.#fill(card.parentNode[sibling])?.[edge];
  }

  firstInSight() {
    const top = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
    const inSight = (element) => element.getBoundingClientRect().bottom > top;
    return [...(this.#fill([...this.element.children].find(inSight))?.children ?? [])].find(
      inSight,
    );
  }

  #fill(chunk) {
    const cards = this.#pending.get(chunk);
    if (cards) {
      this.#pending.delete(chunk);
      this.#observer.unobserve(chunk);
      chunk.style.height = "";
      chunk.append(...cards.map(this.draw));
    }
    return chunk;
  }
}
