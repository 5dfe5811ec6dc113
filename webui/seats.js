// The cast on stage. A click on a character opens its log.

import { character, look, seated } from "./cast.js";
import { button, html } from "./dom.js";
import { showLog } from "./log.js";
import { mood } from "./moods.js";
import { speakerName } from "./words.js";

const CHECKER = "novelty-checker";
const MOST_FIGURES = 5;

export function seats(player) {
  const list = html("ul", { class: "cast", "aria-label": "Cast" });
  let places, checks;
  player.track(
    () => JSON.stringify(player.replay.agents),
    () => {
      places = seated(player.replay.agents).map((agent) => seat(player, agent));
      list.replaceChildren(...places.map(({ element }) => element));
    },
  );
  player.track(
    () => player.beats,
    (beats) => (checks = new Set(beats.filter(({ turn }) => turn.agent === CHECKER).map(({ scene }) => scene.thread))),
  );
  player.track(
    () => player.beat,
    (beat) => {
      for (const place of places) place.show(beat, checks);
      list.classList.toggle("stamping", Boolean(beat.turn.verdict) && beat.heard.includes("idea-validator"));
    },
  );
  return list;
}

function seat(player, agent) {
  const figures = html("span", { class: "figures" });
  const open = () => {
    player.hold(player.position);
    showLog(player.replay.run.id, agent, player.beat.scene.thread);
  };
  const plate = html("span", { class: "plate" }, speakerName(agent));
  const element = html("li", { class: look(agent) }, button({ title: "Open the log" }, open, figures, plate));
  function show(beat, checks) {
    element.setAttribute("aria-current", agent === beat.turn.agent);
    const figure = character(agent, mood(agent, beat));
    figures.replaceChildren(...(agent === CHECKER ? withOtherChecks(figure, beat, checks) : [figure]));
    if (agent !== CHECKER) return;
    figures.classList.toggle("away", beat.scene.thread !== null && !beat.heard.includes(CHECKER));
    figures.classList.toggle("laden", beat.found.length > 0);
    element.classList.toggle("several", checks.size > 1);
  }
  return { element, show };
}

/** Ideas are checked side by side. This scene's check stands in the middle, and the others on either hand. */
function withOtherChecks(figure, { scene }, checks) {
  if (checks.size < 2) return [figure];
  const own = checks.has(scene.thread) ? scene.thread : checks.values().next().value;
  const others = [...checks].filter((thread) => thread !== own);
  const small = others.slice(0, MOST_FIGURES - 1).map((thread) => {
    return html("span", { title: `Checks ${thread}` }, character(CHECKER));
  });
  const unseen = others.length - small.length;
  const left = small.splice(0, Math.ceil(small.length / 2));
  const right = [small, unseen > 0 && html("small", {}, `+${unseen}`)];
  return [html("span", { class: "others" }, left), figure, html("span", { class: "others" }, right)];
}
