// All that was said up to the player's position.

import { character, look } from "./cast.js";
import { html } from "./dom.js";
import { byline, line } from "./words.js";

export function transcript(player) {
  const list = html("ol");
  const scroller = html("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": "Said so far" }, list);
  const entries = []; // one for each beat so far
  player.watch(() => {
    const wanted = player.position + 1;
    if (wanted === entries.length) return;
    // Someone who scrolled up to read is left there while the replay plays on.
    const follows = !player.playing || scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 80;
    while (entries.length > wanted) entries.pop().remove();
    while (entries.length < wanted) entries.push(list.appendChild(entry(player.beats[entries.length])));
    if (follows) scroller.scrollTop = scroller.scrollHeight;
  });
  return html("section", { class: "transcript", "aria-label": "Transcript" }, html("h2", {}, "Transcript"), scroller);
}

function entry({ scene, turn, lines, part }) {
  const opensTurn = part === 0;
  const opensThread = opensTurn && scene.thread && turn === scene.turns[0];
  return html(
    "li",
    { class: look(turn.agent) },
    opensThread && html("h3", {}, html("small", {}, scene.thread), scene.subject),
    opensTurn && [character(turn.agent), byline(turn)],
    lines.map(line),
  );
}
