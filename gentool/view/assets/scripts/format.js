// Numbers as people read them.

export const whole = (number) => number.toLocaleString("en");

export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

export const brief = (number) =>
  number.toLocaleString("en", {
    maximumSignificantDigits: 3,
    roundingPriority: "morePrecision",
    maximumFractionDigits: 0,
  });

/** Never rounds to 0% or 100% what is not. */
export function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.99 && share < 1) return ">99%";
  return `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
}
