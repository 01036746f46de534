// What a job waits for, in words for its user. The snapshot's own message is for a model, and has times in UTC.

/** @typedef {import("./tracker.js").Json} Json */

const HALF_A_YEAR_MS = 180 * 86_400_000;

/**
 * `state` and `message` stand in for the usual ones. `rests` is whether nothing at all works on the job meanwhile.
 * @param {Json} snapshot
 * @returns {{state?: string, message?: string, rests?: boolean, wake?: string}}
 */
export function waitOf({ status, waitingFor, wakesAt, done, total }) {
  if (status === "pending" && wakesAt) return { state: "Scheduled", rests: true, wake: `starts ${moment(wakesAt)}` };
  if (waitingFor === "sleep") return { state: "Paused", message: "", rests: true, wake: `goes on ${moment(wakesAt)}` };
  if (waitingFor === "message") return { state: "Waiting", rests: true };
  if (waitingFor !== "children" || !total) return {};
  return { message: `${done.toLocaleString("en")} of ${total.toLocaleString("en")} done` };
}

/** In the device's zone, with the day unless it is today. @param {string} timestamp */
function moment(timestamp) {
  const date = new Date(timestamp);
  const time = `at ${date.toLocaleTimeString([], { timeStyle: "short" })}`;
  if (date.toDateString() === new Date().toDateString()) return time;
  const year = date.getTime() - Date.now() > HALF_A_YEAR_MS ? "numeric" : undefined;
  return `${date.toLocaleDateString([], { weekday: "short", year, month: "short", day: "numeric" })} ${time}`;
}
