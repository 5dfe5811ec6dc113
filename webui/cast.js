// The characters, each drawn from the waist up in a box of 120 by 130. Their colours are in cast.css.

import { svg } from "./dom.js";

const shape = (kind, d) => svg("path", { class: kind, d });
const disc = (kind, cx, cy, r) => svg("circle", { class: kind, cx, cy, r });
const box = (kind, x, y, width, height, rx) => svg("rect", { class: kind, x, y, width, height, rx });

function person({ behind = [], clothes = [], front = [] }) {
  return [
    ...behind,
    shape("coat", "M20 130c0-27 14-42 40-42s40 15 40 42z"),
    shape("skin", "M52 76h16v13l-8 9-8-9z"),
    ...clothes,
    disc("skin", 34, 59, 5),
    disc("skin", 86, 59, 5),
    box("skin", 35, 28, 50, 56, 24),
    disc("blush", 44, 67, 4),
    disc("blush", 76, 67, 4),
    disc("dark", 50, 58, 2.7),
    disc("dark", 70, 58, 2.7),
    shape("pen listening", "M55 70q5 4 10 0"),
    shape("dark talking", "M54 69h12a6 7 0 0 1-12 0z"),
    ...front,
  ];
}

const leadResearcher = () =>
  person({
    behind: [disc("hair", 60, 17, 12), disc("hair", 60, 50, 30)],
    clothes: [shape("paper", "M51 88l9 10-8 8-9-15zM69 88l-9 10 8 8 9-15z")],
    front: [
      shape("hair", "M33 55c-2-22 12-31 27-31s29 9 27 31c-9-3-17-9-21-17-7 9-20 14-33 17z"),
      shape("pencil", "M45 9l31 13"),
      disc("gold", 104, 80, 11),
      box("paper", 99, 89, 10, 8, 2),
      shape("rays", "M104 63v-5M115 67l3-4M93 67l-3-4"),
      shape("sleeve", "M90 123l13-16"),
      disc("skin", 104, 102, 7),
    ],
  });

const noveltyChecker = () =>
  person({
    behind: [box("hair", 31, 36, 58, 34, 14)],
    clothes: [shape("gold", "M44 87q16 9 32 0l2 9q-6 4-10 4l3 21H60V101q-10 0-18-5z")],
    front: [
      shape("coat", "M33 43c0-16 11-24 27-24s27 8 27 24z"),
      shape("shade", "M25 45q35-15 70 0-2 4-6 4-29-8-58 0-4 0-6-4z"),
      disc("gold", 60, 18, 3.5),
      disc("lens", 72, 59, 12),
      disc("dark", 71, 59, 4.2),
      shape("handle", "M81 69l15 22"),
      shape("sleeve", "M92 123l6-22"),
      disc("skin", 97, 94, 7),
    ],
  });

const reviewer = () =>
  person({
    behind: [disc("hair", 35, 47, 9), disc("hair", 85, 47, 9)],
    clothes: [shape("paper", "M47 89h26l-13 32z"), shape("red", "M60 99l-11-5v12zM60 99l11-5v12z")],
    front: [
      shape("hair", "M36 64q8 5 15 2 9-4 18 0 7 3 15-2c0 18-10 27-24 27S36 82 36 64zM53 70q0 8 7 8t7-8z"),
      disc("pen", 49, 57, 7.5),
      disc("pen", 71, 57, 7.5),
      shape("pen", "M56.5 56h7"),
      shape("brow", "M43 45h11M66 44l11-3"),
      shape("paper", "M5 92l28-5 7 38-28 5z"),
      shape("marks", "M13 99l15-3M15 106l9-2M16 114l3 3 8-9"),
      disc("skin", 38, 116, 7),
    ],
  });

const ideaValidator = () =>
  person({
    behind: [shape("hair", "M28 84V52c0-19 13-30 32-30s32 11 32 30v32q-32 8-64 0z")],
    clothes: [shape("gold", "M48 89l12 19 12-19 4 2-16 24-16-24z"), disc("gold", 60, 117, 6)],
    front: [
      shape("hair", "M33 50c0-17 11-26 27-26s27 9 27 26q-27-7-54 0z"),
      shape("pencil", "M72 33l9 7"),
      disc("wood", 104, 88, 7),
      box("wood", 101, 90, 6, 24, 2),
      box("wood", 91, 112, 26, 11, 3),
      box("red", 93, 123, 22, 5, 1),
      disc("skin", 101, 103, 7),
    ],
  });

const digester = () =>
  person({
    behind: [[38, 42], [46, 29], [60, 24], [74, 29], [82, 42]].map(([x, y]) => disc("hair", x, y, 13)),
    front: [
      ...[[44, 36], [60, 32], [76, 36]].map(([x, y]) => disc("hair", x, y, 10)),
      shape("paper", "M60 105q-14-8-30-5v27q16-2 30 3 14-5 30-3v-27q-16-3-30 5z"),
      shape("print", "M60 105v24M37 108l16 2M37 115l16 2M67 110l16-2M67 117l16-2"),
      disc("skin", 29, 117, 6),
      disc("skin", 91, 117, 6),
    ],
  });

const factChecker = () =>
  person({
    clothes: [shape("shade", "M46 86h28v11q-14 7-28 0z")],
    front: [
      shape("hair", "M33 55c-4-20 5-33 22-33l20-4-2 7c12 3 17 14 14 30l-7-14q-22 5-39 0z"),
      box("pen", 41, 52, 16, 12, 3),
      box("pen", 63, 52, 16, 12, 3),
      shape("pen", "M57 57h6"),
      box("wood", 81, 87, 34, 43, 4),
      box("paper", 85, 93, 26, 33, 2),
      box("gold", 91, 84, 14, 7, 2),
      shape("marks", "M89 102l3 3 5-6M89 115l3 3 5-6M101 103h6M101 116h6"),
      disc("skin", 80, 114, 6),
    ],
  });

const guest = () =>
  person({
    clothes: [box("paper", 70, 106, 16, 11, 2)],
    front: [shape("hair", "M33 55c-2-21 10-31 27-31s29 10 27 31q-6-7-8-15-22 1-35 4z")],
  });

const code = () => [
  shape("shade", "M50 108h20l4 14h12v8H34v-8h12z"),
  box("coat", 16, 40, 88, 70, 14),
  box("dark", 24, 48, 72, 48, 8),
  shape("glow", "M46 61l-9 8 9 8M74 61l9 8-9 8"),
  shape("glow listening", "M54 85h12"),
  box("glow talking", 54, 80, 12, 8, 3),
  disc("gold", 88, 103, 2.5),
];

const DRAWINGS = new Map([
  ["lead-researcher", leadResearcher],
  ["novelty-checker", noveltyChecker],
  ["reviewer", reviewer],
  ["idea-validator", ideaValidator],
  ["digester", digester],
  ["fact-checker", factChecker],
  [null, code],
]);

/** Code sits in the middle, between those who propose and those who examine. */
export function seated(agents) {
  const middle = Math.ceil(agents.length / 2);
  return [...agents.slice(0, middle), null, ...agents.slice(middle)];
}

export const COMPANY = seated(["lead-researcher", "novelty-checker", "reviewer", "idea-validator"]);

/** The class that gives a speaker's colours. `null` stands for code. */
export function look(agent) {
  return `as-${DRAWINGS.has(agent) ? (agent ?? "code") : "guest"}`;
}

export function character(agent) {
  const draw = DRAWINGS.get(agent) ?? guest;
  return svg("svg", { class: `character ${look(agent)}`, viewBox: "0 0 120 130", "aria-hidden": "true" }, draw());
}
