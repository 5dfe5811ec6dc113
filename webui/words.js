// The pieces of text that every page shows alike.

import { isExport } from "./api.js";
import { html } from "./dom.js";

const TONES = {
  good: ["clean", "accept", "pass", "accepted", "revised", "digested", "done", "repaired", "pursuing"],
  mixed: ["adjacent", "improve", "patch", "unchecked", "partial", "waiting", "paused", "needs_approval", "dropped"],
  bad: ["direct-collision", "reject", "downgrade", "rejected", "failed", "refused", "damaged"],
};

export function spaced(name) {
  const words = name.replace(/[-_]/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function speakerName(agent) {
  return agent === null ? "Code" : spaced(agent);
}

export function badge(word) {
  const tone = Object.keys(TONES).find((name) => TONES[name].includes(word.toLowerCase())) ?? "plain";
  return html("span", { class: `badge ${tone}` }, spaced(word));
}

/** Viva's messages put commands and names between backticks. */
export function prose(text) {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? html("code", {}, part) : part));
}

export function line({ label, text, details }) {
  return html(
    "div",
    { class: "line" },
    html("p", {}, label && [badge(label), " "], prose(text)),
    details.length > 0 && html("ul", {}, details.map((detail) => html("li", {}, prose(detail)))),
  );
}

export function byline(turn) {
  return html(
    "p",
    { class: "byline" },
    html("strong", {}, speakerName(turn.agent)),
    html("span", { class: "about" }, turn.about),
    turn.verdict && badge(turn.verdict),
  );
}

export function time(iso) {
  const text = new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return html("time", { datetime: iso }, text);
}

const PLACES = { Home: "", Runs: "?page=runs", Library: "?page=library", Map: "?page=map" };

export function masthead(...children) {
  if (isExport) return html("header", { class: "masthead" }, html("span", { class: "brand" }, "Viva"), children);
  const home = html("a", { class: "brand", href: "./" }, html("img", { src: "icon.svg", alt: "" }), "Viva");
  const links = Object.entries(PLACES).map(([name, query]) => {
    const isHere = location.search.split("&")[0] === query;
    return html("a", { href: `./${query}`, "aria-current": isHere ? "page" : "false" }, name);
  });
  return html("header", { class: "masthead" }, home, children, html("nav", { "aria-label": "Pages" }, links));
}
