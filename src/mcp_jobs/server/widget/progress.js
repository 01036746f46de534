// The top of the panel: title, state, times, bar and stages.
import { h, labelOf, slot } from "./dom.js";
import { isDeclined } from "./state.js";
import { hasEnded } from "./tracker.js";
import { waitOf } from "./waits.js";

/** @typedef {import("./state.js").JobView} JobView */

const STATES = {
  starting: "Starting",
  pending: "Queued",
  running: "Running",
  waiting: "Waiting for an answer",
  completed: "Completed",
  failed: "Failed",
  canceled: "Canceled",
  interrupted: "Interrupted",
  expired: "Expired",
};

/** @param {JobView} view */
export const isActive = ({ status }) => ["pending", "running", "waiting"].includes(status);

/** @param {number} seconds */
export function duration(seconds) {
  const whole = Math.max(1, Math.round(seconds));
  const minutes = Math.floor(whole / 60);
  if (whole < 60) return `${whole} s`;
  const hours = Math.floor(minutes / 60);
  const withinADay = hours ? `${hours} h ${minutes % 60} min` : `${minutes} min ${whole % 60} s`;
  const text = hours < 24 ? withinADay : `${Math.floor(hours / 24)} d ${hours % 24} h`;
  return text.replace(/ 0 \w+$/, "");
}

/** @param {JobView} view */
function stateOf(view) {
  if (view.connection === "reconnecting") return "Reconnecting…";
  if (view.connection === "unavailable" && isActive(view)) return "Started";
  if (isDeclined(view)) return "Declined";
  if (!isActive(view)) return STATES[view.status];
  return view.snapshot.cancelRequested ? "Canceling…" : (waitOf(view).state ?? STATES[view.status]);
}

/** @param {JobView} view */
function timesOf(view) {
  const { createdAt, updatedAt, etaSeconds, cancelRequested } = view.snapshot;
  const recorded = (Date.parse(updatedAt) - Date.parse(createdAt)) / 1000;
  if (!createdAt || view.connection !== "live") return [];
  if (!isActive(view)) return hasEnded(view.status) ? [duration(recorded)] : [];
  const { wake } = waitOf(view);
  if (wake) return [`${wake.words}, in ${duration((Date.parse(wake.at) - Date.now()) / 1000)}`];
  // The server's clock may be ahead of this one.
  const since = Math.max(0, (Date.now() - Date.parse(updatedAt)) / 1000);
  const left = view.status === "running" && !view.retry && !cancelRequested ? etaSeconds - since : 0;
  return [`${duration(recorded + since)} elapsed`, ...(left >= 1 ? [`about ${duration(left)} left`] : [])];
}

/** @param {HTMLElement} cancel The button. */
export function progressHeader(cancel) {
  const title = h("h1", { tabindex: -1 });
  const state = h("span", { class: "state" });
  const times = h("span");
  const doing = h("span");
  const percentage = h("b");
  const fill = h("div");
  const bar = h("div", { class: "bar", role: "progressbar", "aria-label": "Progress" }, fill);
  const stages = slot(h("ol", { class: "stages", "aria-label": "Stages" }), (/** @type {string} */ names) =>
    JSON.parse(names).map((/** @type {string} */ name, /** @type {number} */ at, /** @type {string[]} */ all) =>
      h("li", { "aria-current": at === all.length - 1 && "step" }, name),
    ),
  );
  const meter = h("div", { class: "meter" }, h("p", {}, doing, percentage), bar, stages.element);
  // Screen readers hear of each new state and stage, but not of each percent or second.
  const spoken = slot(h("p", { class: "spoken", role: "status" }), (/** @type {string} */ text) => text);
  const heading = h("div", {}, title, h("p", { class: "muted" }, state, times));
  const header = h("header", {}, h("span", { class: "icon", "aria-hidden": "true" }), heading, cancel);

  /** @param {JobView} view @param {import("./tracker.js").Json} [tool] As the host describes it. */
  function update(view, tool) {
    const { stage } = view.snapshot;
    const { message = view.snapshot.message, rests } = waitOf(view);
    header.toggleAttribute("data-rests", Boolean(rests));
    const name = view.snapshot.tool ?? tool?.name ?? "job";
    title.textContent = tool?.title || (view.title !== name && view.title?.replace(/\.$/, "")) || labelOf(name);
    state.textContent = stateOf(view);
    times.replaceChildren(...timesOf(view).flatMap((time) => [" · ", h("span", {}, time)]));
    spoken.update([stateOf(view), view.status === "running" && stage].filter(Boolean).join(": "));
    const isStopped = ["waiting", "failed", "canceled"].includes(view.status) || (rests && !message);
    meter.hidden = isStopped
      ? !(view.percentage || stage || view.children.total)
      : !isActive(view) || view.connection === "unavailable";
    doing.replaceChildren(
      h(
        "b",
        {},
        stage ??
          (rests ? "" : view.status !== "pending" ? "Working" : message ? "Not started" : "Waiting for a worker"),
      ),
      " ",
      h("span", { class: "muted" }, !view.retry && message),
    );
    // A map without `progress_to` counts its children, and moves no percentage.
    const { done, total } = view.children;
    const share = view.percentage || (total ? Math.floor((100 * done) / total) : 0);
    percentage.textContent = share === view.percentage ? `${share}%` : "";
    bar.ariaValueNow = `${share}`;
    fill.style.width = `${share}%`;
    stages.update(JSON.stringify(view.stages.length > 1 ? view.stages : []));
  }
  return { elements: [header, meter, spoken.element], title, update };
}
