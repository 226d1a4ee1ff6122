// Building elements. A string always becomes a text node, so no text can turn into markup.

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** `h("p.note", {title: "…", onclick}, "text", element)`. Null and false children are skipped. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes, rest);
}

export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, rest);
}

function fill(element, classes, children) {
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) element.append(child);
  }
  if (attributes.dir === "auto" && element.textContent)
    element.dir = directionOf(element.textContent);
  return element;
}

/** By most of the words. A browser goes by the first letter, which is often of a Latin name. */
function directionOf(text) {
  const words = text.slice(0, 1000).match(/[\p{L}\p{M}]+/gu) ?? [];
  return 2 * words.filter((word) => RIGHT_TO_LEFT.test(word)).length > words.length ? "rtl" : "ltr";
}

/** Marks one button of a group as pressed. */
export function press(buttons, chosen) {
  for (const button of buttons) button.setAttribute("aria-pressed", button === chosen);
}

/** Calls `draw` with the element's width, once it has one and whenever that changes. */
export function onWidth(element, draw) {
  let drawn = 0;
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width && contentRect.width !== drawn) {
      drawn = contentRect.width;
      requestAnimationFrame(() => draw(drawn));
    }
  }).observe(element);
}
