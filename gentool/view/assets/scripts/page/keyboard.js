// The keys that page.html.j2 lists.

export function listenForKeys(page) {
  const actions = {
    j: () => moveToCard(page.current.list, 1),
    k: () => moveToCard(page.current.list, -1),
    ArrowRight: () => moveToSpot(page.current.list, 1),
    ArrowLeft: () => moveToSpot(page.current.list, -1),
    "/": () => page.current.search.focus(),
    "?": () => document.getElementById("keys").togglePopover(),
    t: page.toggleTheme,
    ...Object.fromEntries(page.panels.map((panel, at) => [at + 1, () => page.show(panel)])),
  };

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const typing = event.target.matches("input, select");
    if (event.key === "Escape" && !document.querySelector(":popover-open")) {
      page.current.clear();
      if (typing) event.target.blur();
    } else if (event.key === "Enter" && event.target.matches("input")) {
      actions.j();
    } else if (!typing && actions[event.key]) {
      event.preventDefault();
      actions[event.key]();
    }
  });
}

function moveToCard(list, direction) {
  const current = document.activeElement.closest(".card");
  const card = current ? list.neighbour(current, direction) : list.firstInSight();
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: "nearest" });
}

function moveToSpot(list, direction) {
  const card = document.activeElement.closest(".card") ?? list.firstInSight();
  const spots = [...(card?.querySelectorAll(".spot") ?? [])];
  const at = spots.indexOf(document.activeElement);
  const backwards = at >= 0 && getComputedStyle(spots[at]).direction === "rtl";
  const first = card?.querySelector(".spot.chosen") ?? spots.at(direction > 0 ? 0 : -1);
  (at < 0 ? first : spots[at + (backwards ? -direction : direction)])?.focus();
}
