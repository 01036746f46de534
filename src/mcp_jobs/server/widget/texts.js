// Text as it is written, and the last lines of commands. Each stays at its end, unless its reader has scrolled up.
import { h } from "./dom.js";
import { takingButtons } from "./taking.js";

const NEAR_THE_END = 24; // pixels
// A browser lays all of a text out again at each change.
const LONGEST_SHOWN = 50_000;

/** @param {string} key @param {import("./host.js").Host} host */
function textStream(key, host) {
  let whole = "";
  let limit = LONGEST_SHOWN;
  const shown = new Text();
  const body = h("div", { class: "stream", tabindex: 0, role: "group", "aria-label": key }, shown);
  let follows = true;
  let width = 0;
  // A change of width wraps the lines anew, which moves the end away though the reader has not scrolled.
  function noteReadersPlace() {
    if (body.clientWidth === width) follows = body.scrollHeight - body.scrollTop - body.clientHeight < NEAR_THE_END;
  }
  function keepToTheEnd() {
    width = body.clientWidth;
    if (follows) body.scrollTop = body.scrollHeight;
  }
  body.addEventListener("scroll", noteReadersPlace);
  new ResizeObserver(keepToTheEnd).observe(body);
  function showAll() {
    limit = Number.POSITIVE_INFINITY;
    update(whole);
    follows = false;
    body.scrollTop = 0;
    body.focus();
  }
  const start = h("button", { class: "link", onclick: showAll }, "Show from the start");
  const buttons = takingButtons(host, `${key}.txt`, () => ({ mimeType: "text/plain", text: whole }), true);

  /** @param {string} latest @param {boolean} [isCommand] */
  function update(latest, isCommand = false) {
    whole = latest;
    body.classList.toggle("terminal", isCommand);
    buttons.hidden = isCommand; // they would save only the last lines, and the whole log is among the files
    start.hidden = whole.length <= limit;
    const text = start.hidden ? whole : `…${whole.slice(-limit).replace(/^[\udc00-\udfff]/, "")}`;
    if (text === shown.data) return;
    noteReadersPlace();
    // Appending keeps what the reader has selected.
    if (text.startsWith(shown.data)) shown.appendData(text.slice(shown.length));
    else shown.data = text;
    keepToTheEnd();
  }
  const heading = h("div", { class: "heading" }, h("h2", {}, key), buttons);
  return { section: h("section", { class: "written" }, heading, start, body), update };
}

export function textStreams() {
  const element = h("div", { class: "stack" });
  /** @type {Map<string, ReturnType<typeof textStream>>} */
  const streams = new Map();

  /** @param {[string, unknown][]} entries @param {Set<string>} commands @param {import("./host.js").Host} host */
  function update(entries, commands, host) {
    const wanted = new Map(entries.filter(([, text]) => text));
    for (const [key, { section }] of streams) if (!wanted.has(key) && streams.delete(key)) section.remove();
    [...wanted].forEach(([key, text], at) => {
      const stream = streams.get(key) ?? textStream(key, host);
      if (!streams.has(key)) element.insertBefore(stream.section, element.children[at] ?? null);
      streams.set(key, stream);
      stream.update(`${text}`, commands.has(key));
    });
  }
  return { element, update };
}
