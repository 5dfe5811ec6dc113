// The page on which a run plays.

import { isExport } from "./api.js";
import { controls } from "./controls.js";
import { html } from "./dom.js";
import { papersInPlay } from "./inplay.js";
import { approvalPanel, followRun } from "./live.js";
import { goToLinkedMoment } from "./moment.js";
import { Player } from "./player.js";
import { stage } from "./stage.js";
import { transcript } from "./transcript.js";
import { masthead, prose, time } from "./words.js";

export function replayPage(root, replay) {
  const { run } = replay;
  const player = new Player(replay);
  const isLinked = goToLinkedMoment(player);
  document.title = `${run.title} · Viva`;
  root.append(
    html(
      "div",
      { class: "replay" },
      masthead(html("h1", {}, run.title), time(run.started_at)),
      run.notice && html("aside", { class: "notice", "aria-label": "Notice" }, prose(run.notice)),
      !isExport && approval(player),
      html("main", {}, stage(player), html("div", { class: "wings" }, papersInPlay(player), transcript(player))),
      controls(player),
    ),
  );
  addEventListener("hashchange", () => goToLinkedMoment(player));
  if (isLinked || matchMedia("(prefers-reduced-motion: reduce)").matches) player.hold(player.position);
  else player.toggle();
  followRun(run, (fresh) => player.renew(fresh));
}

function approval(player) {
  const slot = html("div", { class: "approval-slot" });
  player.track(
    () => player.replay.run.state,
    () => slot.replaceChildren(approvalPanel(player.replay.run) ?? ""),
  );
  return slot;
}
