// The parts of the main page, but for its list and its plots.

import { state, to } from "./address.js";
import { badge, button, h, jobLink, table, toolName } from "./dom.js";
import { clock, count, counted, duration, fromNow } from "./format.js";

/** @import { Delivery, Overview } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @typedef {{server: string, tool: string}} Tool */

const NO_JOBS = { pending: 0, completed: 0, failed: 0 };
const DELIVERY_STATES = ["", "retrying", "abandoned"];

/** @param {Overview} overview */
export function counts({ counts, workers }) {
  // A job that sleeps, backs off or waits for its children is `running` too.
  const atWork = workers.reduce((sum, { jobs, silent }) => sum + (silent ? 0 : jobs), 0);
  return Object.entries(counts).map(([status, number]) => {
    const chosen = state().status === status && !state().parent;
    const remark = status === "running" && atWork < number && h("small", {}, ` (${count(atWork)} at work)`);
    return h(
      "a.card",
      { ...to({ status: chosen ? "" : status, parent: "", before: "" }), "aria-current": chosen, "data-key": status },
      h("span.dot", { "data-status": status }, status),
      h("strong", {}, count(number), remark),
    );
  });
}

/** @param {Overview} overview */
export function side(overview) {
  return [queue, processes, tools, keys, schedules].map((part) => part(overview));
}

/** @param {Overview} overview */
function queue({ queue, slots }) {
  /** @type {(value: string, meaning: string) => Element} */
  const figure = (value, meaning) => h("div", {}, h("strong", {}, value), " ", h("span.muted", {}, meaning));
  const figures = [
    figure(slots.total ? `${count(slots.inUse)} of ${count(slots.total)}` : "–", "slots in use"),
    figure(count(queue.length), "queued"),
    figure(queue.length ? duration(queue.oldestSeconds ?? 0) : "–", "longest wait"),
  ];
  return card("Queue", h("div.figures", {}, figures));
}

/** A worker that has died is listed for as long as it holds jobs. @param {Overview} overview */
function processes({ processes, workers, servers }) {
  /** @param {string} name */
  function holding(name) {
    const busy = workers.find(({ worker }) => worker === name);
    return busy && h("span.muted.cut", {}, `${counted(busy.jobs, "job")}: ${busy.tools.join(", ")}`);
  }
  const known = processes.map(({ worker, server, kind, pid, host, slots, slotsInUse, startedAt, silent, log }) => {
    const room = slots ? `${count(slotsInUse)} of ${counted(slots, "slot")}` : "no slots";
    return h(
      "li",
      { "data-key": worker },
      h("span.cut", {}, h("b", {}, servers.length > 1 ? `${server} ${kind}` : kind), ` pid ${pid} on ${host}`),
      badge(silent ? "silent" : "running"),
      h("span.muted", {}, `${room}, since ${clock(startedAt, "short")}`),
      holding(worker),
      log && h("code.muted", {}, log),
    );
  });
  const unknown = workers
    .filter(({ worker }) => !processes.some((process) => process.worker === worker))
    .map(({ worker, silent }) =>
      h("li", { "data-key": worker }, h("code.cut", {}, worker), badge(silent ? "silent" : "running"), holding(worker)),
    );
  const items = [...known, ...unknown];
  return card("Processes", items.length ? h("ul.entries", {}, items) : h("p.empty", {}, "None is running."));
}

/** @param {Overview} overview */
function tools(overview) {
  const unused = overview.pauses.filter((pause) => !overview.tools.some(isSameTool(pause))); // paused, with no job yet
  /** @type {Overview["tools"]} */
  const all = [...overview.tools, ...unused.map((pause) => ({ ...pause, counts: NO_JOBS }))];
  const rows = all.map(({ server, tool, counts, meanSeconds }) =>
    h(
      "tr",
      { "data-key": `${server}/${tool}` },
      h("td", {}, h("div", {}, pauseButton({ server, tool }, overview), toolLink(server, tool, overview))),
      h(counts.pending ? "td" : "td.muted", {}, count(counts.pending)),
      h("td", {}, count(counts.completed)),
      h(counts.failed ? "td.bad" : "td.muted", {}, count(counts.failed)),
      h("td.muted", {}, meanSeconds === undefined ? "–" : duration(meanSeconds)),
    ),
  );
  return rows.length > 0 && card("Tools", table("tools", ["Tool", "Pending", "Done", "Failed", "Mean"], rows));
}

/** @param {Tool} one */
function isSameTool(one) {
  return (/** @type {Tool} */ other) => one.server === other.server && one.tool === other.tool;
}

/**
 * @param {Tool} subject
 * @param {Overview} overview
 */
function pauseButton(subject, { pauses, pausable }) {
  const isPaused = pauses.some(isSameTool(subject));
  const title = `${isPaused ? "Resume" : "Pause"} ${subject.tool}`;
  const attributes = { "data-subject": JSON.stringify(subject), "aria-label": title, title };
  const isOffered = isPaused || pausable.includes(subject.server);
  return isOffered && button("button.switch", isPaused ? "resume" : "pause", "", attributes);
}

/** @param {Overview} overview */
function keys({ keys, keyCount }) {
  const isAll = keys.length === keyCount;
  const byName = keys.toSorted((one, other) => one.key.localeCompare(other.key, undefined, { numeric: true }));
  const items = byName
    .sort((one, other) => other.inLine - one.inLine)
    .map(({ key, holder, tool, inLine }) =>
      h(
        "li",
        { "data-key": holder },
        h("b", {}, key),
        h("span.muted", {}, inLine > 0 && `${count(inLine)} in line`),
        h("span.muted", {}, "held by ", toolName(tool), " ", jobLink(holder)),
      ),
    );
  const remark =
    !isAll && h("span", {}, ` ${count(keys.length)} of ${count(keyCount)}. `, h("a", to({ keys: "all" }), "Show all"));
  return items.length > 0 && card("Exclusive keys", h("ul.entries.keys", {}, items), remark);
}

/** @param {Overview} overview */
function schedules(overview) {
  /** @type {(server: string, time: string) => string} */
  const next = (server, time) =>
    overview.processes.some((process) => process.server === server && !process.silent)
      ? `next at ${clock(time, "short")}, ${fromNow(time, overview.now)}`
      : `due at ${clock(time, "short")}, but no server is running`;
  const items = overview.schedules.map(({ server, tool, cron, tz, nextAt, lastJob, lastStatus, skipping }) =>
    h(
      "li",
      { "data-key": `${server}/${tool} ${cron} ${tz}` },
      h("b", {}, toolLink(server, tool, overview)),
      h("code.muted", {}, `${cron} ${tz}`),
      h("span.muted", {}, skipping ? "skipped until its last job ends" : next(server, nextAt)),
      lastJob && h("span.muted", {}, h("a", to({ job: lastJob }), "Last job"), " ", badge(lastStatus ?? "")),
    ),
  );
  return items.length > 0 && card("Schedules", h("ul.entries.schedules", {}, items));
}

/**
 * @param {string} server
 * @param {string} tool
 * @param {Overview} overview
 */
function toolLink(server, tool, { servers }) {
  const several = servers.length > 1;
  const changes = { tool: `"${tool}"`, server: several ? server : "", parent: "", before: "" };
  return h("a", to(changes), toolName(several ? `${server}/${tool}` : tool));
}

/** @param {Overview} overview */
export function deliveries(overview) {
  const chosen = state().state ?? "";
  const states = DELIVERY_STATES.map((name) =>
    h("a", { ...to({ state: name }), "aria-current": name === chosen }, name || "latest"),
  );
  return [
    h("header", {}, h("h2", {}, "Webhook deliveries"), h("nav.choice", { "aria-label": "Deliveries" }, states)),
    overview.deliveries.length ? deliveryList(overview.deliveries) : h("p.empty", {}, "None."),
  ];
}

/** @param {Delivery[]} deliveries */
export function deliveryList(deliveries) {
  const items = deliveries.map(({ id, type, jobId, url, state, attempts, error, createdAt, nextAttemptAt }) => {
    const tries = counted(attempts, "try", "tries");
    const detail = [tries, error, nextAttemptAt && `next at ${clock(nextAttemptAt)}`].filter(Boolean).join(" · ");
    return h(
      "li",
      { "data-key": id },
      h("time.muted", {}, clock(createdAt)),
      jobId ? h("a", to({ job: jobId }), type) : h("span", {}, type),
      badge(state),
      h("code.cut", { title: url }, url),
      h("span.muted", {}, detail),
    );
  });
  return h("ul.deliveries", {}, items);
}

/**
 * @param {string} title
 * @param {Element} body
 * @param {Child} [remark]
 */
function card(title, body, remark) {
  const heading = h("h2", {}, title, remark && h("small", {}, remark));
  return h("section.card", { "data-key": title }, h("header", {}, heading), body);
}
