// Any JSON value in readable form, with its keys, digits and order as they are. Long ones are shown a part at a time.
import { h } from "./dom.js";
import { isRecord } from "./tracker.js";

const FIRST_ITEMS = 10;
const MORE_ITEMS = 100;
const MAX_COLUMNS = 30;
const PIECE_OF_TEXT = /[\s\S]{1,120}/gu;

/** @param {unknown} value */
const isScalar = (value) => typeof value !== "object" || value === null;

/** An object may come as a Map, which keeps its order. @param {object} value @returns {[string, unknown][]} */
const entriesOf = (value) => (value instanceof Map ? [...value] : Object.entries(value));

/** Whether commas between such items leave no doubt where each ends. @param {unknown} item */
const isWord = (item) => isScalar(item) && !/[,;\n]/.test(`${item}`);

/** @param {unknown} value @param {number} depth @returns {Node | string} */
export function showValue(value, depth = 0) {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (value === null || value === undefined || value === "") return "–";
  if (isScalar(value)) {
    const body = h("span", { class: "text" });
    return `${value}`.length < 200
      ? `${value}`
      : paged(body, body, `${value}`.match(PIECE_OF_TEXT) ?? [], String, false);
  }
  const entries = entriesOf(value);
  if (!entries.length) return "–";
  if (Array.isArray(value) && value.length <= FIRST_ITEMS && value.every(isScalar) && value.join().length < 120) {
    const items = value.map((item) => showValue(item));
    if (value.every(isWord)) return items.join(", ");
    return h(
      "ul",
      {},
      items.map((item) => h("li", {}, item)),
    );
  }
  if (depth > 2) return folded(value, entries.length);
  if (!Array.isArray(value)) {
    const body = h("dl");
    return paged(body, body, entries, ([name, item]) =>
      h("div", { class: !isScalar(item) && "nested" }, h("dt", {}, name), h("dd", {}, showValue(item, depth + 1))),
    );
  }
  const records = value.every(isRecord) ? value.map((record) => new Map(entriesOf(record))) : [];
  const columns = [...new Set(records.flatMap((record) => [...record.keys()]))];
  if (columns.length && columns.length <= MAX_COLUMNS) return table(records, columns);
  const body = h("ul");
  return paged(body, body, value, (item) => h("li", {}, showValue(item, depth + 1)));
}

/** @param {Map<string, unknown>[]} records @param {string[]} columns */
function table(records, columns) {
  const kinds = columns.map((name) => {
    const cells = records.map((record) => record.get(name) ?? 0);
    if (cells.every((value) => ["number", "bigint"].includes(typeof value))) return "number";
    return cells.every((value) => isScalar(value) && `${value}`.length < 25) ? "short" : "long";
  });
  const head = columns.map((name, at) => h("th", { scope: "col", class: kinds[at] }, name));
  const body = h("tbody");
  const scroller = h(
    "div",
    { class: "scroller", tabindex: 0, role: "group", "aria-label": "Table" },
    h("table", {}, h("thead", {}, h("tr", {}, head)), body),
  );
  return paged(scroller, body, records, (record) =>
    h(
      "tr",
      {},
      columns.map((name, at) => h("td", { class: kinds[at] }, showValue(record.get(name), 3))),
    ),
  );
}

/** A nested value, built only when it is opened. @param {unknown} value @param {number} count */
function folded(value, count) {
  const details = h(
    "details",
    {},
    h("summary", {}, `${count} ${Array.isArray(value) ? "item" : "field"}${count > 1 ? "s" : ""}`),
  );
  details.addEventListener("toggle", () => details.append(showValue(value, 1)), { once: true });
  return details;
}

/**
 * Puts the first items in `body`, which is or lies in `frame`, and adds a button for more.
 * @template T
 * @param {HTMLElement} frame @param {HTMLElement} body @param {T[]} items @param {(item: T) => Node | string} show
 */
export function paged(frame, body, items, show, counted = true) {
  let shown = 0;
  const more = h("button", { class: "link", onclick: () => add(MORE_ITEMS) });
  /** @param {number} count */
  function add(count) {
    body.append(...items.slice(shown, shown + count).map(show));
    shown += count;
    more.textContent = `Show more${counted ? ` (${(items.length - shown).toLocaleString("en")} left)` : ""}`;
    more.hidden = shown >= items.length;
  }
  add(FIRST_ITEMS);
  return h("div", {}, frame, more);
}
