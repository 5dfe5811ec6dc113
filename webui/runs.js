// The page on which a run is chosen.

import { character, COMPANY } from "./cast.js";
import { html } from "./dom.js";
import { badge, masthead, prose, time } from "./words.js";

const FIRST_STEPS = [
  ["viva demo", "Watch a sample run. It needs no key and no network."],
  ["viva digest PAPER", "Have one of your papers read and fact-checked."],
  ["viva ideate", "Have ideas drafted from your digests, and examined."],
];

export function runsPage(root, { runs, damaged }) {
  const rows = [...runs.map(runRow), ...damaged.map(damagedRow)];
  root.append(
    masthead(),
    html(
      "main",
      { class: "page" },
      html("div", { class: "company" }, COMPANY.map(character)),
      html("h1", {}, rows.length ? "Choose a run" : "No runs yet"),
      html("p", { class: "lede" }, "Models propose, code decides. Every run plays again here, from its log."),
      html("ul", { class: "rows" }, rows.length ? rows : FIRST_STEPS.map(firstStepRow)),
    ),
  );
}

function runRow(run) {
  const link = html(
    "a",
    { class: "row", href: `?${new URLSearchParams({ run: run.id })}` },
    html("h2", {}, run.title || run.id),
    badge(run.state),
    html("p", {}, time(run.started_at), " · ", run.id),
    run.notice && html("p", { class: "caveat" }, prose(run.notice)),
  );
  return html("li", {}, link);
}

function damagedRow({ id, error }) {
  return html("li", { class: "row" }, html("h2", {}, id), badge("damaged"), html("p", {}, prose(error)));
}

function firstStepRow([command, effect]) {
  return html("li", { class: "row" }, html("h2", {}, html("code", {}, command)), html("p", {}, effect));
}
