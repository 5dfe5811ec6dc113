// Play, pause, step, position and speed, by pointer and by keyboard.

import { button, html, svg } from "./dom.js";

const SPEEDS = [0.5, 1, 2, 4, 8];
const ICONS = {
  Play: "M8 5v14l12-7z",
  Pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  "Step back": "M6 6h2v12H6zM18 6v12l-9-6z",
  "Step forward": "M16 6h2v12h-2zM6 6v12l9-6z",
};

export function controls(player) {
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
    slider(player),
    speedMenu(player),
  );
}

export function listenToKeys(player) {
  const actions = new Map([
    [" ", () => player.toggle()],
    ["ArrowLeft", () => player.hold(player.position - 1)],
    ["ArrowRight", () => player.hold(player.position + 1)],
  ]);
  document.addEventListener("keydown", (event) => {
    const usesKeyItself = event.target.closest(event.key === " " ? "button, select" : "input, select");
    if (!actions.has(event.key) || usesKeyItself || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions.get(event.key)();
  });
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

function slider(player) {
  const input = html("input", { type: "range", min: 0, max: player.last, "aria-label": "Position" });
  const count = html("span", { class: "count" });
  input.addEventListener("input", () => player.hold(input.valueAsNumber));
  player.watch(() => {
    input.value = player.position;
    count.textContent = `${player.position + 1} of ${player.beats.length}`;
    input.setAttribute("aria-valuetext", count.textContent);
  });
  return html("div", { class: "position" }, input, count);
}

function speedMenu(player) {
  const options = SPEEDS.map((speed) => html("option", { value: speed }, `${speed}×`));
  const menu = html("select", { "aria-label": "Speed" }, options);
  menu.value = player.speed;
  menu.addEventListener("change", () => player.setSpeed(Number(menu.value)));
  return menu;
}
