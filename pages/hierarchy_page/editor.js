// A see-through text area over a coloured, numbered copy of its text. What is typed goes to the outbox of browser.js.
const TOKEN = /("(?:[^"\\]|\\.)*"|(?<=^|[\s[{,])'[^']*')|((?<=^|\s)#.*)|([^\s[\]{},:#"-][^[\]{},:#]{0,200})(?=:(?:\s|$))/g;
const memory = new WeakMap();

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function coloured(text, isFault) {
  const line = element("div", isFault ? "line fault" : "line");
  let position = 0;
  for (const match of text.matchAll(TOKEN)) {
    if (match[1]) continue;
    line.append(text.slice(position, match.index), element("span", match[2] ? "comment" : "key", match[0]));
    position = match.index + match[0].length;
  }
  line.append(text.slice(position));
  return line;
}

// Unlike setting the value, this keeps the browser's own undo.
function insert(text) {
  document.execCommand(text ? "insertText" : "delete", false, text);
}

function indent(area, outwards) {
  const { value, selectionStart: start, selectionEnd: end } = area;
  if (start === end && !outwards) return insert("  ");
  const from = value.slice(0, start).lastIndexOf("\n") + 1;
  const to = `${value}\n`.indexOf("\n", Math.max(start, end - 1));
  const lines = value.slice(from, to).replace(outwards ? /^ {1,2}/gm : /^/gm, outwards ? "" : "  ");
  if (lines === value.slice(from, to)) return;
  area.setSelectionRange(from, to);
  insert(lines);
  if (start !== end) area.setSelectionRange(from, from + lines.length);
}

function show({ data, parentElement }, outbox) {
  const [frame, copy, area] = [".editor", "pre", "textarea"].map((part) => parentElement.querySelector(part));
  const state = memory.get(area) ?? {};
  memory.set(area, state);

  function draw() {
    const fault = area.value === state.known ? data.errorLine : null;
    copy.replaceChildren(...area.value.split("\n").map((text, index) => coloured(text, index + 1 === fault)));
  }

  area.onblur = () => outbox.send();
  area.oninput = () => {
    outbox.type(area.value, state.shown);
    state.shown = area.value;
    draw();
  };
  area.onkeydown = (event) => {
    event.stopPropagation(); // Or the page would take letters for its own shortcuts.
    if (event.key === "Tab" && !state.leaving) {
      event.preventDefault();
      indent(area, event.shiftKey);
    } else if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      insert(`\n${area.value.slice(0, area.selectionStart).split("\n").at(-1).match(/^ */)[0]}`);
    }
    if (event.key !== "Shift") state.leaving = event.key === "Escape";
  };

  // Text that is not yet saved stays, whatever the server has.
  const unsaved = outbox.entry?.id === data.settled ? null : outbox.entry;
  if (unsaved) state.shown = unsaved.text;
  else if (data.text !== state.known || data.settled !== state.settled) state.shown = data.text;
  if (area.value !== state.shown) area.value = state.shown;
  Object.assign(state, { known: data.text, settled: data.settled });
  draw();

  const fault = copy.querySelector(".fault");
  if (fault && !area.matches(":focus") && state.errorLine !== data.errorLine) {
    frame.scrollTop = fault.offsetTop - frame.clientHeight / 2;
  }
  state.errorLine = data.errorLine;
}

export default function (component) {
  const start = () => show(component, window.lensOutbox);
  if (window.lensOutbox?.data.project === component.data.project) return start();
  window.addEventListener("lens-outbox", start, { once: true });
}
