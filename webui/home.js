// The first page: recent runs, the ideas and the inbox.

import { character, COMPANY } from "./cast.js";
import { html } from "./dom.js";
import { inboxSection } from "./inbox.js";
import { empty, ideaRow, rows, section, show } from "./rows.js";
import { runRows } from "./runs.js";

const RECENT = 4;

export function homePage(root, { runs, damaged }, { ideas }) {
  const motto = html(
    "div",
    {},
    html("h1", {}, "Models propose, code decides"),
    html("p", { class: "lede" }, "Watch why each idea lived or died, with every claim one click from its page."),
  );
  const recent = section(
    "Recent runs",
    runRows({ runs: runs.slice(0, RECENT), damaged }, "h3"),
    runs.length > RECENT && html("p", { class: "more" }, html("a", { href: "?page=runs" }, `All ${runs.length} runs`)),
  );
  const noIdeas = "No ideas yet. Digest three papers with `viva digest PAPER`, and then run `viva ideate`.";
  show(
    root,
    "Home",
    "wide",
    html("div", { class: "welcome" }, motto, html("div", { class: "company" }, COMPANY.map((name) => character(name)))),
    html(
      "div",
      { class: "columns" },
      html("div", {}, recent, section("Ideas", ideas.length ? rows(ideas.map(ideaRow)) : empty(noIdeas))),
      inboxSection(),
    ),
  );
}
