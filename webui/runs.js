// The page on which a run is chosen.

import { html } from "./dom.js";
import { damagedRow, linkRow, rows, show } from "./rows.js";
import { prose, time } from "./words.js";

const FIRST_STEPS = [
  ["viva demo", "Watch a sample run. It needs no key and no network."],
  ["viva digest PAPER", "Have one of your papers read and fact-checked."],
  ["viva ideate", "Have ideas drafted from your digests, and examined."],
];

export function runsPage(root, listing) {
  const title = listing.runs.length + listing.damaged.length ? "Choose a run" : "No runs yet";
  const lede = html("p", { class: "lede" }, "Every run plays again here, from its log.");
  show(root, "Runs", "", html("h1", {}, title), lede, runRows(listing, "h2"));
}

export function runRows({ runs, damaged }, heading) {
  const items = [...runs.map((run) => runRow(run, heading)), ...damaged.map(({ id, error }) => damagedRow(heading, id, error))];
  return rows(items.length ? items : FIRST_STEPS.map((step) => firstStepRow(step, heading)));
}

function runRow(run, heading) {
  const notice = run.notice && html("p", { class: "caveat brief" }, prose(run.notice));
  return linkRow({ run: run.id }, heading, run.title || run.id, [run.state], html("p", {}, time(run.started_at), " · ", run.id), notice);
}

function firstStepRow([command, effect], heading) {
  return html("li", { class: "row" }, html(heading, {}, html("code", {}, command)), html("p", {}, effect));
}
