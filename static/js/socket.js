// A socket that notices when it has died, and comes back.

const PING_AFTER = 10_000;
const DEAD_AFTER = 20_000;
const LONGEST_WAIT = 15_000;

export class Socket {
  // Whether a snapshot has arrived, and every diff since.
  live = false;
  #socket; #version; #heard; #failures = 0; #retryAt = 0;

  constructor(path, token, { frame, lost }) {
    Object.assign(this, { path, token, frame, lost });
    this.tend();
  }

  /** Call every second. */
  tend() {
    const silence = Date.now() - this.#heard;
    if (!this.#socket) {
      if (Date.now() >= this.#retryAt) this.#open();
    } else if (silence > DEAD_AFTER) {
      this.#fail();
    } else if (silence > PING_AFTER && this.live) {
      this.#socket.send("ping");
    }
  }

  close() {
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.live = false;
  }

  #open() {
    this.#heard = Date.now();
    const address = `${location.protocol.replace("http", "ws")}//${location.host}${this.path}`;
    this.#socket = new WebSocket(address, this.token ? ["bearer", this.token] : []);
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    this.#socket.onclose = () => this.#fail();
  }

  #receive(text) {
    this.#heard = Date.now();
    if (text === "pong") return;
    const holder = document.createElement("template");
    holder.innerHTML = text;
    const frame = holder.content.firstElementChild;
    if (frame.dataset.type === "diff" && frame.dataset.base !== this.#version) return this.#fail();
    this.#version = frame.dataset.version;
    this.#failures = 0;
    this.live = true;
    this.frame(frame);
  }

  #fail() {
    const wasLive = this.live;
    this.close();
    // At random, so that a restarted server does not get every viewer back at once.
    this.#retryAt = Date.now() + Math.min(LONGEST_WAIT, 1000 * 2 ** this.#failures++) * (0.5 + Math.random());
    if (wasLive) this.lost();
  }
}
