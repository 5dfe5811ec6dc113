// Claims, and the printed page that a quote stands on.

import { get, isExport } from "./api.js";
import { button, html, svg } from "./dom.js";
import { prose } from "./words.js";

const NOT_CARRIED = "An exported replay carries quotes, and no papers. To see the page, open the run with `viva serve`.";

/** Only a stated claim shows its quote: under an inferred one, it would pass for the authors' support. */
export function claimView({ ref, kind, text, quote, page }) {
  const stated = kind === "stated";
  const paper = ref.replace(/#[^#]*$/, "");
  const label = html(
    "span",
    { class: "claim-label" },
    html("strong", {}, stated ? "Stated by the authors" : "Inferred by a model"),
    html("span", {}, ref),
  );
  const parts = [label, html("span", { class: "claim-text" }, text)];
  if (!stated || !quote) return html("div", { class: `claim ${stated ? "stated" : "inferred"}` }, parts);
  return button(
    { class: "claim stated", "aria-haspopup": "dialog" },
    () => showQuote({ paper, quote, page }),
    parts,
    html("q", {}, quote),
    html("span", { class: "claim-link" }, page ? `See page ${page}` : "See it in the paper"),
  );
}

export async function showQuote({ paper, quote, page }) {
  const title = html("h2", {}, paper);
  const place = html("p", { class: "evidence-place" }, page && html("span", {}, `Page ${page}`));
  const status = html("p", { class: "evidence-status", role: "status" }, "Finding the page…");
  const dialog = openDialog(title, html("blockquote", { tabindex: 0 }, quote), place, status);
  const found = await locate(paper, quote);
  const numbers = found.pages.map(({ number }) => number);
  if (found.title) title.textContent = found.title;
  status.replaceChildren(...prose(found.no_picture ?? moved(page, numbers)));
  if (numbers.length === 0) return;
  place.replaceChildren(html("span", {}, `${numbers.length > 1 ? "Pages" : "Page"} ${numbers.join(" and ")}`), download(paper));
  const sheets = found.pages.map((printed) => sheet(paper, printed, status));
  dialog.append(html("div", { class: "evidence-pages", tabindex: 0, role: "group", "aria-label": "The paper" }, sheets));
  dialog.querySelector(".evidence-mark")?.scrollIntoView({ block: "center" });
}

async function locate(paper, quote) {
  if (isExport) return { pages: [], no_picture: NOT_CARRIED };
  const path = `api/evidence?${new URLSearchParams({ paper, quote })}`;
  return get(path).catch((error) => ({ pages: [], no_picture: error.message }));
}

function moved(page, numbers) {
  return page && !numbers.includes(page) ? `The quote was recorded on page ${page}. This PDF has it elsewhere.` : "";
}

function openDialog(title, ...rest) {
  const close = button({ class: "evidence-close" }, () => dialog.close(), "Close");
  const head = html("div", { class: "evidence-head" }, title, close, rest);
  const dialog = html("dialog", { class: "evidence", "aria-label": "A quote and its page", closedby: "any" }, head);
  dialog.addEventListener("close", () => dialog.remove());
  // The page behind has shortcuts of its own for the keys that scroll.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

function download(paper) {
  const href = `api/highlighted?${new URLSearchParams({ paper })}`;
  return html("a", { href, download: "" }, "Download the highlighted PDF");
}

function sheet(paper, { number, width, height, marks }, status) {
  const src = `api/page-picture?${new URLSearchParams({ paper, page: number })}`;
  const picture = html("img", { src, width, height, alt: `Page ${number}, with the quote highlighted` });
  picture.addEventListener("error", () => status.replaceChildren(`Page ${number} could not be drawn.`));
  const boxes = marks.map((mark) => svg("rect", { class: "evidence-mark", ...mark }));
  const overlay = svg("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" }, boxes);
  return html("div", { class: "evidence-sheet" }, picture, overlay);
}
