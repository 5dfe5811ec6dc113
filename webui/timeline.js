// The slider, with a marker over each verdict, refusal and scene.

import { landmark, sceneName } from "./beats.js";
import { html, svg } from "./dom.js";
import { tone } from "./moods.js";
import { spaced } from "./words.js";

const SLOTS = 120; // more markers than this would run together
const SHAPES = { scene: "M-.75 13h1.5v9h-1.5z", refusal: "M0 1l5 10H-5z", verdict: "M-4.5 6a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0" };
const RANKS = Object.keys(SHAPES);

export function timeline(player) {
  const input = html("input", { type: "range", min: 0, "aria-label": "Position" });
  const track = svg("svg", { class: "markers", "aria-hidden": "true" });
  const count = html("span", { class: "count" });
  input.addEventListener("input", () => player.hold(input.valueAsNumber));
  player.track(
    () => player.beats,
    () => {
      input.max = player.last;
      track.replaceChildren(...thinned(player).map((position) => marker(player, position)));
    },
  );
  player.watch(() => {
    input.value = player.position;
    count.textContent = `${player.position + 1} of ${player.beats.length}`;
    input.setAttribute("aria-valuetext", count.textContent);
  });
  return html("div", { class: "position" }, html("div", { class: "timeline" }, track, input), count);
}

/** The positions to mark: in each slot, the last of those that matter most. */
function thinned({ beats }) {
  const rank = (position) => (position === undefined ? 0 : RANKS.indexOf(landmark(beats[position])));
  const slots = new Map();
  for (const position of beats.keys()) {
    // A scene opens right after a verdict, so its tick has a slot of its own.
    const slot = `${Math.floor((position * SLOTS) / beats.length)} ${landmark(beats[position]) === "scene"}`;
    if (rank(position) >= rank(slots.get(slot))) slots.set(slot, position);
  }
  return [...slots.values()];
}

function marker(player, position) {
  const beat = player.beats[position];
  const kind = landmark(beat);
  const word = beat.turn.verdict ?? kind;
  const element = svg(
    "svg",
    { class: `marker ${kind} ${tone(word)}`, x: `${(100 * position) / Math.max(player.last, 1)}%` },
    svg("title", {}, `${sceneName(beat.scene)}: ${spaced(word)}`),
    svg("path", { d: SHAPES[kind] }),
  );
  element.addEventListener("click", () => player.hold(position));
  return element;
}
