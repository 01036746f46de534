// Retrying or canceling many jobs. The bar below the list first shows what would happen, and to exactly which jobs.

import { ask } from "./api.js";
import { button, clicked, find, h, jobLink, patch } from "./dom.js";
import { listQuery } from "./filters.js";
import { count, counted, some } from "./format.js";

/** @import { Job, Outcome } from "./api.js" */
/** @import { Child } from "./dom.js" */

const JOBS_PER_REQUEST = 500;
const REASONS_SHOWN = 5;
const LINKS_SHOWN = 3;
/** @type {Record<string, {verb: string, past: string, caution: string}>} */
const WORDS = {
  retry: { verb: "Retry", past: "retried", caution: "Each keeps its finished steps." },
  cancel: { verb: "Cancel", past: "canceled", caution: "A cancel is final, and also cancels a job's children." },
};

const bar = find("#many");
/** @type {Map<string, Job>} */
const selected = new Map();
/** @type {{query: string, jobs: Job[], isAll: boolean}} The list's page. With `isAll`, no other job matches. */
let page = { query: "", jobs: [], isAll: true };
let takesAllThatMatch = false;
/**
 * A dry run or a real one. It is under way until it has an outcome for each job, or a problem.
 * @typedef {{action: string, dryRun: boolean, total?: number, outcomes: Outcome[], problem?: string}} Run
 * @type {Run | undefined}
 */
let run;

/** @param {Job} job */
export function checkbox({ jobId, actions }) {
  const box = h("input", { type: "checkbox", value: jobId, "aria-label": `Select ${jobId}` });
  return (actions.length > 0 || selected.has(jobId)) && h("label", {}, box);
}

/**
 * Follows the list, once its rows are drawn. Other filters end the selection, and another page does not.
 * @param {Job[]} jobs
 * @param {boolean} isAll
 */
export function followList(jobs, isAll) {
  const query = listQuery().replace(/&before=[^&]*/, "");
  if (query !== page.query && (!run || run.dryRun)) clear();
  page = { query, jobs, isAll };
  for (const job of jobs) if (selected.has(job.jobId)) selected.set(job.jobId, job);
  draw();
}

function clear() {
  selected.clear();
  takesAllThatMatch = false;
  run = undefined;
}

function draw() {
  for (const box of find("#jobs").querySelectorAll("input")) box.checked = takesAllThatMatch || selected.has(box.value);
  patch(bar, ...(run ? report(run) : selected.size ? choices() : []));
}

/** @returns {Child[]} */
function choices() {
  const jobs = takesAllThatMatch ? [...page.jobs, ...selected.values()] : [...selected.values()];
  const isPageLeft = page.jobs.some(({ jobId, actions }) => actions.length && !selected.has(jobId));
  const offered = Object.keys(WORDS).filter((action) => jobs.some(({ actions }) => actions.includes(action)));
  return [
    h("b", { role: "status" }, takesAllThatMatch ? "All that match" : `${count(selected.size)} selected`),
    ...offered.map((action) => button("button", "propose", `${WORDS[action].verb}…`, { "data-subject": action })),
    !takesAllThatMatch && isPageLeft && button("button", "page", "Select this page"),
    !takesAllThatMatch && !page.isAll && button("button", "all", "Select all that match"),
    button("button", "clear", "Select none"),
  ];
}

/**
 * @param {Run} run
 * @returns {Child[]}
 */
function report({ action, dryRun, total, outcomes, problem }) {
  const { verb, past, caution } = WORDS[action];
  if (outcomes.length !== total && !problem) {
    const progress = `${dryRun ? "Checked" : "Done"}: ${count(outcomes.length)} of ${total ? count(total) : "…"}`;
    return [h("p", { role: "status" }, progress), button("button", "back", "Stop")];
  }
  const done = outcomes.filter(({ outcome }) => outcome === "done");
  const already = outcomes.filter(({ outcome }) => outcome === "already").length;
  const tools = some(groups(done, ({ tool }) => tool).map(([tool, its]) => `${count(its.length)} of ${tool}`));
  const headline = `${counted(done.length, "job")} ${dryRun ? "would be " : ""}${past}${tools && `: ${tools}`}.`;
  const mayGoOn = dryRun && !problem && done.length > 0;
  return [
    h("p", { role: "status" }, h("b", {}, headline), mayGoOn && ` ${caution}`),
    already > 0 && h("p", {}, `${count(already)} had been ${past} already.`),
    ...refusals(outcomes),
    problem && h("p.bad", { role: "alert" }, `${problem} It is safe to start again, as nothing is done twice.`),
    dryRun || problem ? button("button", "back", "Back") : button("button", "clear", "Done"),
    mayGoOn &&
      button(
        action === "cancel" ? "button.danger" : "button.primary",
        "confirm",
        `${verb} ${counted(done.length, "job")}`,
      ),
  ];
}

/** @param {Outcome[]} outcomes */
function refusals(outcomes) {
  const reasons = groups(outcomes, ({ error }) => error?.message);
  const lines = reasons.slice(0, REASONS_SHOWN).map(([reason, its]) => {
    const links = its.slice(0, LINKS_SHOWN).flatMap(({ jobId }) => [" ", jobLink(jobId)]);
    return h("p", {}, `${count(its.length)} left out. ${reason}`, links, its.length > LINKS_SHOWN && " …");
  });
  const others = reasons.slice(REASONS_SHOWN).flatMap(([, its]) => its).length;
  return [...lines, others > 0 && h("p", {}, `${count(others)} more left out for other reasons.`)];
}

/**
 * The largest first. An outcome that has no name is in none.
 * @param {Outcome[]} outcomes
 * @param {(outcome: Outcome) => string | undefined} nameOf
 */
function groups(outcomes, nameOf) {
  /** @type {Map<string, Outcome[]>} */
  const named = new Map();
  for (const outcome of outcomes) {
    const name = nameOf(outcome);
    if (name && !named.get(name)?.push(outcome)) named.set(name, [outcome]);
  }
  return [...named].sort((one, other) => other[1].length - one[1].length);
}

/**
 * In pieces, so that it shows its progress and can be stopped.
 * @param {string} action
 * @param {boolean} dryRun
 * @param {string[]} [jobIds] by default, all that match
 */
async function start(action, dryRun, jobIds) {
  /** @type {Run} */
  const own = { action, dryRun, total: jobIds?.length, outcomes: [] };
  run = own;
  draw();
  try {
    const ids = jobIds ?? (await ask(`matching/${action}?${page.query}`)).jobIds;
    own.total = ids.length;
    for (let at = 0; at < ids.length && run === own; at += JOBS_PER_REQUEST) {
      const { outcomes } = await ask(`many/${action}`, { jobIds: ids.slice(at, at + JOBS_PER_REQUEST), dryRun });
      own.outcomes.push(...outcomes);
      draw();
    }
  } catch (error) {
    own.problem = /** @type {Error} */ (error).message;
  }
  draw();
  if (run === own && document.activeElement === document.body) bar.querySelector("button")?.focus();
}

find("#jobs").addEventListener("change", ({ target }) => {
  const { value, checked } = /** @type {HTMLInputElement} */ (target);
  const job = page.jobs.find(({ jobId }) => jobId === value);
  if (run && !run.dryRun && run.outcomes.length === run.total) clear();
  if (run?.dryRun) run = undefined;
  if (takesAllThatMatch) selectPage();
  takesAllThatMatch = false;
  if (job && checked) selected.set(value, job);
  else selected.delete(value);
  draw();
});

function selectPage() {
  for (const job of page.jobs) if (job.actions.length) selected.set(job.jobId, job);
}

bar.addEventListener("click", (event) => {
  const { action, subject = "" } = clicked(event);
  if (action === "page") selectPage();
  if (action === "all") takesAllThatMatch = true;
  if (action === "clear") clear();
  if (action === "back") run = undefined;
  if (action === "propose") {
    const oldestFirst = [...selected.values()].sort((one, other) => one.createdAt.localeCompare(other.createdAt));
    start(subject, true, takesAllThatMatch ? undefined : oldestFirst.map(({ jobId }) => jobId));
  }
  if (action === "confirm" && run) {
    start(
      run.action,
      false,
      run.outcomes.flatMap(({ jobId, outcome }) => (outcome === "done" ? [jobId] : [])),
    );
  }
  draw();
});
