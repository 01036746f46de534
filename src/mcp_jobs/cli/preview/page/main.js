// The preview page: a form for a job tool, its widget, and its events. Its address says what it shows.
import { h } from "mcp-jobs";
import { showForm } from "../../../server/widget/form.js";
import { listEvents } from "./events.js";
import { drawView } from "./host.js";
import { argumentInput, encoded } from "./inputs.js";
import { rpc } from "./server.js";

/** @typedef {import("./host.js").Json} Json */

const address = new URLSearchParams(location.search);
const { name, tools, started } = await rpc("preview/describe", { job: address.get("job") ?? "" });

/** @type {import("./host.js").Call | undefined} */
let call;
/** @type {ReturnType<typeof drawView> | undefined} */
let view;
let drawing = new AbortController();

/** @param {string} key @param {string} value */
function remember(key, value) {
  address.set(key, value);
  history.replaceState(null, "", `?${address}`);
}

/** @param {string} label @param {boolean} checked @param {() => void} onchange */
function toggle(label, checked, onchange) {
  const box = h("input", { type: "checkbox", onchange, checked });
  return { box, element: h("label", { class: "check" }, box, label) };
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
const dark = toggle("Dark", address.has("theme") ? address.get("theme") === "dark" : prefersDark, () => {
  remember("theme", theme());
  applyLook();
});
const narrow = toggle("320 px", address.get("width") === "320", () => {
  remember("width", narrow.box.checked ? "320" : "full");
  applyLook();
});
const redraw = h("button", { hidden: true, onclick: draw, title: "As when a chat is reopened" }, "Redraw");
const picker = h(
  "select",
  { id: "tool", onchange: () => showTool() },
  tools.map((/** @type {Json} */ { tool }) => h("option", { selected: tool.name === address.get("tool") }, tool.name)),
);
const form = h("div", { class: "stack" });
const lost = address.has("job") && "That job went with the preview that ran it. ";
const stage = h("div", { class: "stage" }, h("p", { class: "empty" }, lost, "Start the job to see its widget here."));
const messages = h("div", { class: "stack", "aria-live": "polite" });
const events = h("ol", { class: "events" }, h("li", { class: "empty" }, "No events yet."));
const theme = () => (dark.box.checked ? "dark" : "light");

function applyLook() {
  document.documentElement.style.colorScheme = theme();
  stage.classList.toggle("narrow", narrow.box.checked);
  view?.setTheme(theme());
}

/** @param {Json} [latest] The latest start. If it is of this tool, its form has the arguments filled in. */
function showTool(latest) {
  const { tool, form: blank } = tools[picker.selectedIndex];
  remember("tool", tool.name);
  /** @param {Json} values */
  async function start(values) {
    const fresh = await rpc("preview/start", { name: tool.name, arguments: await encoded(values) });
    await showStart(fresh);
    if (fresh.readAsText) showTool(fresh); // the file's text is now in another field
  }
  form.replaceChildren(
    h("p", { class: "muted" }, tool.description?.trim().split("\n")[0]),
    showForm(latest?.name === tool.name ? latest?.form : blank, {
      submit: "Start job",
      onSubmit: start,
      input: argumentInput,
    }),
  );
}

/** @param {Json} start A call of a job tool, as the server keeps it. */
async function showStart({ name: toolName, jobId, args, answer }) {
  const { tool, widget } = tools.find((/** @type {Json} */ entry) => entry.tool.name === toolName);
  const [page] = (await rpc("resources/read", { uri: widget })).contents;
  remember("job", jobId);
  call = { tool, args, answer, page, ...JSON.parse(sessionStorage.getItem(jobId) ?? '{"told": []}') };
  draw();
}

function draw() {
  const drawn = call;
  if (!drawn) return;
  drawing.abort();
  drawing = new AbortController();
  const { signal } = drawing;
  let listed = "";
  let listing = new AbortController();
  /** Refresh moves the view to a new job, and the list goes with it. @param {string} jobId */
  function onJob(jobId) {
    if (jobId === listed) return;
    listed = jobId;
    listing.abort();
    listing = new AbortController();
    listEvents(events, jobId, AbortSignal.any([signal, listing.signal]));
  }
  /** @param {string} text */
  const showMessage = (text) => h("p", { class: "told" }, h("b", {}, "To the model: "), text);
  const onChange = () => {
    const { viewState, told } = drawn;
    messages.append(...told.slice(messages.children.length).map(showMessage));
    sessionStorage.setItem(drawn.answer._meta["mcp-jobs/jobId"], JSON.stringify({ viewState, told }));
  };
  messages.replaceChildren(...drawn.told.map(showMessage));
  view = drawView(drawn, { theme: theme(), signal, onChange, onJob });
  stage.replaceChildren(view.frame);
  redraw.hidden = false;
}

/** @param {string} title @param {HTMLElement[]} children */
const column = (title, ...children) => h("section", { class: "stack" }, h("h2", {}, title), children);

document.title = `${name} · mcp-jobs preview`;
document.body.append(
  h(
    "header",
    {},
    h("h1", {}, name, h("span", { class: "muted" }, " · mcp-jobs preview")),
    redraw,
    narrow.element,
    dark.element,
  ),
  h(
    "main",
    {},
    column("Job", h("div", { class: "field" }, h("label", { for: "tool" }, "Tool"), picker), form),
    column("Widget", stage, messages),
    column("Events", events),
  ),
);
applyLook();
showTool(started);
if (started) await showStart(started);
