// The scene's title, the one speech bubble, and the cast below it.

import { character, look, seated } from "./cast.js";
import { button, html } from "./dom.js";
import { byline, line, speakerName } from "./words.js";

export function stage(player, agents, scenes) {
  const title = html("h2");
  const bubble = html("div", { class: "bubble", tabindex: 0, role: "group", "aria-label": "Now speaking" });
  const seats = new Map(seated(agents).map((agent) => [agent, seat(agent)]));
  const cast = html("ul", { class: "cast", "aria-label": "Cast" }, [...seats.values()]);
  const element = html(
    "section",
    { class: "stage", "aria-label": "Stage" },
    sceneList(player, scenes),
    title,
    html("div", { class: "air" }, bubble),
    cast,
  );
  let shown;
  player.watch(() => {
    const { beat, playing } = player;
    element.classList.toggle("playing", playing);
    // A screen reader would fall behind the clock, so it is told only of steps that the user takes.
    bubble.setAttribute("aria-live", playing ? "off" : "polite");
    if (beat === shown) return;
    shown = beat;
    title.textContent = beat.scene.subject ?? sceneName(beat.scene);
    for (const [agent, place] of seats) place.setAttribute("aria-current", agent === beat.turn.agent);
    speak(bubble, beat);
  });
  return element;
}

function seat(agent) {
  return html("li", { class: look(agent) }, character(agent), html("span", {}, speakerName(agent)));
}

function speak(bubble, { turn, lines, part, parts }) {
  const heading = byline(turn);
  if (parts > 1) heading.append(html("span", { class: "count" }, `${part + 1} of ${parts}`));
  bubble.className = `bubble ${look(turn.agent)} ${turn.kind}`;
  bubble.replaceChildren(heading, ...lines.map(line));
  bubble.scrollTop = 0;
}

function sceneName({ thread, turns }) {
  return thread ?? { start: "Opening", end: "Outcome" }[turns[0].kind] ?? "Whole run";
}

function sceneList(player, scenes) {
  const buttons = scenes.map((scene) => {
    const go = () => player.seek(player.beats.findIndex((beat) => beat.scene === scene));
    return button({ title: scene.subject ?? "" }, go, sceneName(scene));
  });
  const list = html("nav", { class: "scenes", "aria-label": "Scenes" }, buttons);
  let current;
  player.watch(() => {
    const next = buttons[scenes.indexOf(player.beat.scene)];
    if (next === current) return;
    current?.removeAttribute("aria-current");
    current = next;
    current.setAttribute("aria-current", "true");
    list.scrollLeft = current.offsetLeft - (list.clientWidth - current.offsetWidth) / 2;
  });
  return list;
}
