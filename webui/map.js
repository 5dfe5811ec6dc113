// A picture of which papers and gaps feed which ideas. Gaps hang under their paper, so no line crosses a box.

import { html, svg } from "./dom.js";
import { address, empty, show } from "./rows.js";
import { spaced } from "./words.js";

const [LINE, PADDING, SPACE, INDENT, LETTER] = [17, 9, 10, 16, 7.2];
const LEDE = "Papers and their gaps stand on the left, and ideas on the right. A heavy line leads from the gap that an idea started from.";

export function mapPage(root, { ideas }) {
  const frame = html("div");
  const advice = "There is nothing to draw yet. `viva ideate` drafts ideas from the gaps in your digested papers.";
  show(root, "Map", "wide", html("h1", {}, "What feeds each idea"), ideas.length ? [html("p", { class: "lede" }, LEDE), frame] : empty(advice));
  if (!ideas.length) return;
  let drawnAt;
  const draw = () => {
    if (frame.clientWidth !== drawnAt) frame.replaceChildren(picture(graph(ideas), (drawnAt = frame.clientWidth)));
  };
  draw();
  addEventListener("resize", draw);
}

function graph(ideas) {
  const papers = new Map();
  const paperNode = ({ id, title = null }) => {
    const href = address(title === null ? { page: "library", q: id } : { paper: id });
    const label = title === null ? "Not in the library" : "Paper";
    if (!papers.has(id)) papers.set(id, { kind: "paper", label, text: title || id, href, gaps: new Map(), feeds: [] });
    return papers.get(id);
  };
  const edges = [];
  const targets = ideas.map(({ slug, title, status, papers: cited, gap }, place) => {
    const kind = status === "rejected" ? "idea is-rejected" : "idea";
    const to = { kind, label: `Idea · ${spaced(status)}`, text: title, href: address({ idea: slug }) };
    for (const from of cited.map(paperNode)) {
      from.feeds.push(place);
      edges.push({ from, to });
    }
    if (gap) {
      const { gaps, href } = paperNode({ id: gap.paper });
      if (!gaps.has(gap.ref)) gaps.set(gap.ref, { kind: `gap is-${gap.kind}`, label: `Gap · ${spaced(gap.kind)}`, text: gap.text, href, isGap: true });
      edges.push({ from: gaps.get(gap.ref), to });
    }
    return to;
  });
  // A paper stands level with the ideas that it feeds, which spares most crossings.
  const level = ({ feeds }) => feeds.reduce((sum, place) => sum + place, 0) / (feeds.length || 1);
  const sources = [...papers.values()].sort((a, b) => level(a) - level(b)).flatMap((paper) => [paper, ...paper.gaps.values()]);
  return { sources, targets, edges };
}

function picture({ sources, targets, edges }, width) {
  const boxWidth = width * (width < 600 ? 0.43 : 0.36);
  const columns = [sources, targets];
  columns.forEach((nodes, side) => nodes.forEach((node) => measure(node, side ? width - boxWidth - 2 : 2, boxWidth)));
  const needed = (nodes) => nodes.reduce((sum, node) => sum + node.height + SPACE, 0);
  const height = Math.max(...columns.map(needed));
  for (const nodes of columns) {
    const space = SPACE + (height - needed(nodes)) / nodes.length;
    nodes.reduce((y, node) => (node.y = y) + node.height + space, space / 2);
  }
  const paths = edges.map(curve);
  const light = (node) => paths.forEach((path, at) => path.classList.toggle("lit", [edges[at].from, edges[at].to].includes(node)));
  const attributes = { class: "map", viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "Papers, gaps and ideas" };
  return svg("svg", attributes, paths, columns.flat().map((node) => box(node, light)));
}

function measure(node, x, width) {
  const indent = node.isGap ? INDENT : 0;
  Object.assign(node, { x: x + indent, width: width - indent });
  const letters = Math.max(Math.floor((node.width - 2 * PADDING) / LETTER), 4);
  const lines = node.text.replace(/\s+/g, " ").match(new RegExp(`\\S.{0,${letters - 1}}(?= |$)|\\S{${letters}}`, "gu")) ?? [];
  const most = letters < 30 ? 5 : 3;
  node.lines = lines.length > most ? [...lines.slice(0, most - 1), `${lines[most - 1]}…`] : lines;
  node.height = (node.lines.length + 1) * LINE + 2 * PADDING;
}

function curve({ from, to }) {
  const [start, end] = [from, to].map((node) => node.y + node.height / 2);
  const middle = (from.x + from.width + to.x) / 2;
  const d = `M${from.x + from.width} ${start}C${middle} ${start} ${middle} ${end} ${to.x} ${end}`;
  return svg("path", { d, class: from.isGap ? "origin" : "" });
}

function box(node, light) {
  const { x, y, width, height } = node;
  const text = (words, at) => svg("text", { x: x + PADDING, y: y + PADDING + 13 + at * LINE }, words);
  const link = svg(
    "a",
    { href: node.href, class: `node-${node.kind}`, "aria-label": `${node.label}: ${node.text}` },
    svg("title", {}, node.text),
    svg("rect", { x, y, width, height, rx: 9 }),
    [node.label, ...node.lines].map(text),
  );
  for (const name of ["pointerenter", "focus"]) link.addEventListener(name, () => light(node));
  for (const name of ["pointerleave", "blur"]) link.addEventListener(name, () => light(null));
  return link;
}
