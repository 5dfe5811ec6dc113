// A replay as a row of beats. Each holds all that the stage shows then, so that a jump costs no more than a step.

/** A beat is one short line of an agent's turn, or the whole of a turn of code. */
export function beatsOf(scenes) {
  return scenes.flatMap((scene) => {
    let setting = { papers: [], found: [], heard: [], exhibit: null };
    return scene.turns.flatMap((turn) => {
      setting = after(turn, setting);
      return partsOf(turn).map((words, part, { length }) => {
        const id = `${turn.kind}/${turn.key}/${part + 1}`;
        return { id, scene, turn, part, parts: length, ...words, ...setting };
      });
    });
  });
}

function partsOf({ agent, lines }) {
  if (agent === null || !lines.length) return [{ lines, line: lines.length }];
  return lines.flatMap(({ short }, line) => short.map((text) => ({ lines: [{ text, details: [] }], line })));
}

/** `exhibit` is the last turn that brought something to show. */
function after(turn, { papers, found, heard, exhibit }) {
  return {
    papers: joined(papers, turn.papers),
    found: joined(found, turn.found),
    heard: heard.includes(turn.agent) ? heard : [...heard, turn.agent],
    exhibit: turn.marks.length || turn.found.length || turn.papers.length ? turn : exhibit,
  };
}

/** A paper that is named again takes its new role, but keeps its cited claims if it brings none. */
function joined(papers, more) {
  if (!more.length) return papers;
  const byId = new Map(papers.map((paper) => [paper.id, paper]));
  for (const paper of more) if (paper.claims?.length || !byId.get(paper.id)?.claims?.length) byId.set(paper.id, paper);
  return [...byId.values()];
}

/** Why the timeline marks a beat, if it does. */
export function landmark({ scene, turn, part }) {
  if (part > 0) return null;
  if (turn.verdict) return "verdict";
  if (turn.kind === "audit") return "refusal";
  return turn === scene.turns[0] ? "scene" : null;
}

export function sceneName({ thread, turns }) {
  return thread ?? { start: "Opening", end: "Outcome" }[turns[0].kind] ?? "Whole run";
}
