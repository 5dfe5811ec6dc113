// The one speech bubble.

import { look } from "./cast.js";
import { button, html } from "./dom.js";
import { byline, line } from "./words.js";

const MS_PER_LETTER = 16;

export function bubble(player, onTyping) {
  const element = html("div", { tabindex: 0, role: "group", "aria-label": "Now speaking" });
  const heading = html("div");
  const words = html("div", { class: "words" });
  const count = html("span", { class: "count" });
  const more = button({ class: "more" }, () => {
    player.hold(player.position);
    say(more.getAttribute("aria-expanded") !== "true");
  });
  more.append("Full text");
  element.append(html("div", { class: "bubble-head" }, heading, count, more), words);

  let typing = [];
  function say(isWhole) {
    const { turn, lines, part, parts } = player.beat;
    element.className = `bubble ${look(turn.agent)} ${turn.kind}`;
    heading.replaceChildren(byline(turn));
    count.textContent = parts > 1 && !isWhole ? `${part + 1} of ${parts}` : "";
    more.hidden = parts === 1;
    more.setAttribute("aria-expanded", isWhole);
    words.replaceChildren(...(isWhole ? turn.lines : lines).map(line));
    element.scrollTop = 0;
  }
  function finish() {
    for (const letter of typing.splice(0)) letter.cancel();
    onTyping(false);
  }

  player.track(
    // The closing turn of a live run changes its words and keeps its id.
    () => (player.beat.turn.kind === "end" ? player.beat : player.beat.id),
    () => {
      finish();
      say(false);
      if (!player.playing || player.beat.turn.agent === null) return;
      if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
      typing = typeOut(words, MS_PER_LETTER / player.speed);
      typing.at(-1)?.addEventListener("finish", finish);
      onTyping(typing.length > 0);
    },
  );
  player.watch(() => {
    // A screen reader would fall behind the clock, so it is told only of steps that the user takes.
    element.setAttribute("aria-live", player.playing ? "off" : "polite");
    if (!player.playing) finish();
  });
  return element;
}

/** Every letter has its place from the start, so that no word jumps to the next line as it grows. */
function typeOut(words, pace) {
  const texts = [...words.querySelectorAll("*")].flatMap((parent) => [...parent.childNodes]);
  const letters = texts
    .filter((node) => node instanceof Text)
    .flatMap((node) => {
      const spans = [...new Intl.Segmenter().segment(node.data)].map(({ segment }) => html("span", {}, segment));
      node.replaceWith(...spans);
      return spans;
    });
  return letters.map((letter, index) => letter.animate({ visibility: ["hidden", "hidden"] }, (index + 1) * pace));
}
