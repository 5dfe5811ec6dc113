// The characters, each drawn from the waist up in a box of 120 by 130. Their colours are in cast.css.

import { svg } from "./dom.js";

const shape = (kind, d) => svg("path", { class: kind, d });
const disc = (kind, cx, cy, r) => svg("circle", { class: kind, cx, cy, r });
const box = (kind, x, y, width, height, rx) => svg("rect", { class: kind, x, y, width, height, rx });

const group = (kind, ...parts) => svg("g", { class: kind }, parts);

// Brows and mouth for each mood. A character's temper decides which of them it shows, in moods.js.
const FACES = {
  calm: ["M45 51h9M66 51h9", "M55 71q5 3 10 0"],
  curious: ["M45 51h9M66 48q5-4 10 0", "M57 72a3 2.5 0 1 0 6 0a3 2.5 0 1 0-6 0"],
  pleased: ["M45 50q4-4 9-1M66 49q5-3 9 1", "M52 69q8 9 16 0"],
  doubtful: ["M45 50l9 2M66 49l9-3", "M55 73l10-2"],
  stern: ["M45 48l10 4M65 52l10-4", "M54 73q6-2 12 0"],
  worried: ["M45 52l9-4M66 48l9 4", "M54 73q3-3 6 0t6 0"],
  sad: ["M45 53l9-4M66 49l9 4", "M54 75q6-6 12 0"],
};
const SCREENS = { stern: "M38 60l12 8-12 8M82 60l-12 8 12 8", pleased: "M48 68l8 8 16-16" };

function person(mood, { behind = [], clothes = [], beard = [], worn = [], front = [] }) {
  const [brows, mouth] = FACES[mood];
  return [
    ...behind,
    shape("coat", "M20 130c0-27 14-42 40-42s40 15 40 42z"),
    shape("skin", "M52 76h16v13l-8 9-8-9z"),
    ...clothes,
    disc("skin", 34, 59, 5),
    disc("skin", 86, 59, 5),
    box("skin", 35, 28, 50, 56, 24),
    ...beard,
    group(
      "face",
      disc("blush", 45, 67, 4),
      disc("blush", 75, 67, 4),
      group("eyes", disc("dark", 50, 59, 2.7), disc("dark", 70, 59, 2.7)),
      shape("pen brows", brows),
      shape("pen listening", mouth),
      shape("dark talking", "M54 69h12a6 7 0 0 1-12 0z"),
      worn,
    ),
    ...front,
  ];
}

const leadResearcher = (mood) =>
  person(mood, {
    behind: [disc("hair", 60, 17, 12), disc("hair", 60, 50, 30)],
    clothes: [shape("paper", "M51 88l9 10-8 8-9-15zM69 88l-9 10 8 8 9-15z")],
    front: [
      shape("hair", "M33 55c-2-22 12-31 27-31s29 9 27 31q-3-14-17-19-12 8-28 9-6 3-9 10z"),
      shape("pencil", "M45 9l31 13"),
      disc("gold bulb", 104, 80, 11),
      box("paper", 99, 89, 10, 8, 2),
      shape("rays", "M104 63v-5M115 67l3-4M93 67l-3-4"),
      shape("sleeve", "M90 123l13-16"),
      disc("skin", 104, 102, 7),
    ],
  });

const noveltyChecker = (mood) =>
  person(mood, {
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
      group(
        "haul",
        shape("paper sheet", "M2 92l26-8 10 36-26 8z"),
        box("paper sheet", 14, 88, 28, 38, 1),
        shape("print", "M19 96h18M19 103h18M19 110h11"),
        disc("skin", 40, 120, 7),
      ),
    ],
  });

const reviewer = (mood) =>
  person(mood, {
    behind: [disc("hair", 35, 47, 9), disc("hair", 85, 47, 9)],
    clothes: [shape("paper", "M47 89h26l-13 32z"), shape("red", "M60 99l-11-5v12zM60 99l11-5v12z")],
    beard: [shape("hair", "M36 64q8 5 15 2 9-4 18 0 7 3 15-2c0 18-10 27-24 27S36 82 36 64z")],
    worn: [disc("pen", 50, 59, 7), disc("pen", 70, 59, 7), shape("pen", "M57 58h6")],
    front: [
      shape("paper", "M5 92l28-5 7 38-28 5z"),
      shape("marks", "M13 99l15-3M15 106l9-2M16 114l3 3 8-9"),
      disc("skin", 38, 116, 7),
    ],
  });

const ideaValidator = (mood) =>
  person(mood, {
    behind: [shape("hair", "M28 84V52c0-19 13-30 32-30s32 11 32 30v32q-32 8-64 0z")],
    clothes: [shape("gold", "M48 89l12 19 12-19 4 2-16 24-16-24z"), disc("gold", 60, 117, 6)],
    front: [
      shape("hair", "M33 50c0-17 11-26 27-26s27 9 27 26q-27-16-54 0z"),
      shape("pencil", "M72 33l9 7"),
      group(
        "stamper",
        disc("wood", 104, 88, 7),
        box("wood", 101, 90, 6, 24, 2),
        box("wood", 91, 112, 26, 11, 3),
        box("red", 93, 123, 22, 5, 1),
        disc("skin", 101, 103, 7),
      ),
    ],
  });

const digester = (mood) =>
  person(mood, {
    behind: [[38, 42], [46, 29], [60, 24], [74, 29], [82, 42]].map(([x, y]) => disc("hair", x, y, 13)),
    front: [
      ...[[44, 36], [60, 32], [76, 36]].map(([x, y]) => disc("hair", x, y, 10)),
      shape("paper", "M60 105q-14-8-30-5v27q16-2 30 3 14-5 30-3v-27q-16-3-30 5z"),
      shape("print", "M60 105v24M37 108l16 2M37 115l16 2M67 110l16-2M67 117l16-2"),
      disc("skin", 29, 117, 6),
      disc("skin", 91, 117, 6),
    ],
  });

const factChecker = (mood) =>
  person(mood, {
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

const guest = (mood) =>
  person(mood, {
    clothes: [box("paper", 70, 106, 16, 11, 2)],
    front: [shape("hair", "M33 55c-2-21 10-31 27-31s29 10 27 31q-6-7-8-15-22 1-35 4z")],
  });

const code = (mood) => [
  shape("shade", "M50 108h20l4 14h12v8H34v-8h12z"),
  box("coat", 16, 40, 88, 70, 14),
  box("dark", 24, 48, 72, 48, 8),
  shape("glow", SCREENS[mood] ?? "M46 61l-9 8 9 8M74 61l9 8-9 8"),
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

// The novelty-checker is next to the wings, and the lead-researcher is face to face with the reviewer.
const EXAMINATION = ["novelty-checker", "lead-researcher", "reviewer", "idea-validator"];

export function seated(agents) {
  const others = agents.filter((agent) => !EXAMINATION.includes(agent));
  return [...EXAMINATION.filter((agent) => agents.includes(agent)), ...others, null];
}

export const COMPANY = seated(EXAMINATION);

/** The class that gives a speaker's colours. `null` stands for code. */
export function look(agent) {
  return `as-${DRAWINGS.has(agent) ? (agent ?? "code") : "guest"}`;
}

export function character(agent, mood = "calm") {
  const draw = DRAWINGS.get(agent) ?? guest;
  const attributes = { class: `character ${look(agent)}`, "data-mood": mood, viewBox: "0 0 120 130" };
  return svg("svg", { ...attributes, "aria-hidden": "true" }, draw(mood));
}
