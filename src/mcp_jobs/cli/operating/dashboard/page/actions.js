// The buttons of a job's panel. The server says which actions a job allows, and what a retry would repeat.

import { ask } from "./api.js";
import { button, h, jobLink } from "./dom.js";
import { some } from "./format.js";

/** @import { Story } from "./api.js" */
/** @import { Child } from "./dom.js" */

/**
 * An action that is shown before it is done.
 * @typedef {object} Proposal
 * @property {"cancel" | "retry"} path
 * @property {{keepSteps?: boolean, fromStep?: string}} body
 * @property {{kept: string[], again: string[]}} [plan]
 */

/**
 * @typedef {object} Acting
 * @property {Proposal} [proposal]
 * @property {boolean} [busy]
 * @property {string} [problem] Why the latest action failed.
 */

/**
 * @param {Story} job
 * @param {Acting} acting
 * @returns {Child[]}
 */
export function actions(job, { proposal, busy }) {
  /** @type {(name: string, action: string, text: string) => Child} */
  const offer = (name, action, text) => job.actions.includes(action) && button(name, action, text, { disabled: busy });
  if (!job.endedAt && (busy || job.cancelRequested)) return [h("span.muted", {}, "Waiting for the handler to stop…")];
  if (job.retriedAs) return [h("span", {}, "Retried as ", jobLink(job.retriedAs))];
  if (job.noRetry) return [h("p.muted", {}, job.noRetry.text, " ", job.noRetry.jobId && jobLink(job.noRetry.jobId))];
  if (proposal && job.actions.length && (proposal.path === "cancel") === job.actions.includes("cancel")) {
    return proposed(job, proposal, busy);
  }
  const isInDoubt = job.actions.includes("retryKeepingSteps");
  const keeps = `Retry keeps the finished steps${job.answers.length ? " and the answers" : ""}.`;
  return [
    isInDoubt && h("p", {}, "The job's cleanup has run, and may have undone its finished steps."),
    offer("button", "cancel", "Cancel job"),
    offer("button.primary", "retry", "Retry"),
    offer("button", "retryFromStart", "Retry from the start"),
    offer("button", "retryKeepingSteps", "Retry, keeping the steps"),
    !isInDoubt && job.actions.includes("retryFromStart") && h("span.muted", {}, keeps),
  ];
}

/**
 * @param {Story} job
 * @param {string} key of a step or a question
 * @param {string} text
 */
export function redoButton(job, key, text) {
  const attributes = { "data-subject": key, "aria-label": `${text}: ${key}` };
  return job.actions.includes("retryFromStep") && button("button.small", "retryFromStep", text, attributes);
}

/**
 * @param {Story} job
 * @param {Proposal} proposal
 * @param {boolean} [disabled]
 */
function proposed(job, { path, body, plan }, disabled) {
  if (path === "cancel") {
    return [
      h("span", {}, job.children ? "A cancel is final, and also cancels its children." : "A cancel is final."),
      button("button", "back", "Keep it"),
      button("button.danger", "confirm", "Yes, cancel it"),
    ];
  }
  const doubt = job.actions.includes("retryKeepingSteps") && plan?.kept.length;
  return [
    h("p", {}, h("b", {}, body.fromStep ? `A new job runs from ${body.fromStep}.` : "A new job runs from the start.")),
    h("p", {}, `Done again: ${plan?.again.length ? `${some(plan.again)}, and ` : ""}all that had not finished.`),
    h("p", {}, `Kept: ${some(plan?.kept ?? []) || "nothing"}.`, doubt ? " The cleanup may have undone that." : ""),
    button("button", "back", "Back", { disabled }),
    button("button.primary", "confirm", "Yes, retry it", { disabled }),
  ];
}

/**
 * Does a button's work. Returns the id of the job that it has made, if any.
 * @param {string} jobId
 * @param {Acting} acting
 * @param {DOMStringMap} click
 * @returns {Promise<string | undefined>}
 */
export async function act(jobId, acting, { action, subject }) {
  /** @type {(path: string, body: object) => Promise<any>} */
  const send = (path, body) => ask(`jobs/${jobId}/${path}`, body);
  const { proposal } = acting;
  /** @param {Proposal["body"]} body */
  async function propose(body) {
    acting.proposal = { path: "retry", body, plan: await send("plan", body) };
  }
  if (action === "confirm" && proposal) return (await send(proposal.path, proposal.body)).jobId;
  if (action === "retry") return (await send("retry", {})).jobId;
  if (action === "retryKeepingSteps") return (await send("retry", { keepSteps: true })).jobId;
  if (action === "retryFromStart") await propose({ keepSteps: false });
  if (action === "retryFromStep") await propose({ fromStep: subject, keepSteps: true });
  if (action === "cancel") acting.proposal = { path: "cancel", body: {} };
  if (action === "back") acting.proposal = undefined;
}
