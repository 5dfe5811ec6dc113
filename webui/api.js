// Asking the server. An exported replay has none, and carries its answers in the page, by path.

const carried = JSON.parse(document.getElementById("carried")?.textContent ?? "null");

export const isExport = carried !== null;

export async function get(path) {
  if (!isExport) return ask(path);
  if (Object.hasOwn(carried, path)) return carried[path];
  throw new Error("This is not part of the exported replay.");
}

export function post(path, body) {
  return ask(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}

async function ask(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server doesn't answer. Start it again with `viva serve`.");
  });
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ? `${error.message} ${error.hint}` : `The server answered with status ${response.status}.`);
}
