// How each character takes a beat. A mood follows from a verdict, a mark or an audit in the log, and nothing else.

import { badge } from "./words.js";

const MARKS = new Map([["holds", "good"], ["fixable", "mixed"], ["fails", "bad"], ["fatal", "bad"]]);
const TEMPERS = new Map([
  ["lead-researcher", { good: "pleased", mixed: "worried", bad: "sad", speaking: "pleased" }],
  ["novelty-checker", { good: "pleased", mixed: "curious", bad: "stern", speaking: "curious" }],
  ["reviewer", { good: "pleased", mixed: "doubtful", bad: "stern", speaking: "doubtful" }],
  ["idea-validator", { good: "pleased", mixed: "doubtful", bad: "stern", speaking: "calm" }],
  [null, { good: "pleased", bad: "stern" }],
]);
const EVEN_TEMPER = { good: "pleased", mixed: "doubtful", bad: "worried", speaking: "curious" };

/** `good`, `mixed`, `bad` or `plain`, for a verdict or a mark. */
export function tone(word) {
  return MARKS.get(word) ?? ["good", "mixed", "bad"].find((name) => badge(word).classList.contains(name)) ?? "plain";
}

export function mood(agent, { turn, line, heard }) {
  const temper = TEMPERS.get(agent) ?? EVEN_TEMPER;
  if (turn.audited !== null) {
    if (agent !== null && agent !== turn.audited) return "calm";
    if (turn.lines.every(({ label }) => label === "Repaired")) return "pleased";
    return agent === null ? "stern" : "worried";
  }
  if (turn.verdict) return (heard.includes(agent) && temper[tone(turn.verdict)]) || "calm";
  const latest = Math.max(...turn.marks.map((mark) => mark.line).filter((made) => made <= line));
  const tones = turn.marks.filter((mark) => mark.line === latest).map((mark) => tone(mark.result));
  const worst = ["bad", "mixed", "good"].find((name) => tones.includes(name));
  if (agent === turn.agent) return temper[worst ?? "speaking"] ?? "calm";
  return (agent === "lead-researcher" && temper[worst]) || "calm";
}
