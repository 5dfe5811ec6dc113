// The scene's title, the board, the one speech bubble, and the cast below it.

import { sceneName } from "./beats.js";
import { board } from "./board.js";
import { bubble } from "./bubble.js";
import { button, html } from "./dom.js";
import { seats } from "./seats.js";

export function stage(player) {
  const title = html("h2");
  player.track(
    () => player.beat.scene,
    (scene) => (title.textContent = scene.subject ?? sceneName(scene)),
  );
  const element = html("section", { class: "stage", "aria-label": "Stage" });
  const speech = bubble(player, (isTyping) => element.classList.toggle("typing", isTyping));
  element.append(
    html("div", { class: "playbill" }, sceneList(player), followButton(player)),
    title,
    html("div", { class: "air" }, board(player), speech),
    seats(player),
  );
  return element;
}

function sceneList(player) {
  const list = html("nav", { class: "scenes", "aria-label": "Scenes" });
  let buttons;
  player.track(
    () => player.replay,
    ({ scenes }) => {
      buttons = new Map(scenes.map((scene) => [scene, sceneButton(player, scene)]));
      list.replaceChildren(...buttons.values());
    },
  );
  player.track(
    () => buttons.get(player.beat.scene),
    (current) => {
      list.querySelector("[aria-current]")?.removeAttribute("aria-current");
      current.setAttribute("aria-current", "true");
      requestAnimationFrame(() => {
        list.scrollLeft = current.offsetLeft - (list.clientWidth - current.offsetWidth) / 2;
      });
    },
  );
  return list;
}

function sceneButton(player, scene) {
  const go = () => {
    if (player.only !== null) player.follow(scene.thread);
    player.seek(player.beats.findIndex((beat) => beat.scene === scene));
  };
  return button({ title: scene.subject ?? "" }, go, sceneName(scene));
}

export function toggleFollowing(player) {
  player.follow(player.only === null ? player.beat.scene.thread : null);
}

function followButton(player) {
  const element = button({ class: "follow" }, () => toggleFollowing(player), "Follow alone");
  player.watch(() => {
    element.disabled = player.beat.scene.thread === null;
    element.setAttribute("aria-pressed", player.only !== null);
  });
  return element;
}
