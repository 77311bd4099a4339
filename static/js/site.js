// Everything here is a convenience: the pages read and navigate without it.

import { countDown, localise } from "./clock.js";
import "./live.js";

const RETRY = 5_000;

localise(document);
addEventListener("htmx:load", () => localise(document));
setInterval(() => countDown(document), 1000);

// Nobody is there to reload a venue's screen. It asks first, because the browser's own error page would never retry.
setInterval(async () => {
  if (document.querySelector("[data-retry]:not(#results *, #output *)") && (await fetch(location.href).catch(() => null))?.ok) location.reload();
}, RETRY);

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) if (!menu.contains(except)) menu.open = false;
}

addEventListener("focusin", ({ target }) => closeMenus(target));
addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape") {
    target.closest(".menu")?.querySelector("summary").focus();
    closeMenus(null);
  }
});

addEventListener("click", async ({ target }) => {
  closeMenus(target);
  if (target.matches("[data-fullscreen]")) document.documentElement.requestFullscreen();
  if (target.matches("[data-copy]")) {
    const field = target.parentElement.querySelector("textarea");
    field.select();
    // Browsers offer no clipboard over plain HTTP, where the text is left selected.
    await navigator.clipboard.writeText(field.value);
    target.textContent = "Copied";
    setTimeout(() => (target.textContent = "Copy"), 2000);
  }
});

if (parent !== window) {
  const main = document.querySelector("main");
  const report = () => parent.postMessage({ leaderboardHeight: Math.ceil(main.getBoundingClientRect().height) }, "*");
  new ResizeObserver(report).observe(main);
  addEventListener("message", ({ data }) => data === "leaderboardHeight" && report());
}
