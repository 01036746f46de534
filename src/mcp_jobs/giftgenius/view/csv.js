// The gift list as a spreadsheet: the same file as `to_csv` in report.py writes.

const PARTS = ["", " id", " price", " matched"];
const HEADER = [
  "Name",
  "Department",
  "Interests",
  ...[1, 2, 3].flatMap((n) => PARTS.map((part) => `Gift ${n}${part}`)),
];

/** @param {import("./report.js").Person} person */
export const whyNoGift = ({ gifts, declined }) =>
  gifts.length ? "" : declined ? "Wants no gift." : "No gift fits the budget.";

/** @param {import("./report.js").Report} report */
export function toCsv({ employees, skipped, currency }) {
  /** @param {string[]} cells @param {string[]} last */
  const line = (cells, last) => `${[...HEADER.map((_, at) => cells[at] ?? ""), ...last].map(cell).join(",")}\r\n`;
  const people = employees.map((person) => {
    const { name, department, interests, budget, gifts, review } = person;
    const choices = gifts.flatMap((gift) => [gift.name, gift.id, gift.price.toFixed(2), gift.matched.join(", ")]);
    const note = [whyNoGift(person), review && `Needs a look: ${review}`].filter(Boolean).join(" ");
    const last = [note, budget?.toFixed(2) ?? "", currency ?? ""];
    return line([name, department, interests.join(", "), ...choices], last);
  });
  const notes = skipped.map(({ row, reason }) => line([], [`Row ${row} was skipped. ${reason}`, "", ""]));
  return [line(HEADER, ["Note", "Budget", "Currency"]), ...people, ...notes].join("");
}

/** No cell can become a formula, even where a spreadsheet starts a new cell after a semicolon. @param {string} text */
function cell(text) {
  const inert = text.replace(/(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return /[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
