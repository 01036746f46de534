// The panel over the page: which job it shows, when it closes, and what its buttons do.

import { act } from "./actions.js";
import { go, jobIdIn, NO_JOB_ID, state } from "./address.js";
import { ask, askText, keepFresh, Offline } from "./api.js";
import { clicked, find, h, patchSteadily } from "./dom.js";
import { frame, isCut, story } from "./story.js";
import { fillForms } from "./waits.js";

/** @import { Story } from "./api.js" */
/** @import { Visit } from "./story.js" */

const MOST_BYTES = 200_000; // of the arguments; more would freeze the page

const dialog = /** @type {HTMLDialogElement} */ (find("dialog"));

/** @type {Visit & {asked?: string, id?: string, job?: Story}} */
let visit = {};

function draw() {
  const { job, trouble } = visit;
  const blank = () => frame([h("h2", {}, "Job")], h("p.bad", { role: "alert" }, trouble));
  patchSteadily(dialog, job ? story(job, visit) : blank());
  if (job) fillForms(dialog, job, refresh);
}

/**
 * Asks once for a part that never changes and may be large. If that fails, the next refresh asks again.
 * @param {"arguments" | "result"} name
 * @param {() => Promise<any>} request
 */
async function load(name, request) {
  const target = visit;
  if (name in target) return;
  target[name] = undefined;
  try {
    target[name] = await request();
    draw();
  } catch {
    delete target[name];
  }
}

const refresh = keepFresh(
  () => visit.id && `jobs/${visit.id}`,
  (job) => {
    Object.assign(visit, { job, trouble: undefined });
    if (isCut(job.arguments)) load("arguments", () => askText(`jobs/${job.jobId}/values/arguments?most=${MOST_BYTES}`));
    if (job.hasResult) load("result", () => ask(`jobs/${job.jobId}/result`));
    draw();
  },
  (error) => {
    const isOld = visit.job && !(error instanceof Offline);
    visit.trouble = `${error.message}${isOld ? " This is how it last looked." : ""}`;
    draw();
  },
);

export function showPanel() {
  const asked = state().job;
  if (asked !== visit.asked) {
    const id = asked && jobIdIn(asked);
    visit = { asked, id, trouble: id ? undefined : NO_JOB_ID };
    draw();
    dialog.scrollTo(0, 0);
  }
  if (!asked) dialog.close();
  else if (!dialog.open) dialog.showModal();
  refresh();
}

/** @param {DOMStringMap} click */
async function respond(click) {
  const target = visit;
  if (target.busy || !target.id) return;
  Object.assign(target, { busy: click.action !== "cancel" && click.action !== "back", problem: undefined });
  draw();
  try {
    const made = await act(target.id, target, click);
    if (made) target.proposal = undefined;
    if (made && target === visit) go({ job: made });
  } catch (error) {
    target.problem = /** @type {Error} */ (error).message;
  }
  target.busy = false;
  if (target !== visit) return;
  draw();
  // The first button is the harmless one. A step's button is far below what it proposes.
  const first = dialog.querySelector("article > .actions button");
  if (first instanceof HTMLElement) first.focus();
  refresh();
}

/** @param {MouseEvent} event */
const isOutside = (event) => event.target === dialog && event.clientX < dialog.getBoundingClientRect().left;

// A drag that only ends outside is a selection, and a double click may have opened the panel.
let beganOutside = false;
dialog.addEventListener("mousedown", (event) => {
  beganOutside = isOutside(event);
});
dialog.addEventListener("click", (event) => {
  if (event.detail > 1 && /** @type {Element} */ (event.target).closest("a")) event.preventDefault();
  const click = clicked(event);
  if (click.action === "close" || (event.detail === 1 && beganOutside && isOutside(event))) dialog.close();
  else if (click.action) respond(click);
});
dialog.addEventListener("close", () => {
  if (!dialog.open && state().job) go({ job: "" });
});
