// What the pages for reading have in common: their frame, their addresses and their rows.

import { html } from "./dom.js";
import { badge, masthead, prose } from "./words.js";

export function address(parameters, path = "") {
  return `${path}?${new URLSearchParams(parameters)}`;
}

export function show(root, title, kind, ...children) {
  document.title = `${title} · Viva`;
  root.append(masthead(), html("main", { class: `page ${kind}` }, children));
}

export function section(title, ...children) {
  return html("section", { "aria-label": title }, html("h2", {}, title), children);
}

export function rows(items) {
  return html("ul", { class: "rows" }, items);
}

export function empty(advice) {
  return html("p", { class: "empty" }, prose(advice));
}

export function linkRow(parameters, heading, title, badges, ...lines) {
  const marks = html("span", { class: "badges" }, badges.filter(Boolean).map(badge));
  return html("li", {}, html("a", { class: "row", href: address(parameters) }, html(heading, {}, title), marks, lines));
}

export function damagedRow(heading, name, error) {
  return html("li", { class: "row" }, html(heading, {}, name), badge("damaged"), html("p", {}, prose(error)));
}

export function ideaRow({ slug, title, status, mark, created, reason, error }) {
  if (error) return damagedRow("h3", slug, error);
  const about = [created, mark?.note ?? reason].filter(Boolean).join(" · ");
  return linkRow({ idea: slug }, "h3", title, [status, mark?.state], about && html("p", { class: "brief" }, about));
}
