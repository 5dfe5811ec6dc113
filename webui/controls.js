// Play, pause, step, position and speed, by pointer and by keyboard.

import { landmark } from "./beats.js";
import { button, html, svg } from "./dom.js";
import { momentLink } from "./moment.js";
import { toggleFollowing } from "./stage.js";
import { timeline } from "./timeline.js";

const SPEEDS = [0.5, 1, 2, 4, 8];
const ICONS = {
  Play: "M8 5v14l12-7z",
  Pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  "Step back": "M6 6h2v12H6zM18 6v12l-9-6z",
  "Step forward": "M16 6h2v12h-2zM6 6v12l9-6z",
};
const KEY_NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→" };

export function controls(player) {
  const link = momentLink(player);
  const list = html("dl", { id: "shortcuts", popover: "auto" });
  const keys = shortcuts(player, link, list);
  for (const [key, what] of keys) {
    list.append(html("dt", {}, html("kbd", {}, KEY_NAMES[key] ?? key)), html("dd", {}, what));
  }
  listenTo(keys);
  return html(
    "footer",
    { class: "controls" },
    html(
      "div",
      { class: "transport" },
      label(button({}, () => player.hold(player.position - 1)), "Step back"),
      playButton(player),
      label(button({}, () => player.hold(player.position + 1)), "Step forward"),
    ),
    timeline(player),
    html(
      "div",
      { class: "tools" },
      speedMenu(player),
      link,
      html("button", { type: "button", class: "tool", popovertarget: list.id }, "Keys"),
    ),
    list,
  );
}

function shortcuts(player, link, list) {
  const shift = (steps) => player.setSpeed(SPEEDS[SPEEDS.indexOf(player.speed) + steps] ?? player.speed);
  return [
    [" ", "Play or pause", () => player.toggle()],
    ["ArrowLeft", "Step back", () => player.hold(player.position - 1)],
    ["ArrowRight", "Step forward", () => player.hold(player.position + 1)],
    ["[", "Previous marker", () => player.skip(-1, landmark)],
    ["]", "Next marker", () => player.skip(1, landmark)],
    ["-", "Slower", () => shift(-1)],
    ["+", "Faster", () => shift(1)],
    ["f", "Follow this idea or paper alone", () => toggleFollowing(player)],
    ["l", "Copy a link to this moment", () => link.click()],
    ["?", "Show these keys", () => list.togglePopover()],
  ];
}

function listenTo(keys) {
  const actions = new Map(keys.map(([key, , action]) => [key, action]));
  document.addEventListener("keydown", (event) => {
    if (!actions.has(event.key) || event.altKey || event.ctrlKey || event.metaKey || isTaken(event)) return;
    event.preventDefault();
    actions.get(event.key)();
  });
}

function isTaken({ key, target }) {
  if (target.closest("dialog, select, textarea, input:not([type=range])")) return true;
  return key === " " ? target.closest("button, summary") : key.startsWith("Arrow") && target.closest("input");
}

function label(element, name) {
  if (element.title === name) return element;
  element.title = name;
  element.setAttribute("aria-label", name);
  element.replaceChildren(svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] })));
  return element;
}

function playButton(player) {
  const element = button({ class: "play" }, () => player.toggle());
  player.watch(() => label(element, player.playing ? "Pause" : "Play"));
  return element;
}

function speedMenu(player) {
  const options = SPEEDS.map((speed) => html("option", { value: speed }, `${speed}×`));
  const menu = html("select", { class: "tool", "aria-label": "Speed" }, options);
  player.watch(() => (menu.value = player.speed));
  menu.addEventListener("change", () => player.setSpeed(Number(menu.value)));
  return menu;
}
