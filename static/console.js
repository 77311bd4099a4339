"use strict";

// Parts marked data-live ask for themselves every few seconds.
const lastSeen = new WeakMap();

document.addEventListener("htmx:beforeRequest", (event) => {
  if (document.hidden && event.target.matches("[data-live]")) event.preventDefault();
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (new URL(detail.xhr.responseURL).pathname !== detail.pathInfo.requestPath.split("?")[0]) {
    // The session has ended, and the answer is the sign-in page.
    detail.shouldSwap = false;
    location.reload();
  } else if (detail.target.matches("[data-live]")) {
    // Swapping in the same rows would drop a selection, or a click that is under way.
    if (lastSeen.get(detail.target) === detail.serverResponse) detail.shouldSwap = false;
    lastSeen.set(detail.target, detail.serverResponse);
  }
});

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const source = document.getElementById(target.dataset.copy);
  // The selection serves where the page is plain HTTP, which has no clipboard.
  getSelection().selectAllChildren(source);
  if (isSecureContext) {
    await navigator.clipboard.writeText(source.textContent);
    target.textContent = "Copied";
  }
});

// A short name follows its title until someone types in it.
for (const slug of document.querySelectorAll("[data-slug-of]")) {
  let typed = Boolean(slug.value);
  slug.addEventListener("input", () => (typed = Boolean(slug.value)));
  document.getElementById(slug.dataset.slugOf).addEventListener("input", ({ target }) => {
    const words = target.value.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[a-z0-9]+/g) ?? [];
    if (!typed) slug.value = words.join("-").slice(0, slug.maxLength);
  });
}

// A new board starts in its organiser's time zone, which cannot change once it has results.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
for (const option of document.querySelectorAll("[data-fresh] #id_timezone option")) {
  if (option.value === zone) option.selected = true;
}

// Reloading must not post the form again and make a second secret.
if (document.querySelector("[data-shown-once]")) history.replaceState(null, "", location.href);

document.querySelector(".tabs [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
