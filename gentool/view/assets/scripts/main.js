// Starts the page: a panel for each tab, the theme and the keyboard.

import { listenForKeys } from "page/keyboard.js";
import { Panel } from "page/panel.js";
import { answers } from "views/answers.js";
import { facts } from "views/facts.js";
import { outputs } from "views/outputs.js";
import { plans } from "views/plans.js";
import { records } from "views/records.js";
import { segments } from "views/segments.js";
import { summaries } from "views/summaries.js";
import { templates } from "views/templates.js";
import { traces } from "views/traces.js";
import { training } from "views/training.js";

const VIEWS = {
  answers,
  facts,
  outputs,
  plans,
  records,
  segments,
  summaries,
  templates,
  traces,
  training,
};

const tabs = JSON.parse(document.getElementById("data").textContent);
const panels = tabs.map((tab) => new Panel(tab, VIEWS[tab.name]));

const page = {
  panels,
  current: null,

  show(panel) {
    page.current?.hide();
    page.current = panel;
    panel.show();
  },

  toggleTheme() {
    const { style } = document.documentElement;
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    style.colorScheme = (style.colorScheme || preferred) === "dark" ? "light" : "dark";
  },
};

for (const panel of panels) panel.button.addEventListener("click", () => page.show(panel));
document.getElementById("theme").addEventListener("click", page.toggleTheme);

// A card asks for some cards of another tab, as a template does for its texts.
document.addEventListener("narrow", ({ detail: { tab, label, test } }) => {
  page.show(panels.find((panel) => panel.name === tab));
  page.current.narrow(label, test);
});

listenForKeys(page);
page.show(panels.find((panel) => `#${panel.name}` === location.hash) ?? panels[0]);
