// What a job waits for, in words for its user. The snapshot's own message is for a model, and has times in UTC.

const HALF_A_YEAR_MS = 180 * 86_400_000;

/**
 * `state` and `message` stand in for the usual ones. `rests` is whether nothing at all works on the job meanwhile.
 * @param {import("./state.js").JobView} view
 * @returns {{state?: string, message?: string, rests?: boolean, wake?: {words: string, at: string}}}
 */
export function waitOf({ snapshot: { status, waitingFor, wakesAt }, children }) {
  const { done, total } = children;
  const count = total && `${done.toLocaleString("en")} of ${total.toLocaleString("en")} done`;
  if (status === "pending" && wakesAt) return { state: "Scheduled", rests: true, wake: wake("starts", wakesAt) };
  if (waitingFor === "sleep") return { state: "Paused", message: "", rests: true, wake: wake("goes on", wakesAt) };
  if (waitingFor === "message") return { state: "Waiting", rests: true };
  if (waitingFor === "children" && Date.parse(children.wakesAt) > Date.now())
    return { state: "Paused", message: count ?? "", rests: true, wake: wake("goes on", children.wakesAt) };
  return waitingFor === "children" || status === "waiting" ? { message: count } : {};
}

/** @param {string} verb @param {string} at */
const wake = (verb, at) => ({ words: `${verb} ${moment(at)}`, at });

/** In the device's zone, with the day unless it is today. @param {string} timestamp */
function moment(timestamp) {
  const date = new Date(timestamp);
  const time = `at ${date.toLocaleTimeString([], { timeStyle: "short" })}`;
  if (date.toDateString() === new Date().toDateString()) return time;
  const year = date.getTime() - Date.now() > HALF_A_YEAR_MS ? "numeric" : undefined;
  return `${date.toLocaleDateString([], { weekday: "short", year, month: "short", day: "numeric" })} ${time}`;
}
