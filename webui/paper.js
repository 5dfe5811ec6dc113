// One paper: its record, its claims, and the ideas that cite it.

import { html, tree } from "./dom.js";
import { claimView } from "./evidence.js";
import { address, empty, ideaRow, rows, section, show } from "./rows.js";
import { badge, prose, spaced } from "./words.js";

const TOPICS = {
  problem: "Problem",
  method: "Method",
  result: "Results",
  limitation: "Limitations",
  question: "Open questions",
  connection: "Connections",
};
const UNCHECKED = "Viva did not make this digest, and checked none of it against the paper. All of it counts as inferred.";

export function paperPage(root, page) {
  const { paper, claims, ideas, errors } = page;
  const isForeign = !page.is_checked && claims.length > 0;
  const article = html(
    "div",
    {},
    errors.map((error) => html("p", { class: "empty" }, badge("damaged"), " ", prose(error))),
    page.abstract.length > 0 && section("Abstract", html("p", { class: "document" }, tree(page.abstract))),
    isForeign && html("p", { class: "empty" }, UNCHECKED),
    Object.entries(TOPICS).map(([topic, title]) => claimSection(title, claims.filter((claim) => claim.topic === topic))),
    !claims.length && !errors.length && empty(`Not digested yet. \`viva digest ${paper.id}\` has it read and fact-checked.`),
    Object.entries(page.documents).map(([name, nodes]) =>
      html(
        "details",
        { class: "fold" },
        html("summary", {}, spaced(name), " ", isForeign && badge("inferred")),
        html("div", { class: "document" }, tree(nodes)),
      ),
    ),
  );
  const cited = ideas.length ? rows(ideas.map(ideaRow)) : empty("None yet. `viva ideate` drafts ideas from digested papers.");
  show(root, paper.title, "wide", head(page), html("div", { class: "columns reading" }, article, section("Ideas that cite it", cited)));
}

function head({ paper, address: source, is_preprint, has_highlights }) {
  const flags = [is_preprint && "preprint", paper.withdrawn && "withdrawn", paper.retracted && "retracted"];
  const facts = [paper.published.slice(0, 10), paper.venue, paper.id, paper.doi && `doi:${paper.doi}`, ...paper.categories];
  const highlighted = address({ paper: paper.id }, "api/highlighted");
  return html(
    "header",
    { class: "heading" },
    html("h1", {}, paper.title || paper.id),
    html("p", {}, paper.authors.join(", ")),
    html("p", { class: "lede" }, facts.filter(Boolean).join(" · ")),
    html(
      "p",
      { class: "actions" },
      flags.filter(Boolean).map(badge),
      has_highlights && html("a", { class: "pill", href: highlighted, download: "" }, "Download the PDF with highlights"),
      source && html("a", { class: "pill", href: source }, "Open its source"),
    ),
  );
}

function claimSection(title, claims) {
  return claims.length > 0 && section(title, rows(claims.map((claim) => html("li", {}, claimView(claim)))));
}
