// The finished gift list: totals, a search and a filter over everyone's cards, the skipped rows and the download.
import { h } from "mcp-jobs";
import { toCsv, whyNoGift } from "./csv.js";
import { searchOf } from "./search.js";

/**
 * @typedef {{id: string, name: string, price: number, matched: string[]}} Gift
 * @typedef {{name: string, department: string, interests: string[], budget?: number, gifts: Gift[],
 *   declined?: boolean, review?: string}} Person
 * @typedef {{used: Record<string, string[]>, ignored: string[]}} Columns
 * @typedef {{row: number, reason: string}} Skipped
 * @typedef {{employees: Person[], skipped: Skipped[], totalCost: number, budget?: number, currency?: string,
 *   columns?: Columns}} Report
 */

// Only one page of cards exists at a time, so 50,000 people are as quick as 20.
const PAGE = 6;
const MAX_SKIPPED_SHOWN = 200;
const MAX_IGNORED_SHOWN = 20;

const CENTS = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

/** With the currency's code, as "$" is the sign of many. @param {number} amount @param {Report} report */
const money = (amount, { currency }) => `${CENTS.format(amount)} ${currency ?? ""}`.trim();

/** @param {number} number @param {string} one @param {string} many */
export const count = (number, one, many) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

/** @param {Report} report @param {import("mcp-jobs").Follower} job */
export function showReport(report, job) {
  const { employees, skipped, totalCost, budget, currency, columns } = report;
  /** @param {string} label @param {string} value */
  const total = (label, value) => h("p", {}, h("span", { class: "muted" }, label), h("b", {}, value));
  const declining = employees.filter(({ declined }) => declined).length;
  const without = employees.filter(({ gifts }) => !gifts.length).length - declining;
  const totals = h(
    "div",
    { class: "totals" },
    total("People", employees.length.toLocaleString("en")),
    budget != null && total("Budget for a gift", money(budget, report)),
    total("Total cost", money(totalCost, report)),
    declining > 0 && total("Want no gift", declining.toLocaleString("en")),
    without > 0 && total("Without a gift", without.toLocaleString("en")),
  );
  const own = employees.filter((person) => person.budget !== budget).length;
  const terms = h(
    "p",
    { class: "muted terms" },
    "The total counts each person’s first choice.",
    own > 0 && ` ${count(own, "person has", "people have")} their own budget.`,
    !currency && " The catalogue names no currency.",
  );
  const problem = h("p", { class: "problem", role: "alert" });
  async function download() {
    // The byte order mark makes Excel read accents and Cyrillic rightly.
    const resource = { uri: "file:///gifts.csv", mimeType: "text/csv", text: `\uFEFF${toCsv(report)}` };
    const request = job.host.request("ui/download-file", { contents: [{ type: "resource", resource }] });
    const { isError } = await request.catch(() => ({ isError: true }));
    problem.textContent = isError ? "The file was not downloaded." : "";
  }
  const { search, filter, unclear, cards, pager } = directory(report);
  const button =
    job.host.capabilities.downloadFile && h("button", { class: "download", onclick: download }, "Download CSV");
  const tools = h("div", { class: "actions" }, search, filter, button);
  const leftOut = skipped.length > 0 && showSkipped(skipped);
  return h(
    "div",
    { class: "stack" },
    totals,
    terms,
    columns && showColumns(columns),
    leftOut,
    unclear,
    tools,
    problem,
    cards,
    pager,
  );
}

/** @param {Report} report */
function directory(report) {
  const people = report.employees;
  const matching = searchOf(people);
  const departments = departmentsOf(people);
  let found = people;
  let first = 0;
  const label = "Search people, interests or gifts";
  const search = h("input", { type: "search", placeholder: label, "aria-label": label, oninput: find });
  const filter = h(
    "select",
    { "aria-label": "Department", onchange: find },
    h("option", {}, "All departments"),
    departments.map(([name, size]) => h("option", {}, `${name || "No department"} (${size.toLocaleString("en")})`)),
  );
  const onlyUnclear = h("input", { type: "checkbox", onchange: find });
  const cards = h("ul", { class: "people", "aria-label": "People" });
  const range = h("p", { class: "muted", role: "status" });
  const previous = h("button", { onclick: () => turnTo(first - PAGE) }, "Previous");
  const next = h("button", { onclick: () => turnTo(first + PAGE) }, "Next");

  const chosen = () => departments[filter.selectedIndex - 1]?.[0];
  function find() {
    const department = chosen();
    found = matching(search.value).filter(
      (person) =>
        (department === undefined || person.department === department) && (person.review || !onlyUnclear.checked),
    );
    turnTo(0);
  }
  /** @param {number} start */
  function turnTo(start) {
    if (start < 0 || (start > 0 && start >= found.length)) return;
    first = start;
    const shown = found.slice(first, first + PAGE);
    cards.replaceChildren(...shown.map((person) => showPerson(person, report)));
    const span = `${(first + 1).toLocaleString("en")}–${(first + shown.length).toLocaleString("en")} of ${found.length.toLocaleString("en")}`;
    const where = chosen() === undefined ? "" : " in this department";
    const who = onlyUnclear.checked ? "Nobody who needs a look" : "Nobody";
    range.textContent = shown.length ? span : `${who} matches that search${where}.`;
    previous.hidden = next.hidden = found.length <= PAGE;
    previous.ariaDisabled = first === 0 ? "true" : null;
    next.ariaDisabled = first + PAGE >= found.length ? "true" : null;
  }
  turnTo(0);
  const pager = h("div", { class: "actions pager" }, range, previous, next);
  const unclear = showUnclear(people.filter(({ review }) => review).length, onlyUnclear);
  return { search, filter: departments.length > 1 && filter, unclear, cards, pager };
}

/** @param {number} number @param {HTMLElement} checkbox */
function showUnclear(number, checkbox) {
  const says = `${count(number, "answer needs", "answers need")} a look. What was not understood did not count as a wish.`;
  const only = h("label", {}, checkbox, "Show only these");
  return number > 0 && h("div", { class: "notice warning unclear" }, h("p", {}, says), only);
}

/** @param {Columns} columns */
function showColumns({ used, ignored }) {
  /** @param {string[]} headers */
  const list = (headers) => headers.map((header) => `“${header}”`).join(", ");
  const read = Object.entries(used).map(([column, headers]) => `${list(headers)} as ${column}`);
  const rest = ignored.length - MAX_IGNORED_SHOWN;
  const left = ` Columns ignored: ${list(ignored.slice(0, MAX_IGNORED_SHOWN))}${rest > 0 ? ` and ${rest} more` : ""}.`;
  return h("p", { class: "muted terms" }, `Columns read: ${read.join("; ")}.`, ignored.length > 0 && h("b", {}, left));
}

/** Each department with its size, by name, and last those who have none. @param {Person[]} people */
function departmentsOf(people) {
  /** @type {Map<string, number>} */
  const sizes = new Map();
  for (const { department } of people) sizes.set(department, (sizes.get(department) ?? 0) + 1);
  const { compare } = new Intl.Collator("en", { numeric: true });
  return [...sizes].sort(([one], [other]) => Number(!one) - Number(!other) || compare(one, other));
}

/** @param {Person} person @param {Report} report */
function showPerson(person, report) {
  const { name, department, interests, budget, gifts, declined, review } = person;
  /** @param {Gift} gift */
  const showGift = (gift) =>
    h(
      "li",
      {},
      h("span", {}, h("span", { class: "gift" }, gift.name), " ", h("small", {}, gift.matched.join(", ") || "general")),
      h("span", { class: "number" }, money(gift.price, report)),
    );
  return h(
    "li",
    {},
    h("div", { class: "who" }, h("h2", {}, name), h("span", { class: "muted" }, department)),
    review
      ? h("p", { class: "notice warning review" }, h("b", {}, "Needs a look: "), h("q", {}, review))
      : h("p", { class: "muted" }, interests.join(" · ") || "No interests given"),
    budget != null && budget !== report.budget && h("p", { class: "muted" }, `Own budget: ${money(budget, report)}`),
    gifts.length
      ? h("ol", {}, gifts.map(showGift))
      : h("p", { class: declined ? "declined" : "problem" }, whyNoGift(person)),
  );
}

/** @param {Skipped[]} skipped */
function showSkipped(skipped) {
  const rows = skipped.slice(0, MAX_SKIPPED_SHOWN).map(({ row, reason }) => h("li", {}, `Row ${row}: ${reason}`));
  const rest = skipped.length - rows.length;
  return h(
    "details",
    { class: "notice warning skipped" },
    h("summary", {}, `${count(skipped.length, "row was", "rows were")} skipped`),
    h("ul", { tabindex: 0 }, rows, rest > 0 && h("li", {}, `And ${count(rest, "other", "others")}.`)),
  );
}
