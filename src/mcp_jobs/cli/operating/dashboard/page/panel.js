// The panel over the page: which job it shows, when it closes, and what its buttons do.

import { go, jobIdIn, NO_JOB_ID, state } from "./address.js";
import { ask, askText, keepFresh, Offline } from "./api.js";
import { find, h, patchSteadily } from "./dom.js";
import { frame, isCut, story } from "./story.js";

/** @import { Story } from "./api.js" */
/** @import { Visit } from "./story.js" */

const MOST_BYTES = 200_000; // of a value; more would freeze the page

const dialog = /** @type {HTMLDialogElement} */ (find("dialog"));

/** @type {Visit & {asked?: string, id?: string, job?: Story}} */
let visit = { whole: {} };

function draw() {
  const { job, trouble } = visit;
  const blank = () => frame([h("h2", {}, "Job")], h("p.bad", { role: "alert" }, trouble));
  patchSteadily(dialog, job ? story(job, visit) : blank());
}

/** Each once, as it never changes and may be large. @param {Story} job */
function loadCutValues(job) {
  const { whole } = visit;
  for (const name of /** @type {const} */ (["arguments", "result"])) {
    if (!isCut(job[name]) || name in whole) continue;
    whole[name] = job[name];
    askText(`jobs/${job.jobId}/values/${name}?most=${MOST_BYTES}`).then(
      (text) => {
        whole[name] = text;
        draw();
      },
      () => delete whole[name],
    );
  }
}

const refresh = keepFresh(
  () => visit.id && `jobs/${visit.id}`,
  (job) => {
    Object.assign(visit, { job, trouble: undefined });
    loadCutValues(job);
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
    visit = { asked, id, whole: {}, trouble: id ? undefined : NO_JOB_ID };
    draw();
    dialog.scrollTo(0, 0);
  }
  if (!asked) dialog.close();
  else if (!dialog.open) dialog.showModal();
  refresh();
}

/** @param {string} action */
async function act(action) {
  const target = visit;
  const isRequest = action !== "confirm" && action !== "keep";
  Object.assign(target, { confirming: action === "confirm", busy: isRequest, problem: undefined });
  draw();
  if (!isRequest) return find('[data-action="keep"], [data-action="confirm"]').focus();
  try {
    const { jobId } = await ask(`jobs/${target.id}/${action}`, "POST");
    if (target === visit) go({ job: jobId });
  } catch (error) {
    target.problem = /** @type {Error} */ (error).message;
  }
  target.busy = false;
  refresh();
}

/** @param {MouseEvent} event */
const isOutside = (event) => event.target === dialog && event.clientX < dialog.getBoundingClientRect().left;

// A drag that only ends outside is a selection.
let beganOutside = false;
dialog.addEventListener("mousedown", (event) => {
  beganOutside = isOutside(event);
});
dialog.addEventListener("click", (event) => {
  // The second half of a double click was aimed at whatever stood here before the first.
  if (event.detail > 1) return event.preventDefault();
  const action = /** @type {Element} */ (event.target).closest("[data-action]")?.getAttribute("data-action");
  if (action === "close" || (beganOutside && isOutside(event))) dialog.close();
  else if (action) act(action);
});
dialog.addEventListener("close", () => {
  if (!dialog.open && state().job) go({ job: "" });
});
