/** @type {[string, number][]} */
const UNITS = [
  ["d", 86400],
  ["h", 3600],
  ["min", 60],
  ["s", 1],
];

const HALF_A_YEAR = 180 * 86400 * 1000;

// Made once, as that takes far longer than using them.
const TIMES = {
  short: new Intl.DateTimeFormat([], { timeStyle: "short", hourCycle: "h23" }),
  medium: new Intl.DateTimeFormat([], { timeStyle: "medium", hourCycle: "h23" }),
};
const NEAR_DAY = new Intl.DateTimeFormat([], { month: "short", day: "numeric" });
const FAR_DAY = new Intl.DateTimeFormat([], { year: "numeric", month: "short", day: "numeric" });

/** @param {number} seconds */
export function duration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? ["ms", 0.001];
  const amount = Math.max(seconds, 0) / size;
  return `${Number(amount.toFixed(amount >= 10 || unit === "ms" ? 0 : 1))} ${unit}`;
}

/** @param {string} timestamp */
export function seconds(timestamp) {
  return Date.parse(timestamp) / 1000;
}

/** @param {number} number */
export function count(number) {
  return number.toLocaleString();
}

/**
 * @param {number} number
 * @param {string} one
 */
export function counted(number, one, many = `${one}s`) {
  return `${count(number)} ${number === 1 ? one : many}`;
}

/**
 * @param {string} timestamp
 * @param {number} now by the ledger's clock
 */
export function ago(timestamp, now) {
  return `${duration(Math.max(1, Math.round(now - seconds(timestamp))))} ago`;
}

/**
 * @param {string} timestamp of something that is due
 * @param {number} now
 */
export function fromNow(timestamp, now) {
  const left = Math.round(seconds(timestamp) - now);
  return left > 0 ? `in ${duration(left)}` : left > -2 ? "now" : `overdue by ${duration(-left)}`;
}

/**
 * The local time, after its day unless that is today.
 * @param {string} timestamp
 * @param {"short" | "medium"} timeStyle
 */
export function clock(timestamp, timeStyle = "medium") {
  const date = new Date(timestamp);
  const time = TIMES[timeStyle].format(date);
  if (date.toDateString() === new Date().toDateString()) return time;
  const day = Math.abs(date.getTime() - Date.now()) > HALF_A_YEAR ? FAR_DAY : NEAR_DAY;
  return `${day.format(date)} ${time}`;
}

/**
 * The first few of them, and how many more there are.
 * @param {string[]} names
 */
export function some(names, most = 20) {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${count(names.length - most)} more` : "");
}
