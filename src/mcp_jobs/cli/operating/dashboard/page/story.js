// One job, as its panel shows it. Why it failed or stands still comes first.

import { to } from "./address.js";
import { urlOf } from "./api.js";
import { badge, h, jobLink } from "./dom.js";
import { ago, clock, count, counted, duration, seconds } from "./format.js";
import { outlook } from "./jobs.js";
import { deliveryList } from "./overview.js";
import { questions, tree } from "./waits.js";

/** @import { Story } from "./api.js" */
/** @import { Child } from "./dom.js" */

const UNDERLINES = /^ +[~^]+\n/gm; // they point at nothing once a line wraps

/**
 * What the panel knows beside the job.
 * @typedef {object} Visit
 * @property {{arguments?: string, result?: string}} whole The values that the job's story cuts short.
 * @property {string} [trouble] Why the job is out of date, or missing.
 * @property {boolean} [confirming]
 * @property {boolean} [busy]
 * @property {string} [problem] Why the operator's action failed.
 */

/**
 * @param {Story} job
 * @param {Visit} visit
 */
export function story(job, visit) {
  const lineage = job.ancestors.flatMap(({ jobId, tool }) => [h("a", to({ job: jobId }), tool), " › "]);
  const lines = job.traceback?.replace(UNDERLINES, "");
  const traceback = section(job.tracebackTitle ?? "", lines && block(lines, "pre.tail"));
  return frame(
    [h("h2", {}, job.tool), badge(job.status)],
    h("p.lineage", {}, lineage, h("code.muted", {}, job.jobId)),
    h("p.notice", { role: "alert" }, visit.trouble),
    failure(job) || h("div.doing", {}, h("p", {}, !job.openQuestions.length && job.doing), outlook(job, job.now)),
    h("div.actions", {}, actions(job, visit)),
    h("p.bad", { role: "alert" }, visit.problem),
    section("Questions", questions(job)),
    section("Children", job.children && tree(job.jobId, job.children)),
    job.status === "failed" && traceback,
    section("The cleanup was given up", job.cleanupFailure && block(job.cleanupFailure, "pre.tail")),
    section("Arguments", value(job, "arguments", visit)),
    section("Result", value(job, "result", visit)),
    section("Files", files(job)),
    ...Object.entries(job.texts ?? {}).map(([key, text]) => section(`Text: ${key}`, block(text, "pre.tail"))),
    facts(job),
    section("Steps", steps(job), job.steps.length, job.stepCount),
    section("Attempts", attempts(job), job.attempts.length, job.attempt),
    job.status !== "failed" && traceback,
    section("Timeline", timeline(job), job.events.length, job.sequence),
    section("Webhook deliveries", job.deliveries.length > 0 && deliveryList(job.deliveries)),
  );
}

/**
 * @param {Child[]} heading
 * @param {...Child} parts
 */
export function frame(heading, ...parts) {
  const attributes = { type: "button", "data-action": "close", "data-key": "close", "aria-label": "Close" };
  // A part that is absent keeps its place, so that its coming does not rebuild the parts below it.
  const body = parts.map((part) => part || h("div"));
  return h("article", {}, h("header", {}, heading, h("button", attributes, "✕")), body);
}

/** What the caller is told of an exception says nothing, so the exception stands in its place. @param {Story} job */
function failure({ error, cause, failedChild }) {
  if (!error) return false;
  const text = cause ? [h("p", {}, h("b", {}, cause))] : [h("p", {}, error.message), h("p.muted", {}, error.hint)];
  const origin = failedChild && [
    "It began in the child ",
    h("a", to({ job: failedChild.jobId }), failedChild.tool),
    ".",
  ];
  return h("div.failure", {}, h("code", {}, error.code), text, origin && h("p", {}, origin));
}

/** JSON never ends like this. @param {string} [text] */
export function isCut(text) {
  return text?.endsWith("…");
}

/**
 * @param {Story} job
 * @param {"arguments" | "result"} name
 * @param {Visit} visit
 */
function value(job, name, { whole }) {
  const text = whole[name] ?? job[name];
  const all = h("a", { href: urlOf(`jobs/${job.jobId}/values/${name}`), target: "_blank" }, "Open all of it");
  return text && h("div", {}, block(text, "pre"), isCut(text) && all);
}

/**
 * @param {Story} job
 * @param {Visit} visit
 * @returns {Child[]}
 */
function actions(job, { confirming, busy }) {
  /** @type {(name: string, action: string, text: string) => Element} */
  const button = (name, action, text) => h(name, { type: "button", "data-action": action, disabled: busy }, text);
  if (!job.endedAt) {
    if (busy || job.cancelRequested) return [h("span.muted", {}, "Waiting for the handler to stop…")];
    if (!confirming) return [button("button", "confirm", "Cancel job")];
    return [
      h("span", {}, "A cancel is final."),
      button("button", "keep", "Keep it"),
      button("button.danger", "cancel", "Yes, cancel it"),
    ];
  }
  if (job.status === "completed") return [];
  if (job.retriedAs) return [h("span", {}, "Retried as ", jobLink(job.retriedAs))];
  if (job.noRetry) return [h("span.muted", {}, job.noRetry)];
  if (!job.stepCount) return [button("button.primary", "retry", "Retry")];
  const fromStart = button("button", "retry?keepSteps=false", "Retry from the start");
  if (!job.cleanup) {
    return [
      button("button.primary", "retry", "Retry"),
      fromStart,
      h("span.muted", {}, "Retry keeps the finished steps."),
    ];
  }
  const doubt = h("p", {}, "The job's cleanup has run, and may have undone its finished steps.");
  return [doubt, fromStart, button("button", "retry?keepSteps=true", "Retry, keeping the steps")];
}

/** @param {Story} job */
function facts(job) {
  const { keyHolder } = job;
  const holder = keyHolder ? [", held by ", keyHolder === job.jobId ? "this job" : jobLink(keyHolder)] : [];
  const shown = Object.entries({
    Server: job.server,
    Owner: job.owner ?? "(anonymous)",
    Created: `${clock(job.createdAt)}, ${ago(job.createdAt, job.now)}`,
    Ended: job.endedAt && `${clock(job.endedAt)}, after ${duration(seconds(job.endedAt) - seconds(job.createdAt))}`,
    Key: job.exclusive !== undefined && h("span", {}, job.exclusive, holder),
    Worker: job.worker,
    Folder: job.folder,
    Cleanup: job.cleanup,
    "Retry of": job.retryOf && jobLink(job.retryOf),
  }).filter(([, value]) => value);
  return h("dl", {}, ...shown.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

/** A page cannot open a file of this machine, so such a URI is only shown. @param {Story} job */
function files({ files = [] }) {
  const items = files.map(({ name, mimeType, size, uri }) => {
    const isLink = /^https?:/.test(uri);
    const title = isLink ? h("a", { href: uri, target: "_blank", rel: "noreferrer" }, name) : h("b", {}, name);
    const details = h("span.muted", {}, ` ${counted(size, "byte")}, ${mimeType}`);
    return h("li", { "data-key": name }, h("p", {}, title, details), !isLink && h("code.muted", {}, uri));
  });
  return items.length > 0 && h("ul.files", { tabindex: 0 }, items);
}

/** @param {Story} job */
function steps(job) {
  const first = Math.min(...job.steps.map((step) => seconds(step.startedAt)));
  const whole = Math.max(...job.steps.map((step) => seconds(step.endedAt) - first), 0.001);
  const items = job.steps.map((step) => {
    const [start, took] = [seconds(step.startedAt) - first, seconds(step.endedAt) - seconds(step.startedAt)];
    const width = Math.max((100 * took) / whole, 1);
    const bar = h("rect", { x: Math.min((100 * start) / whole, 100 - width), width, height: 1, "data-status": "mean" });
    const remark = step.byCleanup ? " (cleanup)" : job.retryOf && step.endedAt < job.createdAt && " (kept)";
    return h(
      "li",
      {},
      h("span.cut", { title: step.key }, step.key, h("span.muted", {}, remark)),
      h("svg", { viewBox: "0 0 100 1", preserveAspectRatio: "none", "aria-hidden": true }, bar),
      h("span.muted", {}, duration(took)),
      h("code.muted.cut", { title: step.value }, step.value),
    );
  });
  return items.length > 0 && h("ol.steps", {}, items);
}

/** @param {Story} job */
function attempts(job) {
  const items = job.attempts.map(({ attempt, outcome, message, endedAt }) =>
    h(
      "li",
      {},
      h("time.muted", {}, endedAt ? clock(endedAt) : "now"),
      h("span", {}, `#${attempt} `, h("code", {}, outcome)),
      h("span", {}, message),
    ),
  );
  return items.length > 0 && h("ol.timeline", {}, items);
}

/** @param {Story} job */
function timeline(job) {
  const items = job.events.map(({ type, timestamp, text, until }) =>
    h(
      "li",
      {},
      h("time.muted", { title: timestamp }, clock(timestamp)),
      h("code.dot", { "data-status": type.split(".")[1] }, type),
      h("span", {}, text, until && h("span.muted", {}, ` (until ${clock(until)})`)),
    ),
  );
  return h("ol.timeline", {}, items);
}

/**
 * @param {string} title
 * @param {Child} body
 */
function section(title, body, shown = 0, total = 0) {
  const leftOut = shown < total && h("small", {}, ` ${count(shown)} of ${count(total)}; “show --json” has all`);
  return body && h("section", {}, h("h3", {}, title, leftOut), body);
}

/**
 * @param {string} text
 * @param {string} name of the element
 */
function block(text, name) {
  return h(name, { tabindex: 0 }, h("span", {}, text.trimEnd()));
}
