// Elements are built here and never parsed from a string, so text from a log can't become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(attributes, onClick, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/** Build a document that the server rendered. `special` makes the elements that are Viva's own, by tag. */
export function tree(nodes, special = {}, inMaths = false) {
  return nodes.map((node) => {
    if (typeof node === "string") return node;
    const { tag, attributes, children } = node;
    if (Object.hasOwn(special, tag)) return special[tag](attributes);
    if (!inMaths && tag !== "math") return html(tag, attributes, tree(children, special));
    return fill(document.createElementNS("http://www.w3.org/1998/Math/MathML", tag), attributes, tree(children, {}, true));
  });
}
