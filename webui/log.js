// The dialog with one agent's log, or code's: prompts, answers, audits, diffs, time, tokens and cost.

import { get } from "./api.js";
import { button, html } from "./dom.js";
import { badge, prose, spaced, speakerName } from "./words.js";

const REMEDIES = { ask: "Refused", fix: "Repaired", drop: "Dropped" };
const SPANS = { same: "span", removed: "del", added: "ins" };

export async function showLog(runId, agent, thread) {
  const path = `api/runs/${encodeURIComponent(runId)}`;
  const body = html("div", { class: "log-body" }, html("p", { class: "about" }, "Loading…"));
  const title = html("h2", { id: "log-title" }, `${speakerName(agent)}'s log`, thread && ` · ${spaced(thread)}`);
  const close = button({}, () => dialog.close(), "Close");
  const widen = () => {
    dialog.close();
    showLog(runId, agent, null);
  };
  const header = html("header", {}, title, thread && button({}, widen, "Whole run"), close);
  const dialog = html("dialog", { class: "log", "aria-labelledby": "log-title" }, header, body);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  await fill(body, get(`${path}/log`), ({ steps }) => {
    const own = steps.filter((step) => isBy(step, agent) && (!thread || step.key.split("/")[0] === thread));
    if (own.length === 0) return html("p", {}, "Nothing is on record here yet.");
    const paid = own.filter((step) => !step.is_inherited).flatMap((step) => step.attempts);
    return [agent !== null && totals(paid), own.map((step) => stepView(path, step, agent, own.length === 1))];
  });
}

async function fill(element, asked, view) {
  const content = await asked.then(view, (error) => html("p", { role: "alert" }, prose(error.message)));
  element.replaceChildren(...[content].flat(Infinity).filter(Boolean));
}

/** Code's log also has the agents' steps in which it found a fault. */
function isBy(step, agent) {
  return step.agent === agent || (agent === null && step.attempts.some((attempt) => attempt.problems?.length));
}

/** Its content is made when it first opens. */
function fold(summary, content, isOpen = false) {
  const details = html("details", {}, html("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(html("div", {}, content())), { once: true });
  details.open = isOpen;
  return details;
}

function totals(attempts) {
  const answered = attempts.filter((attempt) => attempt.usage);
  const figure = ([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
  const figures = { Attempts: String(attempts.length), ...measures(answered) };
  const why = answered.some((attempt) => attempt.usage.estimated)
    ? "Tokens are estimated from the length of the text, and no cost is given."
    : "No cost is given: `prices` in viva.yaml had none for this model when the run began.";
  return [
    html("dl", { class: "log-totals" }, Object.entries(figures).map(figure)),
    answered.length > 0 && !figures.Cost && html("p", { class: "about" }, prose(why)),
  ];
}

function measures(attempts) {
  if (attempts.length === 0) return {};
  const sum = (read) => attempts.reduce((total, attempt) => total + read(attempt), 0);
  const about = attempts.some(({ usage }) => usage.estimated) ? "≈ " : "";
  const count = (read) => about + sum(({ usage }) => read(usage)).toLocaleString("en");
  const [seconds, dollars] = [sum((attempt) => attempt.seconds ?? 0), sum((attempt) => attempt.dollars)];
  return {
    Time: seconds < 120 ? `${seconds.toFixed(1)} s` : `${Math.round(seconds / 60)} min`,
    "Tokens in": count((usage) => usage.input_tokens + usage.cache_read_tokens + usage.cache_write_tokens),
    "Tokens out": count((usage) => usage.output_tokens),
    ...(attempts.every((attempt) => attempt.dollars !== null) && { Cost: `$${dollars.toFixed(dollars < 1 ? 4 : 2)}` }),
  };
}

function stepView(path, step, agent, isOpen) {
  const faults = step.attempts.flatMap((attempt) => attempt.problems ?? []);
  const marks = new Set([step.verdict, ...faults.map((fault) => REMEDIES[fault.remedy]), step.error && "Failed"]);
  const notes = [
    step.agent !== agent && speakerName(step.agent),
    step.attempts.length > 1 && `${step.attempts.length} attempts`,
    step.is_inherited && "inherited, and not counted",
  ];
  const summary = [
    html("strong", {}, step.key.split("/").map(spaced).join(" › ")),
    [...marks].filter(Boolean).map((mark) => [" ", badge(mark)]),
    " ",
    html("span", { class: "about" }, notes.filter(Boolean).join(" · ")),
  ];
  const content = () => {
    const parts = [
      step.text && html("p", { class: "kept" }, prose(step.text)),
      step.error && html("p", {}, badge("Failed"), " ", prose(step.error)),
      step.result && html("pre", {}, step.result),
      step.attempts.map((attempt, index) => attemptView(path, attempt, index)),
      step.dropped.length > 0 && [html("h3", {}, "Left out in the end"), problemList(step.dropped)],
      step.rewritten.length > 0 && [html("h3", {}, "The rewrite against its draft"), diff(step.rewritten)],
    ];
    return parts.flat().some(Boolean) ? parts : html("p", { class: "about" }, "Done. There is no more to show.");
  };
  return fold(summary, content, isOpen);
}

function attemptView(path, attempt, index) {
  const figures = Object.entries(measures(attempt.usage ? [attempt] : [])).map((pair) => pair.join(": "));
  return html(
    "div",
    { class: "attempt" },
    html("h3", {}, `Attempt ${index + 1}`),
    html("p", { class: "about" }, [attempt.model, ...figures].filter(Boolean).join(" · ")),
    attempt.has_prompt && fold("Prompt", () => promptView(path, attempt.key)),
    attempt.answer !== null && fold("Answer", () => answerView(attempt.answer)),
    auditView(attempt),
    attempt.repairs.length > 0 && [html("h4", {}, "What the repair changed"), diff(attempt.repairs)],
  );
}

function auditView({ answer, problems }) {
  if (problems === null) return html("p", {}, answer === null ? "No answer yet." : "This answer was not audited.");
  return problems.length > 0 ? problemList(problems) : html("p", {}, badge("Pass"), " The audit found no fault.");
}

function problemList(problems) {
  const item = ({ path, message, phase, remedy }) => {
    const place = path.map((part) => (typeof part === "number" ? part + 1 : spaced(part))).join(" › ");
    const where = html("span", { class: "about" }, [place, `${phase} check`].filter(Boolean).join(" · "));
    return html("li", {}, badge(REMEDIES[remedy]), " ", prose(message), " ", where);
  };
  return html("ul", {}, problems.map(item));
}

function promptView(path, key) {
  const view = html("div", {}, "Loading…");
  const gone = "The run's `contexts/` folder, which git ignores, no longer has it.";
  fill(view, get(`${path}/prompt?${new URLSearchParams({ key })}`), ({ spec, context }) => [
    spec && [html("h4", {}, "Role"), html("pre", {}, spec)],
    html("h4", {}, "Context"),
    context === null ? html("p", {}, prose(gone)) : html("pre", {}, context),
  ]);
  return view;
}

function answerView(text) {
  try {
    return valueView(JSON.parse(text));
  } catch {
    return html("pre", {}, text || "(empty)");
  }
}

function valueView(value) {
  if (value === null || typeof value !== "object") return html("span", { class: "kept" }, String(value) || "—");
  if (Object.keys(value).length === 0) return "—";
  if (Array.isArray(value)) return html("ol", {}, value.map((item) => html("li", {}, valueView(item))));
  return fields(Object.entries(value).map(([name, part]) => [name, valueView(part)]));
}

function diff(changes) {
  const span = ({ kind, text }) => [text.match(/^\s*/)[0], html(SPANS[kind], {}, text.trimStart())];
  const words = (spans) => html("p", { class: "kept" }, spans.map(span));
  return fields(changes.map(({ field, spans }) => [field, words(spans)]));
}

function fields(pairs) {
  return html("dl", { class: "fields" }, pairs.map(([name, view]) => [html("dt", {}, spaced(name)), html("dd", {}, view)]));
}
