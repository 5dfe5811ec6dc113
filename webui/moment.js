// A link to one moment. It names a beat and not a position, which would move as a live run grows.

import { html } from "./dom.js";

/** Go to the moment that the address names. Return whether it names one. */
export function goToLinkedMoment(player) {
  const linked = new URLSearchParams(location.hash.slice(1));
  if (!linked.has("at")) return false;
  player.follow(linked.get("only"), linked.get("at"));
  player.hold(player.position);
  return true;
}

export function momentLink(player) {
  const link = html("a", { class: "tool", title: "Copy a link to this moment" });
  player.watch(() => {
    const moment = new URLSearchParams({ at: player.beat.id, ...(player.only !== null && { only: player.only }) });
    link.href = `#${String(moment).replaceAll("%2F", "/")}`;
    link.textContent = "Link";
  });
  link.addEventListener("click", () => {
    const say = (text) => () => setTimeout(() => (link.textContent = text), 100); // after the jump has reset the text
    navigator.clipboard?.writeText(link.href).then(say("Copied"), say("In the address"));
  });
  return link;
}
