// The raw events of the job on show.
import { h } from "mcp-jobs";
import { hasEnded } from "../../../server/widget/tracker.js";
import { callTool, sleep } from "./server.js";

const MAX_ROWS = 500;
const RETRY_MS = 1000;

/** @param {Record<string, any>} event @param {string} [dataText] The JSON of its data, where parsing changes that. */
function showEvent(event, dataText) {
  const { data, ...rest } = event;
  const json = dataText
    ? JSON.stringify(rest, null, 2).replace(/\n}$/, () => `,\n  "data": ${dataText}\n}`)
    : JSON.stringify(event, null, 2);
  const { eventId, type, jobId, sequence, timestamp, ...own } = dataText ? rest : event;
  const gist = Object.values(own).filter((value) => typeof value !== "object");
  const line = h("summary", {}, h("span", {}, sequence), h("b", {}, type), h("span", {}, gist.join(" · ")));
  return h("li", {}, h("details", {}, line, h("pre", {}, json)));
}

/** Fills `list` until the job ends. @param {HTMLElement} list @param {string} jobId @param {AbortSignal} signal */
export async function listEvents(list, jobId, signal) {
  list.replaceChildren();
  const problem = h("li", { class: "problem" });
  for (let after = 0; !signal.aborted; ) {
    try {
      // After a failure it asks for no wait, so that the notice goes at once.
      const seconds = problem.isConnected ? 0 : 20;
      const answer = await callTool({ name: "job_events", arguments: { jobId, after, seconds } }, signal);
      problem.remove();
      if (answer.isError) return list.append(h("li", { class: "problem" }, answer.content[0].text));
      const { events, snapshot, hasMore, partialTexts } = answer.structuredContent;
      const atBottom = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
      for (const event of events.slice(-MAX_ROWS)) list.append(showEvent(event, partialTexts?.[event.sequence]));
      while (list.children.length > MAX_ROWS) list.firstChild?.remove();
      if (atBottom) list.scrollTop = list.scrollHeight;
      if (hasEnded(snapshot.status) && !hasMore) return;
      after = events.at(-1)?.sequence ?? after;
    } catch (error) {
      problem.textContent = /** @type {Error} */ (error).message;
      if (!signal.aborted) list.append(problem);
      await sleep(RETRY_MS);
    }
  }
}
