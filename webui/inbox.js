// The papers that wait for a decision. A first ranking is slow, so the page doesn't wait for it.

import { get, post } from "./api.js";
import { button, html } from "./dom.js";
import { address, empty, rows, section } from "./rows.js";
import { badge, prose } from "./words.js";

const DONE = { keep: "Kept", skip: "Skipped" };
const HELP = "`K` keeps, `S` skips, and `↑` `↓` move.";

export function inboxSection() {
  const status = html("p", { class: "lede", role: "status" }, "Ranking the papers that wait…");
  const list = rows([]);
  const advice = html("div");
  let waiting = 0;

  const say = (text) => status.replaceChildren(...prose(text));
  const fail = (error) => say(error.message);
  const count = () => (waiting ? `${waiting} waiting. ${HELP}` : "");

  async function load(news = "") {
    const inbox = await get("api/inbox");
    waiting = inbox.waiting;
    list.replaceChildren(...inbox.results.map((paper) => row(paper, decide)));
    if (!waiting) advice.replaceChildren(empty("Nothing is waiting. `viva scout` looks for new papers."));
    say(news + count());
  }

  async function decide(item, paper, action) {
    if (item.ariaBusy) return;
    item.ariaBusy = "true";
    try {
      await post("api/inbox", { id: paper.id, action });
      const next = item.nextElementSibling ?? item.previousElementSibling;
      const news = `${DONE[action]} “${paper.title}”. `;
      item.remove();
      waiting -= 1;
      say(news + count());
      if (!next) await load(news);
      focus(next ?? list.firstElementChild);
    } catch (error) {
      item.ariaBusy = null;
      fail(error);
    }
  }

  document.addEventListener("keydown", (event) => press(event, list));
  load().catch(fail);
  return section("Inbox", status, list, advice);
}

function focus(item) {
  item?.querySelector("a").focus();
}

function press(event, list) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const item = [...list.children].find((child) => child.contains(event.target));
  const key = event.key.toLowerCase();
  const neighbours = { arrowdown: item?.nextElementSibling, arrowup: item?.previousElementSibling };
  if (neighbours[key]) {
    event.preventDefault();
    focus(neighbours[key]);
  } else if ((key === "k" || key === "s") && !event.repeat) {
    // From elsewhere the key only leads here: no paper is decided unseen.
    if (item) item.querySelector(`[aria-keyshortcuts="${key}"]`).click();
    else focus(list.firstElementChild);
  }
}

function row(paper, decide) {
  const flag = paper.overlaps.length ? html("span", { class: "badge bad" }, "Scoop alert") : paper.new && badge("new");
  const choice = (action, name) =>
    button({ class: "pill", "aria-keyshortcuts": action[0] }, () => decide(item, paper, action), name);
  const item = html(
    "li",
    { class: "row waiting" },
    html("h3", {}, html("a", { href: address({ paper: paper.id }) }, paper.title || paper.id)),
    flag,
    html("p", {}, [paper.byline, paper.reason].filter(Boolean).join(" · ")),
    html(
      "p",
      { class: "actions" },
      choice("keep", "Keep"),
      choice("skip", "Skip"),
      paper.overlaps.map((slug) => html("a", { href: address({ idea: slug }) }, "Your idea")),
    ),
  );
  return item;
}
