// The list of jobs. While someone aims at a row, the rows keep their places and only their contents change.

import { NO_FILTERS, state, to } from "./address.js";
import { badge, find, h, patch, table } from "./dom.js";
import { listQuery } from "./filters.js";
import { ago, clock, count, counted, duration, fromNow, seconds } from "./format.js";
import { checkbox, followList } from "./selection.js";

/** @import { Job, JobPage } from "./api.js" */

const region = find("#jobs");
const aim = { pointer: false, focus: false };
/** @type {{query?: string, jobs: Job[]}} */
let shown = { jobs: [] };

const isHeld = () => (aim.pointer || aim.focus) && shown.query === listQuery();

/** @param {() => void} refresh */
export function watchAim(refresh) {
  const isRow = (/** @type {EventTarget | null} */ target) =>
    target instanceof Element && target.matches("#jobs tbody *");
  /** @param {"pointer" | "focus"} by @param {boolean} isAimed */
  function note(by, isAimed) {
    const wasHeld = isHeld();
    aim[by] = isAimed;
    if (wasHeld && !isHeld()) refresh();
  }
  region.addEventListener("pointermove", ({ target }) => isRow(target) && note("pointer", true));
  region.addEventListener("pointerleave", () => note("pointer", false));
  region.addEventListener("focusin", ({ target }) => note("focus", isRow(target)));
  region.addEventListener("focusout", ({ relatedTarget }) => note("focus", isRow(relatedTarget)));
}

/** A pointer or a focus that was merely left behind by a click aims at nothing. */
export function forgetAim() {
  aim.pointer = aim.focus = false;
}

export function listPath() {
  return `jobs?${listQuery()}&kept=${isHeld() ? shown.jobs.map(({ jobId }) => jobId) : ""}`;
}

/** @param {JobPage} page */
export function drawJobs({ jobs: newest, kept, hasMore, newer, severalServers, now }) {
  const fresh = new Map([...kept, ...newest].map((job) => [job.jobId, job]));
  const jobs = isHeld() ? shown.jobs.map((job) => fresh.get(job.jobId) ?? job) : newest;
  shown = { query: listQuery(), jobs };
  const unseen = newest.filter((job) => !jobs.includes(job)).length;
  const more = unseen === jobs.length && hasMore ? "More jobs" : counted(unseen, "more job");
  patch(find("#held"), unseen > 0 && `${more} will show when you leave the list`);

  const { before } = state();
  const isFiltered = Object.keys(NO_FILTERS).some((name) => name !== "before" && state()[name]);
  const headings = ["Select", "Job", ...(severalServers ? ["Server"] : []), "Status", "Detail", "Owner", "Created"];
  const rows = jobs.map((job) => jobRow(job, now, severalServers));
  const pages = [
    isFiltered && h("a", to(NO_FILTERS), "Clear filters"),
    newer && h("a", to({ before: "" }), "Newest"),
    before && h("a", to({ before: newer ?? "" }), "Newer"),
    hasMore && h("a", to({ before: jobs.at(-1)?.jobId }), "Older"),
  ];
  patch(find("#scope"), ...scope());
  patch(
    region,
    rows.length
      ? table("jobs", headings, rows)
      : h("p.empty", {}, isFiltered || before ? "No job matches." : "No jobs yet. They appear here as they start."),
    pages.some(Boolean) && h("footer", {}, pages),
  );
  followList(jobs, !(hasMore || before));
}

/** Says what narrows the list, where that is not in a field or makes it shorter than the count that was clicked. */
function scope() {
  const { parent, status, tool, owner, server, since, until } = state();
  if (parent) return ["Children of ", h("a", to({ job: parent }), h("code", {}, parent))];
  if (!(status && (tool || owner || server || since || until))) return [];
  return ["The counts above leave out no job. ", h("a", to({ ...NO_FILTERS, status }), `List all ${status} jobs`)];
}

/** @param {Error} error */
export function drawListError(error) {
  shown = { jobs: [] };
  patch(region, h("p.empty", {}, error.message, " ", h("a", to(NO_FILTERS), "Show all jobs")));
  followList([], true);
}

/**
 * @param {Job} job
 * @param {number} now
 * @param {boolean} withServer
 */
function jobRow(job, now, withServer) {
  const tool = h("span.cut", {}, h("b", {}, job.tool), job.parentId && h("small", {}, " child"));
  const given = h("div.given.muted.cut", {}, job.arguments !== "{}" && job.arguments);
  const age = job.endedAt ? `took ${duration(seconds(job.endedAt) - seconds(job.createdAt))}` : ago(job.createdAt, now);
  return h(
    "tr",
    { "data-key": job.jobId },
    h("td.select", {}, checkbox(job)),
    h("td.job", {}, h("a", to({ job: job.jobId }), tool, h("code.muted.cut", {}, job.jobId))),
    withServer && h("td.server.muted.cut", {}, job.server),
    h("td.status", {}, badge(job.status), job.retriedAs && h("small", {}, "retried")),
    h("td.detail", {}, given, h("div.cut", {}, job.doing), outlook(job, now)),
    h("td.owner", {}, h("div.cut", {}, job.ownerName), h("small.cut", {}, job.ownerIssuer)),
    h("td.created", {}, h("time", { datetime: job.createdAt }, clock(job.createdAt)), h("small", {}, age)),
  );
}

/**
 * Why the job stands still, or when it will move, or when it last did.
 * @param {Job} job
 * @param {number} now
 */
export function outlook(job, now) {
  if (job.endedAt) return false;
  const { holdupText, wakesAt, wakeWords, percentage, done = 0, total } = job;
  const waking = wakesAt && `${wakeWords} ${clock(wakesAt)}, ${fromNow(wakesAt, now)}`;
  const news = job.worker && `last report ${ago(job.updatedAt, now)}`;
  const hasBar = !job.stalled && Boolean(job.worker || job.waitingFor === "children");
  // A map without `progress_to` counts its children, and moves no percentage.
  const value = percentage || (total ? Math.floor((100 * done) / total) : 0);
  const bar = hasBar && h("progress", { max: 100, value, "aria-label": `${count(value)}% done` });
  return h("div.outlook", {}, bar, h(job.stalled ? "small.bad.cut" : "small.cut", {}, holdupText || waking || news));
}
