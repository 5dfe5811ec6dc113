// What hangs behind the speakers: the papers in hand, an examiner's marks, and the stamp of a verdict.

import { html } from "./dom.js";
import { tone } from "./moods.js";
import { spaced } from "./words.js";

const MOST_SHEETS = 4;
const SIGNS = { good: "✓", mixed: "!", bad: "✗" };
const CHECKS = new Map([
  ["c1", "Claims fit the papers"],
  ["c2", "Measures the property"],
  ["c3", "No circularity"],
  ["c4", "Signal is grounded"],
  ["c5", "Risks and approach agree"],
]);

export function board(player) {
  const element = html("div", { class: "board", tabindex: 0, role: "group", "aria-label": "Board" });
  player.track(
    () => player.beat,
    (beat) => {
      const { exhibit, turn } = beat;
      const shown = exhibit && (exhibit.marks.length ? marks(beat) : sheets(beat));
      element.replaceChildren(...[shown, stamp(turn)].filter(Boolean));
      element.hidden = !element.hasChildNodes();
    },
  );
  return element;
}

function marks({ exhibit, turn, line }) {
  const cards = exhibit.marks.map((mark) => {
    const isMade = turn !== exhibit || mark.line <= line;
    const kind = isMade ? tone(mark.result) : "open";
    return html(
      "li",
      { class: `mark ${kind}`, title: isMade ? mark.reason : "" },
      html("b", { role: "img", "aria-label": isMade ? mark.result : "not yet" }, isMade && (SIGNS[kind] ?? mark.result)),
      html("span", {}, spaced(mark.name), CHECKS.has(mark.name) && html("small", {}, CHECKS.get(mark.name))),
    );
  });
  return html("ul", { class: "marks" }, cards);
}

function sheets({ exhibit }) {
  const papers = exhibit.papers.length ? exhibit.papers : exhibit.found;
  const cards = papers.slice(0, MOST_SHEETS).map(({ title, role }, index) => {
    const caption = role ? spaced(role) : `Found: ${index + 1} of ${papers.length}`;
    return html("li", { title }, html("small", {}, caption), html("span", {}, title));
  });
  return html("ul", { class: "sheets" }, cards);
}

function stamp({ kind, verdict, lines }) {
  const isRefusal = kind === "audit" && lines.some(({ label }) => label === "Refused");
  const word = (isRefusal && "refused") || (kind === "repair" && "repaired") || (kind === "decision" && verdict);
  return word && html("p", { class: `stamp ${tone(word)}` }, spaced(word));
}
