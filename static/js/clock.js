// Times in the viewer's zone, and countdowns.

const local = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const UNITS = [["d", 86400, Infinity], ["h", 3600, 24], ["m", 60, 60], ["s", 1, 60]];

export function localise(root) {
  for (const time of root.querySelectorAll("time")) time.textContent = local.format(new Date(time.dateTime));
  countDown(root);
}

export function countDown(root) {
  for (const element of root.querySelectorAll("[data-until]")) {
    const left = Math.ceil((new Date(element.dataset.until) - Date.now()) / 1000);
    const parts = UNITS.filter(([, size]) => left >= size).slice(0, 2);
    const text = parts.map(([unit, size, cycle]) => `${Math.floor(left / size) % cycle}${unit}`).join(" ");
    element.textContent = (element.dataset.prefix ?? "") + (text ? `in ${text}` : "now");
    element.toggleAttribute("data-due", !text);
  }
}
