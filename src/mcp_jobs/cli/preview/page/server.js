// Requests to the preview's server.

/** @typedef {Record<string, any>} Json */

const POLL_MS = 400;
const RPC = `/rpc?${new URLSearchParams({ token: new URLSearchParams(location.search).get("token") ?? "" })}`;

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {string} method @param {Json} params @param {AbortSignal} [signal] */
export async function rpc(method, params, signal) {
  const headers = { "content-type": "application/json" };
  const body = JSON.stringify({ method, params });
  const response = await fetch(RPC, { method: "POST", headers, body, signal }).catch(() => {
    throw new Error("The preview's server cannot be reached. Is it still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return /** @type {Json} */ (await response.json());
}

/**
 * A browser has six connections to one server, for all of its tabs. So a long poll waits here, and holds none.
 * @param {Json} params @param {AbortSignal} signal
 */
export async function callTool(params, signal) {
  if (params.name !== "job_events") return rpc("tools/call", params, signal);
  const until = Date.now() + 1000 * (params.arguments.seconds ?? 0);
  for (;;) {
    const answer = await rpc("tools/call", { ...params, arguments: { ...params.arguments, seconds: 0 } }, signal);
    if (answer.isError || answer.structuredContent.events.length || Date.now() >= until) return answer;
    await sleep(POLL_MS);
  }
}
