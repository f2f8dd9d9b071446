// Shows the drawing and reports clicks. The user's folds and keyboard focus outlive a redraw.
const memory = new WeakMap();

export default function ({ data, parentElement, setTriggerValue }) {
  const host = parentElement.querySelector(".host");
  const seen = memory.get(host) ?? { folds: new Map() };
  memory.set(host, seen);
  const nameOf = (element) => data.nodes[element.dataset.node ?? element.dataset.fold];

  host.onchange = ({ target }) => seen.folds.set(nameOf(target), target.checked);
  host.onclick = ({ target }) => {
    const card = target.closest("button[data-node]");
    if (card) setTriggerValue("clicked", nameOf(card));
  };
  if (seen.html === data.html) return;

  if (seen.selected !== data.path.at(-1)) data.path.forEach((name) => seen.folds.delete(name));
  const focused = host.querySelector("button:focus")?.dataset.node;
  const scrolled = host.querySelector(".hci-tree")?.scrollLeft ?? 0;
  host.innerHTML = data.html;
  for (const fold of host.querySelectorAll("[data-fold]")) {
    fold.checked = seen.folds.get(nameOf(fold)) ?? fold.checked;
  }
  const tree = host.querySelector(".hci-tree");
  const edge = host.querySelector("[aria-current]")?.getBoundingClientRect().right ?? 0;
  tree.scrollLeft = Math.max(scrolled, edge - tree.getBoundingClientRect().right + 3);
  host.querySelector(`button[data-node="${focused}"]`)?.focus({ preventScroll: true });
  Object.assign(seen, { html: data.html, selected: data.path.at(-1) });
}
