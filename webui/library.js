// The library, a page at a time.

import { html } from "./dom.js";
import { address, damagedRow, empty, linkRow, rows, show } from "./rows.js";

export function libraryPage(root, { papers, held, page, has_more }) {
  const query = new URLSearchParams(location.search).get("q") ?? "";
  const turn = (n, name) => html("a", { class: "pill", href: address({ page: "library", q: query, n }) }, name);
  const pager = html(
    "nav",
    { class: "actions pager", "aria-label": "Pages of the library" },
    page > 1 && turn(page - 1, "Previous"),
    html("span", { class: "count" }, `Page ${page}`),
    has_more && turn(page + 1, "Next"),
  );
  const order = query.trim() ? "The best matches come first." : "Digested ones come first, and then the newest.";
  show(
    root,
    "Library",
    "",
    html("h1", {}, "Library"),
    held > 0 && html("p", { class: "lede" }, `${held.toLocaleString()} ${held === 1 ? "paper" : "papers"}. ${order}`),
    held > 0 && searchForm(query),
    papers.length ? rows(papers.map(paperRow)) : empty(advice(held, page)),
    (page > 1 || has_more) && pager,
  );
}

function advice(held, page) {
  if (!held) return "No papers yet. Add a PDF, an arXiv id or a bibliography with `viva add`, or run `viva scout`.";
  if (page > 1) return "The list ends before this page. Go back, or search again.";
  return "No paper here matches. Try other words, or search the catalogue too with `viva search`.";
}

function searchForm(query) {
  const name = "Search titles, authors, abstracts and notes";
  const field = html("input", { type: "search", value: query, placeholder: name, "aria-label": name });
  const form = html("form", { class: "search", role: "search" }, field, html("button", { class: "pill" }, "Search"));
  form.addEventListener("submit", (event) => {
    event.preventDefault(); // the content security policy lets no form be sent
    location.search = address({ page: "library", q: field.value });
  });
  return form;
}

function paperRow({ id, title, byline, is_digested, error }) {
  if (error) return damagedRow("h2", id, error);
  const about = html("p", {}, [byline, id].filter(Boolean).join(" · "));
  return linkRow({ paper: id }, "h2", title || id, [is_digested && "digested"], about);
}
