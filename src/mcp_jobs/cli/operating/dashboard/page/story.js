// One job, as its panel shows it. Why it failed or stands still comes first.

import { actions, redoButton } from "./actions.js";
import { to } from "./address.js";
import { badge, block, button, h, jobLink, section, toolName } from "./dom.js";
import { ago, clock, count, duration, seconds } from "./format.js";
import { outlook } from "./jobs.js";
import { openAll, outputs } from "./outputs.js";
import { deliveryList } from "./overview.js";
import { answers, questions, tree } from "./waits.js";

/** @import { Acting } from "./actions.js" */
/** @import { Result, Story } from "./api.js" */
/** @import { Child } from "./dom.js" */

const UNDERLINES = /^ +[~^]+\n/gm; // they point at nothing once a line wraps

/**
 * What the panel knows beside the job: its whole `arguments`, its `result`, and in `trouble` why it is out of date.
 * @typedef {Acting & {arguments?: string, result?: Result, trouble?: string}} Visit
 */

/**
 * @param {Story} job
 * @param {Visit} visit
 */
export function story(job, visit) {
  const lineage = job.ancestors.flatMap(({ jobId, tool }) => [h("a", to({ job: jobId }), toolName(tool)), " › "]);
  const lines = job.traceback?.replace(UNDERLINES, "");
  const traceback = section(job.tracebackTitle ?? "", lines && block(lines, "pre.tail"));
  return frame(
    [h("h2", {}, toolName(job.tool)), badge(job.status)],
    h("p.lineage", {}, lineage, h("code.muted", {}, job.jobId)),
    h("p.notice", { role: "alert" }, visit.trouble),
    failure(job) || h("div.doing", {}, h("p", {}, !job.openQuestions.length && job.doing), outlook(job, job.now)),
    h("div.actions", {}, actions(job, visit)),
    h("p.bad", { role: "alert" }, visit.problem),
    section("Questions", questions(job)),
    section("Answers", answers(job)),
    section("Children", job.children && tree(job.jobId, job.children)),
    job.status === "failed" && traceback,
    section("The cleanup was given up", job.cleanupFailure && block(job.cleanupFailure, "pre.tail")),
    section("Arguments", given(job, visit.arguments ?? job.arguments)),
    ...outputs(job, visit.result),
    facts(job),
    section("Steps", steps(job), leftOut(job.steps, job.stepCount)),
    section("Attempts", attempts(job), leftOut(job.attempts, job.attempt)),
    job.status !== "failed" && traceback,
    section("Timeline", timeline(job), leftOut(job.events, job.sequence)),
    section("Webhook deliveries", job.deliveries.length > 0 && deliveryList(job.deliveries)),
  );
}

/**
 * @param {Child[]} heading
 * @param {...Child} parts
 */
export function frame(heading, ...parts) {
  const close = button("button", "close", "✕", { "data-key": "close", "aria-label": "Close" });
  // A part that is absent keeps its place, so that its coming does not rebuild the parts below it.
  const body = parts.map((part) => part || h("div"));
  return h("article", {}, h("header", {}, heading, close), body);
}

/** What the caller is told of an exception says nothing, so the exception stands in its place. @param {Story} job */
function failure({ error, cause, origin, failedStep }) {
  if (!error) return false;
  const text = cause ? [h("p", {}, h("b", {}, cause))] : [h("p", {}, error.message), h("p.muted", {}, error.hint)];
  const child =
    origin && h("p", {}, "It began in the child ", h("a", to({ job: origin.jobId }), toolName(origin.tool)), ".");
  const step = failedStep && h("p", {}, "It failed in the step ", h("b", {}, failedStep), ".");
  return h("div.failure", {}, h("code", {}, error.code), text, child || step);
}

/** JSON never ends like this. @param {string} [text] */
export function isCut(text) {
  return text?.endsWith("…");
}

/**
 * @param {Story} job
 * @param {string} text of its arguments
 */
function given(job, text) {
  return text && h("div", {}, block(text, "pre"), isCut(text) && openAll(job, "values/arguments"));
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
      !step.byCleanup && redoButton(job, step.key, "Redo from here"),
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
 * @param {unknown[]} shown
 * @param {number} total
 */
function leftOut(shown, total) {
  return shown.length < total && `${count(shown.length)} of ${count(total)}; “show --json” has all`;
}
