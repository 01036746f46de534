// The whole built-in view. An app may replace how partial results and the result are shown.
import { attempt, h, keyed, slot } from "./dom.js";
import { followJob } from "./follow.js";
import { showForm } from "./form.js";
import { jobOutput } from "./output.js";
import { duration, isActive, progressHeader } from "./progress.js";
import { isDeclined } from "./state.js";
import { showSteered, steeringBox } from "./steering.js";

/**
 * @typedef {import("./tracker.js").Json} Json
 * @typedef {import("./state.js").JobView} JobView
 * @typedef {import("./follow.js").Follower} Follower
 * @typedef {object} Options
 * @property {(key: string, data: any) => Node | string} [partial] The inside of a partial result's card.
 * @property {(value: any, job: Follower) => Node | string} [result]
 * @property {string} [refreshLabel]
 * @property {string} [staleMessage]
 * @property {(job: Follower) => unknown} [refresh] What the Refresh button does.
 */

/** @param {string} kind @param {string} message @param {string} [detail] @param {string} [code] */
const notice = (kind, message, detail, code) =>
  h(
    "div",
    { class: `notice ${kind}`, "data-code": code },
    h("p", {}, h(detail ? "b" : "span", {}, message)),
    detail && h("p", {}, detail),
  );

/** @param {JobView} view @returns {string[][]} The arguments of each `notice`. */
function noticesOf(view) {
  const { status, error, retry, warnings, connection, result } = view;
  if (status === "expired") return [["", "This job is no longer kept", "Ask in the chat to run it again."]];
  if (status === "interrupted")
    return [["", "The call was interrupted", "The job may still be running. Ask in the chat how it is going."]];
  const notices = [...warnings].map(([message, code]) => ["warning", message, "", code]);
  if (retry) {
    const wait = (Date.parse(retry.retryAt) - Date.parse(retry.timestamp)) / 1000;
    const pause = wait >= 1 ? ` after ${duration(wait)}` : "";
    notices.push([
      "",
      retry.code === "snoozed" ? `Checking again${pause}` : `Trying again${pause} (attempt ${retry.attempt})`,
      retry.message,
    ]);
  }
  if (connection === "unavailable" && !result && !error) {
    notices.push([
      "",
      status === "completed" ? "The result cannot be shown here" : "This app cannot show live progress",
      "Ask for it in the chat.",
    ]);
  }
  if (error) notices.push([isDeclined(view) ? "" : "danger", withoutOutput(error.message, view), error.hint ?? ""]);
  return notices;
}

/** A failed command's message repeats the lines that are shown below it. @param {string} message @param {JobView} view */
function withoutOutput(message, { commands, partials }) {
  const [first, , ...lines] = message.split("\n");
  const isShown = lines.length && [...commands].some((key) => `${partials.get(key)}`.endsWith(lines.join("\n")));
  return isShown ? first : message;
}

/** Draws the job in the page, and keeps it current. @param {Options} options */
export function showJob({
  partial,
  result,
  refreshLabel = "Refresh",
  staleMessage = "The data behind this result has changed.",
  refresh = (job) => job.refresh(),
} = {}) {
  /** @type {JobView} */
  let view;
  const job = followJob((current) => {
    view = current;
    draw();
  });
  const problem = h("p", { class: "problem", role: "alert" });
  const cancel = h("button", { onclick: attempt(problem, () => job.cancel()) }, "Cancel");
  const header = progressHeader(cancel);
  const notices = keyed(h("div", { class: "stack", "aria-live": "polite" }), (key) =>
    notice(.../** @type {[string, string, string]} */ (JSON.parse(key))),
  );
  const stale = slot(h("div", { "aria-live": "polite" }), (/** @type {unknown} */ isStale) => {
    const button = h("button", { class: "primary", onclick: attempt(problem, () => refresh(job)) }, refreshLabel);
    return Boolean(isStale) && h("div", { class: "notice stale" }, h("p", {}, staleMessage), button);
  });
  const questions = keyed(h("div", { class: "stack" }), (key, /** @type {string} */ question) => {
    const { message, schema, by } = JSON.parse(question);
    if (by === "app") return notice("", message, "Answer this in the app itself. It cannot be answered here.");
    /** @param {Json | null} values */
    const send = (values) => job.answer({ [key]: values }).then(forgetDraft);
    const form = showForm(schema, { submit: "Send", onSubmit: send, onDecline: () => send(null) });
    const forgetDraft = job.memory.keepDraft(form, key + question);
    const heading = schema["x-form"]?.question ?? message;
    return h("section", { class: "question", "aria-label": heading }, h("h2", {}, heading), form);
  });
  const output = jobOutput(job, { partial, result });
  const steering = slot(h("div"), (/** @type {string | undefined} */ jobId) => jobId && steeringBox(problem, job));
  const steered = slot(h("div", { class: "steered", "aria-live": "polite" }), (/** @type {string} */ lists) =>
    showSteered(.../** @type {[string[], string[]]} */ (JSON.parse(lists))),
  );
  const retry = h(
    "div",
    { class: "actions" },
    h("button", { class: "primary", onclick: attempt(problem, () => job.retry()) }, "Retry from where it stopped"),
  );
  const main = h(
    "main",
    { class: "job" },
    header.elements,
    [notices, stale].map(({ element }) => element),
    retry,
    problem,
    questions.element,
    output.elements,
    steered.element,
    steering.element,
  );
  document.body.append(main);

  function draw() {
    const hadFocus = main.contains(document.activeElement);
    const isReachable = view.connection !== "unavailable" && view.status !== "expired";
    const offers = isReachable ? view.offers : [];
    const asked = Object.entries(view.snapshot.questions ?? {}).filter(([, { by }]) =>
      by === "app" ? offers.length : offers.includes("job_answer"),
    );
    const status = isDeclined(view) ? "declined" : view.status;
    // Why a button failed is old news once the job has moved on, or the server is back.
    if (main.dataset.status !== status || (main.dataset.connection !== "live" && view.connection === "live"))
      problem.textContent = "";
    main.dataset.status = status;
    main.dataset.connection = view.connection;
    header.update(view, job.host.context.toolInfo?.tool);
    cancel.hidden = !offers.includes("job_cancel");
    notices.update(noticesOf(view).map((parts) => [JSON.stringify(parts), null]));
    stale.update(view.stale);
    questions.update(asked.map(([key, question]) => [key, JSON.stringify(question)]));
    retry.hidden = !offers.includes("job_retry");
    output.update(view);
    steered.update(JSON.stringify([job.memory.saved.sent ?? [], view.snapshot.unreadSteering ?? []]));
    steering.update(view.snapshot.jobId);
    steering.element.hidden = !offers.includes("job_steer");
    // The control that had the focus may be gone, which would drop a keyboard user at the top of the chat.
    const focused = document.activeElement;
    if (hadFocus && document.hasFocus() && (!main.contains(focused) || focused?.closest("[hidden]")))
      header.title.focus({ preventScroll: true });
    // A question that has come back refused takes up where its sender left off.
    if (document.hasFocus() && document.activeElement === header.title)
      /** @type {HTMLElement | null} */ (main.querySelector("[aria-invalid]"))?.focus();
  }
  const clock = setInterval(() => {
    if (job.host.closed) clearInterval(clock);
    else if (isActive(view)) draw();
  }, 1000);
  return job;
}
