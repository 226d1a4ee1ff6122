// Pointing, with a mouse, a finger or the arrow keys.

/** Makes `element` a stop for the arrow keys, and calls `enter` and `leave` as it is pointed at. */
export function spot(element, enter, leave = () => {}) {
  element.classList.add("spot");
  element.tabIndex = -1;
  element.addEventListener("focus", enter);
  element.addEventListener("blur", leave);
  return hover(element, enter, leave);
}

export function hover(element, enter, leave = () => {}) {
  element.addEventListener("pointerenter", enter);
  element.addEventListener("pointerleave", leave);
  return element;
}

/** Pointing at any of `phrases` lights them and their `partners`, and the other way round. */
export function link(phrases, partners) {
  const light = (on) => [...phrases, ...partners].forEach((e) => e.classList.toggle("lit", on));
  const enter = (others) => () => {
    light(true);
    if (others.length) reveal(others[0]);
  };
  phrases.forEach((phrase, at) => (at ? hover : spot)(phrase, enter(partners), () => light(false)));
  for (const partner of partners)
    hover(
      partner,
      () => light(true),
      () => light(false),
    );
}

/** Scrolls the box around `element`, and never the page, to bring it into view. */
export function reveal(element) {
  const box = element.closest(".scroller");
  if (!box) return;
  const [inner, outer] = [element.getBoundingClientRect(), box.getBoundingClientRect()];
  const shift = (near, far, margin) => {
    const hidden = inner[near] < outer[near] + margin || inner[far] > outer[far];
    const centre = (inner[near] + inner[far] - outer[near] - outer[far]) / 2;
    return hidden ? Math.min(centre, inner[near] - outer[near]) : 0;
  };
  // The margins clear the headings that stay in place in a grid.
  box.scrollBy(shift("left", "right", 140), shift("top", "bottom", 32));
}
