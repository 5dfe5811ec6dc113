// An open run: following it as it is written, and approving its plan.

import { get, isExport, post } from "./api.js";
import { html } from "./dom.js";
import { prose, spaced } from "./words.js";

const OPEN = ["needs_approval", "waiting", "paused"];

// A page shows one run. Its panel is kept, so that a fresh replay loses neither typed values nor the last message.
let panel = null;
let isApprovedHere = false;

const pathOf = (run) => `api/runs/${encodeURIComponent(run.id)}`;

export function followRun(run, onReplay) {
  if (isExport || !OPEN.includes(run.state)) return;
  const notice = html("p", { class: "live-notice", role: "status" });
  document.body.append(notice);
  const tell = (text) => notice.replaceChildren(...prose(text));
  const refresh = oneAtATime(async () => {
    const replay = await get(pathOf(run)).catch((error) => tell(error.message));
    if (!replay) return;
    if (!approvalPanel(replay.run)) panel?.remove();
    onReplay(replay);
  });

  let source;
  function listen() {
    source?.close();
    // A browser allows six connections to a server, which tabs in the background would use up.
    if (document.hidden) return;
    source = new EventSource(`${pathOf(run)}/events`);
    source.onopen = () => {
      tell("");
      refresh(); // the last one may have failed with the connection
    };
    source.onmessage = refresh;
    source.onerror = () => {
      const isOver = source.readyState === EventSource.CLOSED;
      tell(isOver ? "This run can't be followed. Reload the page." : "The connection is lost. Trying again…");
    };
    source.addEventListener("closed", () => end(""));
    source.addEventListener("damaged", (event) => end(JSON.parse(event.data)));
  }
  function end(text) {
    source.close();
    document.removeEventListener("visibilitychange", listen);
    tell(text);
  }
  document.addEventListener("visibilitychange", listen);
  listen();
}

/** However many calls come while `work` runs, it runs once more. */
function oneAtATime(work) {
  let isBusy = false;
  let isDue = false;
  return async () => {
    isDue = true;
    if (isBusy) return;
    isBusy = true;
    try {
      while (isDue) {
        isDue = false;
        await work();
      }
    } finally {
      isBusy = false;
    }
  };
}

export function approvalPanel(run) {
  if (isExport) return null;
  if (run.state !== "needs_approval") return isApprovedHere && OPEN.includes(run.state) ? panel : null;
  if (!panel) {
    panel = html("section", { class: "approval", "aria-label": "The plan", tabindex: "-1" });
    get(`${pathOf(run)}/plan`).then(
      ({ plan }) => plan && panel.append(...planView(plan), approvalForm(run, plan)),
      (error) => panel.append(html("p", { role: "alert" }, prose(error.message))),
    );
  }
  return panel;
}

function planView(plan) {
  const row = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
  const steps = plan.steps.map(({ agent, what, calls, tokens }) =>
    row("td", [[html("strong", {}, spaced(agent)), " ", what], String(calls), tokens.toLocaleString("en")]),
  );
  return [
    html("header", {}, html("p", { class: "about" }, "This plan waits for you"), html("h2", {}, plan.title)),
    html(
      "table",
      {},
      html("thead", {}, row("th", ["Step", "Calls", "Tokens"])),
      html("tbody", {}, steps),
      html("tfoot", {}, row("td", ["In all, by estimate", "", plan.estimated_tokens.toLocaleString("en")])),
    ),
    html("ul", {}, plan.bounds.map((bound) => html("li", {}, prose(bound)))),
  ];
}

function approvalForm(run, plan) {
  const inputs = Object.entries(plan.values).map(([name, value]) =>
    html("input", { name, value: String(value ?? ""), autocomplete: "off" }),
  );
  const submit = html("button", { type: "submit" }, "Approve");
  const fault = html("p", { role: "alert" });
  const labels = inputs.map((input) => html("label", {}, spaced(input.name), input));
  const form = html("form", {}, labels, submit, fault);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isApprovedHere) return;
    const changed = inputs.filter((input) => input.value !== input.defaultValue);
    const changes = Object.fromEntries(changed.map((input) => [input.name, input.value]));
    isApprovedHere = true; // the stream may tell of the approval before the answer does
    submit.textContent = "Approving…";
    try {
      showApproved(run, await post(`${pathOf(run)}/approve`, { changes }));
    } catch (error) {
      isApprovedHere = false;
      submit.textContent = "Approve";
      fault.replaceChildren(...prose(error.message));
    }
  });
  return form;
}

function showApproved(run, { backend, plan }) {
  const next =
    backend === "agent"
      ? `Your coding agent must now run \`viva next ${run.id}\`, and this page will follow.`
      : "The run goes on for as long as `viva serve` does.";
  const estimate = `Approved, at about ${plan.estimated_tokens.toLocaleString("en")} tokens. `;
  panel.replaceChildren(html("p", { role: "status" }, prose(estimate + next)));
  panel.classList.add("approved");
  panel.focus();
}
