// One idea: the proposal, its evidence, and the trail behind it.

import { button, html, tree } from "./dom.js";
import { claimView, showQuote } from "./evidence.js";
import { address, empty, linkRow, rows, section, show } from "./rows.js";
import { badge, spaced } from "./words.js";

export function ideaPage(root, idea) {
  const special = evidence(idea.claims);
  const head = html(
    "header",
    { class: "heading" },
    html("h1", {}, idea.title),
    html(
      "p",
      { class: "actions" },
      [idea.status, idea.mark?.state, "model-written"].filter(Boolean).map(badge),
      idea.run && html("a", { class: "pill", href: address({ run: idea.run }) }, "Watch its run"),
    ),
    idea.mark?.note && html("p", { class: "lede" }, idea.mark.note),
  );
  const article = html(
    "article",
    {},
    html("div", { class: "document" }, tree(idea.proposal, special)),
    idea.trail.length > 0 &&
      html(
        "details",
        { class: "fold" },
        html("summary", {}, "The trail: how it was drafted and examined"),
        html("div", { class: "document" }, tree(idea.trail, special)),
      ),
  );
  const papers = idea.papers.length ? rows(idea.papers.map(paperRow)) : empty("It cites none. List them under `citations` in its file.");
  show(root, idea.title, "wide", head, html("div", { class: "columns reading" }, article, section("Its papers", papers)));
}

function evidence(claims) {
  const lines = new Map();

  function claim({ label }) {
    const line = html("div", { class: "exhibit", tabindex: -1 }, html("strong", {}, label), claimView(claims[label]));
    if (!lines.has(label)) lines.set(label, line);
    return line;
  }

  function open(label) {
    if (claims[label].kind === "stated") return showQuote(claims[label]);
    const line = lines.get(label);
    line?.closest("details")?.setAttribute("open", "");
    line?.focus();
  }

  function cite({ label }) {
    const { kind, text } = claims[label];
    const attributes = { class: `citation is-${kind}`, title: text, "aria-label": `${label}, ${kind}` };
    return button(attributes, () => open(label), kind === "stated" ? label : `${label}, ${kind}`);
  }

  return { claim, cite };
}

function paperRow({ id, title, role, note }) {
  const about = html("p", {}, role && html("strong", {}, spaced(role), ". "), note);
  if (title !== null) return linkRow({ paper: id }, "h3", title || id, [], about);
  return html("li", { class: "row" }, html("h3", {}, id), badge("not in the library"), about);
}
