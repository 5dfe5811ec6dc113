// The papers that the scene has named so far, with the claims that it cites.

import { isExport } from "./api.js";
import { html } from "./dom.js";
import { claimView } from "./evidence.js";
import { spaced } from "./words.js";

export function papersInPlay(player) {
  const list = html("ul");
  const empty = html("p", { class: "about" }, "Papers appear here as the speakers name them.");
  player.track(
    // A fresh replay brings the same papers as new objects, and must not close the claims that are open.
    () => JSON.stringify(player.beat.papers),
    () => {
      list.replaceChildren(...player.beat.papers.map(entry));
      empty.hidden = player.beat.papers.length > 0;
    },
  );
  const scroller = html("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": "Papers" }, list, empty);
  return html("section", { class: "in-play", "aria-label": "Papers in play" }, html("h2", {}, "Papers in play"), scroller);
}

function entry({ id, title, role, claims }) {
  const name = isExport ? html("span", {}, title) : html("a", { href: `?${new URLSearchParams({ paper: id })}` }, title);
  if (!claims.length) return html("li", {}, name, html("p", { class: "about" }, spaced(role)));
  const summary = `${spaced(role)} · ${claims.length} ${claims.length === 1 ? "claim" : "claims"} cited`;
  const cited = html("details", {}, html("summary", { class: "about" }, summary));
  cited.addEventListener("toggle", () => cited.append(...claims.map((claim) => claimView(claim))), { once: true });
  return html("li", {}, name, cited);
}
