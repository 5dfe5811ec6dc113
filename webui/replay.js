// The page on which a run plays.

import { controls, listenToKeys } from "./controls.js";
import { html } from "./dom.js";
import { Player } from "./player.js";
import { stage } from "./stage.js";
import { transcript } from "./transcript.js";
import { masthead, prose, time } from "./words.js";

export function replayPage(root, { run, agents, scenes }) {
  const player = new Player(scenes);
  document.title = `${run.title} · Viva`;
  root.append(
    html(
      "div",
      { class: "replay" },
      masthead(html("h1", {}, run.title), time(run.started_at), html("a", { href: "./" }, "All runs")),
      run.notice && html("aside", { class: "notice", "aria-label": "Notice" }, prose(run.notice)),
      html("main", {}, stage(player, agents, scenes), transcript(player)),
      controls(player),
    ),
  );
  listenToKeys(player);
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) player.toggle();
}
