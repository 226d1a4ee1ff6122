// A hue for each field, the same all over the page. The field's name always goes with it.

const HUES = [250, 45, 155, 320, 90, 200, 10, 285, 125, 175];
const hues = new Map();

export function hueOf(field) {
  const key = field.replace(/[\s_-]/g, "").toLowerCase();
  if (!hues.has(key)) hues.set(key, HUES[hues.size % HUES.length]);
  return hues.get(key);
}
