import { html } from "./dom.js";
import { replayPage } from "./replay.js";
import { runsPage } from "./runs.js";
import { masthead, prose } from "./words.js";

async function get(path) {
  const response = await fetch(path).catch(() => {
    throw new Error("The server doesn't answer. Start it again with `viva serve`.");
  });
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ? `${error.message} ${error.hint}` : `The server answered with status ${response.status}.`);
}

function errorPage(root, error) {
  const back = html("a", { href: "./" }, "All runs");
  const message = html("p", { role: "alert" }, prose(error.message));
  root.append(masthead(), html("main", { class: "page" }, html("h1", {}, "This can't be shown"), message, back));
}

const runId = new URLSearchParams(location.search).get("run");
const [path, page] = runId ? [`api/runs/${encodeURIComponent(runId)}`, replayPage] : ["api/runs", runsPage];
get(path).then(
  (data) => page(document.body, data),
  (error) => errorPage(document.body, error),
);
