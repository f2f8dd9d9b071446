// A see-through text area over a coloured, numbered copy of its text. Typing is sent after a pause, or on leaving.
const PAUSE = 600;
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

export default function ({ data, parentElement, setTriggerValue }) {
  const [frame, copy, area] = [".editor", "pre", "textarea"].map((part) => parentElement.querySelector(part));
  const state = memory.get(area) ?? { sent: [] };
  memory.set(area, state);

  function draw() {
    const fault = area.value === state.known ? data.errorLine : null;
    copy.replaceChildren(...area.value.split("\n").map((text, index) => coloured(text, index + 1 === fault)));
  }

  function send() {
    clearTimeout(state.timer);
    if (area.value === (state.sent.at(-1) ?? state.known)) return;
    state.sent.push(area.value);
    setTriggerValue("typed", { text: area.value });
  }

  area.onblur = send;
  area.oninput = () => {
    draw();
    clearTimeout(state.timer);
    state.timer = setTimeout(send, PAUSE);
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

  // The server's echo of what was typed must not overwrite what has been typed since.
  const echo = state.sent.indexOf(data.text);
  if (echo >= 0) {
    state.sent.splice(0, echo + 1);
  } else if (data.text !== state.known) {
    area.value = data.text;
    state.sent = [];
  }
  state.known = data.text;
  draw();

  const fault = copy.querySelector(".fault");
  if (fault && !area.matches(":focus") && state.errorLine !== data.errorLine) {
    frame.scrollTop = fault.offsetTop - frame.clientHeight / 2;
  }
  state.errorLine = data.errorLine;
}
