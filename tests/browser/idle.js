// Runs in every page before Streamlit does, and tells `Dashboard.idle` when the app has answered all it was asked.
// The page alone cannot tell: it looks at rest from a click until the server begins, however long that takes. So this
// also reads the messages between the two.
(() => {
  // Numbers from Streamlit's BackMsg, ClientState and ForwardMsg protocol buffers.
  const [RERUN_SCRIPT, IS_AUTO_RERUN, NEW_SESSION, SCRIPT_FINISHED, FINISHED_EARLY_FOR_RERUN] = [11, 6, 4, 6, 2];
  const HELD_BACK = 300; // ms. A slider or a table sends its change up to 200 ms after the input.
  const IGNORED = 15000; // ms. The server drops a request from a fragment that has gone, and says nothing.
  const DOUBLE_CLICK = 420; // ms. Sooner than this, the app ignores a click on the spot of the last.
  const QUIET_LOOKS = 3; // Counted and not timed, so that a slow page gets as many turns to draw as a quick one.
  const INPUTS = ["click", "pointerup", "keydown", "input", "change", "focusout"];
  const LOADING = "[data-testid=stSkeleton], [data-testid=stAppSkeleton], [data-stale=true]";

  let [inputAt, askedAt, running, uploads, quietLooks] = [-Infinity, -Infinity, false, 0, 0];

  // The outermost fields of a protocol buffer, by number. These messages have only whole numbers and bytes there.
  function fieldsOf(bytes) {
    const fields = new Map();
    let position = 0;
    function number() {
      let value = 0;
      for (let scale = 1, more = true; more; scale *= 128) {
        value += (bytes[position] & 127) * scale;
        more = bytes[position++] > 127;
      }
      return value;
    }
    while (position < bytes.length) {
      const [tag, value] = [number(), number()];
      fields.set(tag >> 3, (tag & 7) === 2 ? bytes.subarray(position, (position += value)) : value);
    }
    return fields;
  }

  function noteInput() {
    inputAt = performance.now();
  }

  function noteWork() {
    quietLooks = 0;
    window.lensIdle.busyAt = performance.now();
  }

  function received({ data }) {
    const fields = fieldsOf(new Uint8Array(data));
    if (fields.has(NEW_SESSION)) [askedAt, running] = [-Infinity, true];
    if (fields.has(SCRIPT_FINISHED)) running = fields.get(SCRIPT_FINISHED) === FINISHED_EARLY_FOR_RERUN;
    noteWork();
  }

  const sendMessage = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    this.addEventListener("message", received);
    const request = fieldsOf(new Uint8Array(data)).get(RERUN_SCRIPT);
    if (request && !fieldsOf(request).get(IS_AUTO_RERUN)) [inputAt, askedAt] = [-Infinity, performance.now()];
    return sendMessage.call(this, data);
  };

  const sendFile = XMLHttpRequest.prototype.send;
  XMLHttpRequest.prototype.send = function (body) {
    uploads += 1;
    this.addEventListener("loadend", () => {
      uploads -= 1;
      noteInput();
    });
    return sendFile.call(this, body);
  };

  for (const input of INPUTS) window.addEventListener(input, noteInput, true);

  let lastClick = null;
  window.addEventListener("click", (event) => (lastClick = event), true);

  function isWorking() {
    const app = document.querySelector("[data-testid=stApp]")?.dataset;
    const atRest = app?.testScriptState === "notRunning" && app.testConnectionState === "CONNECTED";
    return !atRest || running || uploads || performance.now() - askedAt < IGNORED || document.querySelector(LOADING);
  }

  window.lensIdle = {
    busyAt: 0,
    begin: noteWork,
    outwaitDoubleClick(button) {
      const { left, right, top, bottom } = button.getBoundingClientRect();
      const isThere = lastClick && lastClick.x >= left && lastClick.x <= right && lastClick.y >= top && lastClick.y <= bottom;
      return new Promise((go) => setTimeout(go, isThere ? lastClick.timeStamp + DOUBLE_CLICK - performance.now() : 0));
    },
    look() {
      if (isWorking()) noteWork();
      else if (performance.now() - inputAt > HELD_BACK) quietLooks += 1;
      return quietLooks >= QUIET_LOOKS;
    },
  };
})();
