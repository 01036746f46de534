// The fields above the list. They write to the address as they are typed in, and follow it.

import { go, jobIdIn, NO_JOB_ID, state } from "./address.js";
import { find, h, patch } from "./dom.js";

/** @import { Overview } from "./api.js" */

const form = /** @type {HTMLFormElement} */ (find("#filters"));
const fields = /** @type {HTMLInputElement[]} */ ([...form.elements]);
const jobField = /** @type {HTMLInputElement} */ (find("#open input"));
const MINUTE = 60;

/** The list's query. A time in the address is local, and `until` includes its minute. */
export function listQuery() {
  const { status = "", tool = "", owner = "", server = "", parent = "", before = "", since, until } = state();
  const query = new URLSearchParams({ status, tool, owner, server, parent, before });
  if (since) query.set("since", `${Date.parse(since) / 1000}`);
  if (until) query.set("until", `${Date.parse(until) / 1000 + MINUTE}`);
  return `${query}`;
}

export function showFilters() {
  for (const field of fields) {
    const wanted = state()[field.name] ?? "";
    if (field.value.trim() !== wanted) field.value = wanted;
  }
  showTimeProblem();
}

/** @param {Overview} overview */
export function showChoices({ tools, servers }) {
  const names = [...new Set(tools.map(({ tool }) => tool))];
  patch(find("#tools"), ...names.map((value) => h("option", { value })));
  const choice = /** @type {HTMLSelectElement} */ (find("[name=server]"));
  const options = [...new Set([...servers, state().server])].filter(Boolean).map((name) => h("option", {}, name));
  patch(choice, h("option", { value: "" }, "Any server"), ...options);
  choice.value = state().server ?? "";
  choice.hidden = options.length < 2;
}

/** Half a time has no value, so it would be passed over in silence. */
function showTimeProblem() {
  const { since, until } = state();
  const isHalf = fields.some((field) => field.validity.badInput && field !== document.activeElement);
  const isReversed = since && until && since > until;
  patch(find("#time-problem"), isHalf ? "Give both a day and a time." : isReversed ? "“To” is before “From”." : "");
}

/** @type {EventTarget | null} The field whose typing has made its one step for Back. */
let typing = null;

form.addEventListener("input", ({ target }) => {
  const { name, value } = /** @type {HTMLInputElement} */ (target);
  go({ [name]: value.trim(), before: "" }, { replace: typing === target });
  typing = target instanceof HTMLInputElement ? target : null;
});
form.addEventListener("focusout", () => {
  typing = null;
  showTimeProblem();
});
find("#open").addEventListener("submit", (event) => {
  event.preventDefault();
  const job = jobIdIn(jobField.value);
  patch(find("#id-problem"), job ? "" : NO_JOB_ID);
  if (job) go({ job });
});
jobField.addEventListener("input", () => patch(find("#id-problem")));
