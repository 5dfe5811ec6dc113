import { get } from "./api.js";
import { html } from "./dom.js";
import { homePage } from "./home.js";
import { ideaPage } from "./idea.js";
import { libraryPage } from "./library.js";
import { mapPage } from "./map.js";
import { paperPage } from "./paper.js";
import { replayPage } from "./replay.js";
import { address, show } from "./rows.js";
import { runsPage } from "./runs.js";
import { prose } from "./words.js";

/** The page that an address names, and the paths of what it needs. */
function route({ run, paper, idea, page, q = "", n = 1 }) {
  if (run) return [replayPage, `api/runs/${encodeURIComponent(run)}`];
  if (paper) return [paperPage, address({ id: paper }, "api/library/paper")];
  if (idea) return [ideaPage, address({ slug: idea }, "api/idea")];
  if (page === "runs") return [runsPage, "api/runs"];
  if (page === "library") return [libraryPage, address({ q, n }, "api/library")];
  if (page === "map") return [mapPage, "api/map"];
  return [homePage, "api/runs", "api/ideas"];
}

function errorPage(root, error) {
  const title = "This can't be shown";
  const back = html("a", { href: "?page=runs" }, "All runs");
  show(root, title, "", html("h1", {}, title), html("p", { role: "alert" }, prose(error.message)), back);
}

const [page, ...paths] = route(Object.fromEntries(new URLSearchParams(location.search)));
Promise.all(paths.map((path) => get(path))).then(
  (answers) => page(document.body, ...answers),
  (error) => errorPage(document.body, error),
);
