// One tab: its figures, its search and filters, and its cards.
//
// A view gives `draw(card)`, `words(card)` for the search, a `hint`, a card's likely `height`,
// and may give `orders`: for each name, a card's sort key.

import { h } from "dom.js";
import { whole } from "format.js";
import { LazyList } from "page/list.js";

export class Panel {
  #filters = new Map(); // the test of each pressed button
  #words = new Map();
  #scroll = 0;

  constructor(tab, view) {
    Object.assign(this, { tab, view, name: tab.name });
    this.button = document.getElementById(`tab-${tab.name}`);
    this.element = document.getElementById(`panel-${tab.name}`);
  }

  show() {
    this.button.ariaSelected = true;
    this.element.hidden = false;
    if (!this.list) this.#build();
    this.button.scrollIntoView({ block: "nearest" });
    scrollTo(0, this.#scroll);
  }

  hide() {
    this.#scroll = scrollY;
    this.button.ariaSelected = false;
    this.element.hidden = true;
  }

  /** Shows only the cards that pass `test`, until its button is pressed. */
  narrow(label, test) {
    this.clear();
    const chip = h(
      "button.chip.temporary",
      { dir: "auto", onclick: () => this.#toggle(chip) },
      label,
    );
    this.chips.prepend(chip);
    this.#toggle(chip, test);
  }

  clear() {
    if (!this.search.value && !this.#filters.size) return;
    this.search.value = "";
    for (const chip of this.#filters.keys()) this.#release(chip);
    this.#update();
  }

  #build() {
    const { figures, filters } = this.tab;
    const { hint, draw, height, orders = {} } = this.view;
    this.list = new LazyList(draw, height);
    this.search = h("input", {
      type: "search",
      placeholder: "Search",
      "aria-label": "Search",
      dir: "auto",
      oninput: () => this.#update(),
    });
    this.chips = h(
      "div.chips",
      filters.map(([tag, count]) => this.#chip(tag, count)),
    );
    this.order = h(
      "select",
      { "aria-label": "Order", onchange: () => this.#update() },
      Object.keys(orders).map((name) => h("option", name)),
    );
    this.status = h("output.status");
    this.element.append(
      h(
        "header.overview",
        h(
          "div.figures",
          figures.map(([number, label]) => h("p", h("b", number), " ", label)),
        ),
        h("p.hint", hint),
      ),
      h("div.toolbar", this.search, this.chips, this.status, this.order.length > 0 && this.order),
      this.list.element,
    );
    this.#update();
  }

  #chip(tag, count) {
    const onclick = () => this.#toggle(chip, (card) => card.tags.includes(tag));
    const label = [h("bdi", tag), " ", h("span.count", whole(count))];
    const chip = h("button.chip", { "aria-pressed": false, onclick }, label);
    return chip;
  }

  #toggle(chip, test) {
    if (this.#filters.has(chip)) {
      this.#release(chip);
    } else {
      this.#filters.set(chip, test);
      chip.ariaPressed = true;
    }
    this.#update();
  }

  #release(chip) {
    this.#filters.delete(chip);
    chip.ariaPressed = false;
    if (chip.matches(".temporary")) chip.remove();
  }

  #update() {
    const { cards } = this.tab;
    const query = this.search.value.trim().toLowerCase();
    const tests = [...this.#filters.values()];
    if (query) tests.push((card) => this.#wordsOf(card).includes(query));
    const shown = cards.filter((card) => tests.every((test) => test(card)));
    const key = this.view.orders?.[this.order.value];
    if (key) shown.sort((a, b) => key(a) - key(b));
    this.status.value = tests.length ? `${whole(shown.length)} of ${whole(cards.length)}` : "";
    this.list.show(shown);
    scrollTo(0, 0);
  }

  #wordsOf(card) {
    if (!this.#words.has(card)) {
      const words = [card.id, this.view.words(card)].flat(Infinity);
      this.#words.set(card, words.join("\n").toLowerCase());
    }
    return this.#words.get(card);
  }
}
