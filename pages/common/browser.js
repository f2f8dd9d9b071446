// Runs on every page. It drops the second half of a double click, keeps Back to one step for each action, delivers
// what was typed in the YAML editor, and redraws a tab whose project another tab has changed.
const DOUBLE_CLICK = 400; // ms. Longer would drop clicks that are meant; shorter would let slow double clicks through.
const SAME_SPOT = 12; // px that a hand or finger may stray between the two.
const PAUSE = 600; // ms without typing before the text is sent.
const RETRY = 5000; // ms between attempts to save it.
const MOST_BASES = 10;
const BUTTON = "[data-testid=stButton], [data-testid=stFormSubmitButton], [data-testid=stDownloadButton]";

// By the second click, another button may have been drawn in the place of the first.
function dropDoubleClicks() {
  let last = null;
  function judge(event) {
    const { timeStamp: at, clientX: x, clientY: y, target } = event;
    const button = target.closest?.(BUTTON);
    const isSoon = last && at - last.at < DOUBLE_CLICK && (button || last.button);
    const byPointer = event.detail > 0;
    if (isSoon && (byPointer ? Math.hypot(x - last.x, y - last.y) <= SAME_SPOT : button === last.button)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.type === "click") {
      last = { at, x, y, button };
    }
  }
  window.addEventListener("click", judge, true);
}

// Streamlit adds to the history whenever the address changes: on a page switch, and as the script writes the project and
// the view into it, in either order. Back would then return to the same page, or to one page with another's view.
function oneEntryAnAction() {
  const push = history.pushState.bind(history);
  let hasActed = false;
  for (const action of ["pointerdown", "click", "keydown"]) window.addEventListener(action, () => (hasActed = true), true);
  window.addEventListener("popstate", () => (hasActed = false));
  history.pushState = (state, title, address) => {
    if (hasActed) push(state, title, address);
    else history.replaceState(state, title, address);
    hasActed = false;
  };
}

// Text stays in this tab's storage until the server says that it is settled. Its `bases` are the texts that the
// server may hold without anyone else having changed it: the one typed over, and those sent since.
class Outbox {
  connect(data, deliver) {
    if (data.project !== this.data?.project) {
      this.name = `choquet-lens typed ${data.project}`;
      this.entry = null;
      try {
        this.entry = JSON.parse(sessionStorage.getItem(this.name));
      } catch {} // Storage may be switched off. The text then lasts as long as the page does.
    }
    if (data.tab !== this.data?.tab) this.sent = null;
    Object.assign(this, { data, deliver });
    if (this.entry && this.entry.id === data.settled) this.keep(null);
    if (!this.timer) this.send();
    clearInterval(this.retries);
    if (data.retry) this.retries = setInterval(() => this.send(true), RETRY);
  }

  keep(entry) {
    this.entry = entry;
    try {
      if (entry) sessionStorage.setItem(this.name, JSON.stringify(entry));
      else sessionStorage.removeItem(this.name);
    } catch {}
  }

  type(text, over) {
    let bases = this.entry?.bases ?? [over];
    if (this.entry?.wasSent) bases = [bases[0], ...[...bases.slice(1), this.entry.text].slice(-MOST_BASES)];
    this.keep({ id: Math.random().toString(36).slice(2), text, bases });
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send(), PAUSE);
  }

  send(again = false) {
    clearTimeout(this.timer);
    this.timer = null;
    if (!this.entry || (this.sent === this.entry.id && !again)) return;
    this.sent = this.entry.id;
    this.keep({ ...this.entry, wasSent: true });
    this.deliver({ ...this.entry, tab: this.data.tab, at: Date.now() });
  }
}

// Each tab tells the browser's others which revision it has drawn. One that is behind is redrawn as soon as it is in
// view, or its figures and downloads would pass for current.
class OtherTabs {
  constructor() {
    this.channel = new BroadcastChannel("choquet-lens revisions");
    this.channel.onmessage = ({ data: { project, revision } }) => {
      if (project === this.project) this.latest = Math.max(this.latest, revision);
      this.catchUp();
    };
    document.addEventListener("visibilitychange", () => this.catchUp());
  }

  connect({ project, revision }, redraw) {
    const latest = project === this.project ? Math.max(this.latest, revision) : revision;
    Object.assign(this, { project, drawn: revision, latest, redraw });
    if (project) this.channel.postMessage({ project, revision });
  }

  catchUp() {
    if (document.hidden || !(this.latest > this.drawn)) return;
    this.drawn = this.latest;
    this.redraw(this.latest);
  }
}

export default function ({ data, setStateValue, setTriggerValue }) {
  if (!window.lensOutbox) {
    const outbox = (window.lensOutbox = new Outbox());
    window.lensOtherTabs = new OtherTabs();
    dropDoubleClicks();
    oneEntryAnAction();
    for (const leaving of ["pointerdown", "click", "pagehide"]) window.addEventListener(leaving, () => outbox.send(), true);
  }
  window.lensOutbox.connect(data, (typed) => setStateValue("typed", typed));
  window.lensOtherTabs.connect(data, (revision) => setTriggerValue("outdated", revision));
  window.dispatchEvent(new Event("lens-outbox"));
}
