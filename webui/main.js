import { get } from "./api.js";
import { html } from "./dom.js";
import { replayPage } from "./replay.js";
import { runsPage } from "./runs.js";
import { masthead, prose } from "./words.js";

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
