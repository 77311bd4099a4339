// Puts rows in place. Those that have moved slide there, and changed scores flash.

const calm = matchMedia("(prefers-reduced-motion: reduce)");
const SLIDE = { duration: 550, easing: "cubic-bezier(.2, .8, .2, 1)" };

const scoreOf = (row) => row.querySelector(".score").textContent;

/** Shows `changed`, and drops the rows whose ids are in `removed`; without `removed`, all the others. */
export function showRows(body, changed, removed) {
  const focused = document.activeElement;
  const before = new Map([...body.rows].map((row) => [row.id, { row, box: row.getBoundingClientRect() }]));
  const rows = new Map(removed ? [...body.rows].map((row) => [row.id, row]) : []);
  const scored = new Set();
  for (const id of removed ?? []) rows.delete(id);
  for (const fresh of changed) {
    const old = before.get(fresh.id)?.row;
    if (!old || scoreOf(old) !== scoreOf(fresh)) scored.add(fresh.id);
    if (old && !old.isEqualNode(fresh)) Idiomorph.morph(old, fresh);
    rows.set(fresh.id, old ?? fresh);
  }
  for (const [id, { row }] of before) if (!rows.has(id)) row.remove();
  [...rows.values()]
    .sort((a, b) => a.dataset.position - b.dataset.position)
    .forEach((row, index) => body.rows[index] === row || body.insertBefore(row, body.rows[index] ?? null));
  if (focused !== document.activeElement) focused?.focus({ preventScroll: true });
  if (!calm.matches) animate([...body.rows], before, scored);
}

function animate(rows, before, scored) {
  // A row that is still sliding starts its next slide from where it is now.
  for (const row of rows) for (const animation of row.getAnimations()) if (animation.id === "slide") animation.cancel();
  const boxes = rows.map((row) => row.getBoundingClientRect());
  rows.forEach((row, index) => {
    const from = before.get(row.id)?.box, to = boxes[index], slide = { ...SLIDE, id: "slide" };
    if (!from || Math.abs(from.width - to.width) > 1) {
      row.animate({ opacity: [0, 1], scale: [0.96, 1] }, SLIDE);
    } else if (Math.abs(from.top - to.top) + Math.abs(from.left - to.left) > 1) {
      const layer = scored.has(row.id) ? 2 : 1;
      row.animate({ translate: [`${from.left - to.left}px ${from.top - to.top}px`, "0 0"], zIndex: [layer, layer] }, slide);
    }
    if (scored.has(row.id)) {
      const glow = "inset 0 0 0 100vmax";
      row.animate({ boxShadow: [`${glow} #2fc98044`, `${glow} #2fc98000`] }, { duration: 1600, id: "flash" });
    }
  });
}
