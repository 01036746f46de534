// The parts of a job's panel that say what it waits for: its questions and its children.

import { NO_FILTERS, to } from "./address.js";
import { badge, h, jobLink } from "./dom.js";
import { clock, count, fromNow } from "./format.js";

/** @import { Brood, Story } from "./api.js" */

/** @param {Story} job */
export function questions({ openQuestions, now }) {
  const items = openQuestions.map(({ key, message, fields, answeredBy, expiresAt, jobId }) =>
    h(
      "li",
      { "data-key": key },
      h("p", {}, h("b", {}, message), " ", h("code.muted", {}, key)),
      h("ul", {}, ...fields.map((field) => h("li", {}, field))),
      h("p.muted", {}, `${answeredBy} It lapses at ${clock(expiresAt, "short")}, ${fromNow(expiresAt, now)}.`),
      jobId && h("p.muted", {}, "Asked by its child ", jobLink(jobId)),
    ),
  );
  return items.length > 0 && h("ol.questions", {}, items);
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
