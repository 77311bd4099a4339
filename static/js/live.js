// <live-board> keeps a page right. Rows come over a socket; where there is none, and for everything else, it fetches
// the page again and morphs the elements marked data-region.

import { localise } from "./clock.js";
import { showRows } from "./rows.js";
import { Socket } from "./socket.js";

const POLL = 3_000;
const SLOW_POLL = 30_000;
const STALE_AFTER = 15_000;
const TIMEOUT = 10_000;
const GONE = [401, 403, 404];
const STATES = { live: "Live", reconnecting: "Reconnecting", stale: "Out of date" };

const MORPH = {
  callbacks: {
    beforeNodeMorphed: (node) => node.id !== "rows",
    beforeAttributeUpdated: (name) => name !== "open",
  },
};

class LiveBoard extends HTMLElement {
  #socket; #timer; #busy; #failing; #lastGood; #pageAt; #cardAt;

  connectedCallback() {
    this.#lastGood = this.#pageAt = this.#cardAt = Date.now();
    this.#timer = setInterval(() => this.#tick(), 1000);
    this.#connect();
    this.#showStatus();
  }

  disconnectedCallback() {
    clearInterval(this.#timer);
    this.#socket?.close();
  }

  #connect() {
    const { socket, token } = this.dataset;
    this.#socket?.close();
    this.#socket = socket && new Socket(socket, token, {
      frame: (frame) => this.#receive(frame),
      lost: () => {
        this.#failing = true;
        this.#pageAt = Math.min(this.#pageAt, Date.now() - POLL * Math.random());
        this.#showStatus();
      },
    }) || null;
  }

  #tick() {
    if (document.hidden) return;
    this.#socket?.tend();
    const now = Date.now(), live = this.#socket?.live;
    if (live) this.#lastGood = now;
    // An embed's highlighted player may be below the rows that the socket brings.
    const below = this.dataset.sought && !this.dataset.card && !this.querySelector("#rows [data-sought]");
    const soon = !(live || "still" in this.dataset) || below || this.querySelector("[data-due], .below li");
    if (now - this.#pageAt >= (soon ? POLL : SLOW_POLL)) this.#fetchPage();
    else if (now - this.#cardAt >= POLL && this.querySelector("[data-me]") && !("still" in this.dataset)) this.#fetchCard();
    this.#showStatus();
  }

  #receive({ dataset, content }) {
    this.#failing = false;
    this.#lastGood = Date.now();
    this.toggleAttribute("data-stale", "stale" in dataset);
    this.querySelector("[data-total]").textContent = dataset.total;
    const rows = [...content.children].map((row) => document.adoptNode(row));
    for (const row of rows) {
      if (row.dataset.player === undefined) continue;
      if (row.dataset.player === this.dataset.sought) row.dataset.sought = "";
      if (row.dataset.player === this.querySelector("[data-me]")?.dataset.me) {
        row.ariaCurrent = "true";
        this.#cardAt = 0;
      }
    }
    showRows(this.querySelector("#rows"), rows, dataset.removed?.split(" "));
    if (dataset.edition !== this.dataset.edition) this.#pageAt = 0;
    this.#showStatus();
  }

  async #fetchPage() {
    const page = await this.#fetch(location.href, () => (this.#pageAt = this.#cardAt = Date.now()));
    const fresh = page?.querySelector("live-board");
    if (!fresh) return;
    document.title = page.title;
    this.dataset.edition = fresh.dataset.edition;
    this.toggleAttribute("data-still", "still" in fresh.dataset);
    if (fresh.dataset.socket !== this.dataset.socket) {
      this.dataset.socket = fresh.dataset.socket;
      this.#connect();
    }
    const rows = [...(fresh.querySelector("#rows")?.children ?? [])].map((row) => document.adoptNode(row));
    this.#morph(fresh);
    if (!this.#socket?.live && this.querySelector("#rows")) {
      this.toggleAttribute("data-stale", "stale" in fresh.dataset);
      showRows(this.querySelector("#rows"), rows);
    }
    this.#showStatus();
  }

  async #fetchCard() {
    const card = await this.#fetch(this.dataset.card, () => (this.#cardAt = Date.now()));
    if (card) this.#morph(card);
  }

  async #fetch(address, started) {
    if (this.#busy) return;
    this.#busy = true;
    started();
    try {
      const response = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT) });
      const text = await response.text();
      if (!this.isConnected) return;
      if (GONE.includes(response.status)) location.reload();
      this.#failing = !response.ok;
      if (response.ok) {
        this.#lastGood = Date.now();
        return new DOMParser().parseFromString(text, "text/html");
      }
    } catch {
      this.#failing = true;
    } finally {
      this.#busy = false;
    }
  }

  #morph(source) {
    localise(source);
    for (const fresh of source.querySelectorAll("[data-region]:not([data-region] *)")) {
      const old = document.getElementById(fresh.id);
      if (old) Idiomorph.morph(old, fresh, MORPH);
    }
    window.htmx?.process(this);
  }

  #showStatus() {
    const status = this.querySelector(".status"), live = this.#socket?.live;
    const stale = "stale" in this.dataset || (!live && Date.now() - this.#lastGood > STALE_AFTER);
    const state = stale ? "stale" : this.#failing && !live ? "reconnecting" : "live";
    status.hidden = "still" in this.dataset;
    status.dataset.transport = live ? "socket" : "polling";
    if (status.dataset.state !== state) {
      status.dataset.state = state;
      status.textContent = STATES[state];
    }
  }
}

customElements.define("live-board", LiveBoard);
