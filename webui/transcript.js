// What was said up to the player's position. Only the latest stretch is in the page, so a long run scrubs fast.

import { character, look } from "./cast.js";
import { button, html } from "./dom.js";
import { byline, line } from "./words.js";

const STRETCH = 20;

export function transcript(player) {
  const list = html("ol");
  let first = 0;
  let shown = []; // the beats in the list, from `first` on
  const earlier = button({ class: "more" }, () => show(Math.max(0, first - 5 * STRETCH)), "Show earlier lines");
  const scroller = html("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": "Said so far" });
  scroller.append(earlier, list);

  function show(from) {
    const wanted = player.beats.slice(from, player.position + 1);
    const differs = (beat, index) => beat.id !== wanted[index]?.id || beat.turn.kind === "end";
    const kept = shown.some(differs) ? shown.findIndex(differs) : shown.length;
    while (list.children.length > kept) list.lastChild.remove();
    list.append(...wanted.slice(kept).map((beat, index) => entry(beat, kept + index === 0)));
    [first, shown] = [from, wanted];
    earlier.hidden = from === 0;
  }

  player.watch(() => {
    // Someone who scrolled up to read is left there while the replay plays on.
    const follows = !player.playing || scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 80;
    const latest = Math.max(0, Math.floor(player.position / STRETCH) - 1) * STRETCH;
    const isNextLine = player.beats[player.position - 1]?.id === shown.at(-1)?.id;
    show(!follows && isNextLine ? first : latest);
    if (follows) scroller.scrollTop = scroller.scrollHeight;
  });
  return html("section", { class: "transcript", "aria-label": "Transcript" }, html("h2", {}, "Transcript"), scroller);
}

function entry({ scene, turn, lines, part }, isFirst) {
  const opensThread = part === 0 && scene.thread && turn === scene.turns[0];
  return html(
    "li",
    { class: look(turn.agent) },
    opensThread && html("h3", {}, html("small", {}, scene.thread), scene.subject),
    (part === 0 || isFirst) && [character(turn.agent), byline(turn)],
    lines.map(line),
  );
}
