// The parts of a job's panel that say what it waits for: its questions, their answers, and its children.

import { showForm } from "../../../../server/widget/form.js";
import { redoButton } from "./actions.js";
import { NO_FILTERS, to } from "./address.js";
import { ask } from "./api.js";
import { badge, block, h, jobLink } from "./dom.js";
import { clock, count, fromNow } from "./format.js";

/** @import { Brood, Story } from "./api.js" */

/** @param {Story} job */
export function questions({ jobId: asker, openQuestions, now }) {
  const items = openQuestions.map(({ key, message, schema, answeredBy, expiresAt, jobId }) =>
    h(
      "li",
      { "data-key": key },
      h("p", {}, h("b", {}, message), " ", h("code.muted", {}, key)),
      h(
        "p.muted",
        {},
        `${answeredBy} You may answer for the app. It lapses at ${clock(expiresAt, "short")}, ${fromNow(expiresAt, now)}.`,
      ),
      jobId && h("p.muted", {}, "Asked by its child ", jobLink(jobId)),
      // A question that comes again, as after a refused answer, has a new schema and so a new form.
      h("div", { "data-own": key, "data-key": `${asker} ${JSON.stringify(schema)}` }),
    ),
  );
  return items.length > 0 && h("ol.questions", {}, items);
}

/**
 * Puts a form in each place that `questions` has left for one. It then stays as it is, with what has been typed.
 * @param {Element} panel
 * @param {Story} job
 * @param {() => unknown} refresh
 */
export function fillForms(panel, { jobId, openQuestions }, refresh) {
  for (const place of panel.querySelectorAll("[data-own]:empty")) {
    const question = openQuestions.find(({ key }) => key === place.getAttribute("data-own"));
    if (!question) continue;
    /** @param {object | null} value */
    const send = (value) => ask(`jobs/${jobId}/answer`, { answers: { [question.key]: value } }).then(refresh);
    const form = showForm(question.schema, { submit: "Answer", onSubmit: send, onDecline: () => send(null) });
    form.addEventListener("submit", (event) => event.preventDefault());
    place.append(form);
  }
}

/** @param {Story} job */
export function answers(job) {
  const items = job.answers.map(({ key, value }) => {
    const title = h("p", {}, h("b", {}, key.replace(/^ask:/, "")), " ", redoButton(job, key, "Ask again"));
    return h("li", {}, title, block(value, "pre"));
  });
  return items.length > 0 && h("ul.parts.answers", {}, items);
}

/**
 * The counts lead to the whole lists. Below them are the children that matter most, each with its own.
 * @param {string} parent
 * @param {Brood} children
 * @returns {Element}
 */
export function tree(parent, { counts, jobs }) {
  const lists = Object.entries(counts).map(([status, number]) => {
    const attributes = { ...to({ ...NO_FILTERS, job: "", parent, status }), "data-status": status, "data-key": status };
    return h("a.badge", attributes, `${count(number)} ${status}`);
  });
  const items = jobs.map(({ jobId, tool, status, doing, arguments: given, children }) =>
    h(
      "li",
      { "data-key": jobId },
      h(
        "a",
        to({ job: jobId }),
        h("span.cut", {}, h("b", {}, tool), " ", h("code.muted", {}, given)),
        badge(status),
        h("span.muted.cut", {}, doing),
      ),
      children && tree(jobId, children),
    ),
  );
  const leftOut = Object.values(counts).reduce((sum, number) => sum + number) - jobs.length;
  const rest = leftOut > 0 && h("a", to({ ...NO_FILTERS, job: "", parent }), `and ${count(leftOut)} more`);
  return h("div.tree", {}, h("p", {}, lists), h("ul", {}, items), rest);
}
