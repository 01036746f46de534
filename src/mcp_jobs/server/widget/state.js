// What a view knows about its job, and how each answer of `job_events` adds to it.
import { parseExactly } from "./exact.js";
import { hasEnded, JobTracker, methodOf, remember } from "./tracker.js";

/**
 * @typedef {import("./tracker.js").Json} Json
 * @typedef {object} JobView
 * @property {import("./tracker.js").Status | "starting" | "interrupted" | "expired"} status
 * @property {Json} snapshot The newest one. Empty until the server has sent one.
 * @property {string} [title]
 * @property {string} [summary]
 * @property {number} percentage
 * @property {string[]} stages In the order of their last use: the current one is last.
 * @property {Map<string, unknown>} partials
 * @property {Map<string, unknown>} exactPartials For the built-in view: those that `partials` may have rounded or sorted.
 * @property {Set<string>} written The keys of the partial results that `job.write` made.
 * @property {Set<string>} commands The keys of the partial results that are the last lines of a command.
 * @property {string[]} offers The `job_*` tools that the server says apply to the job now.
 * @property {Json} children Their `done` and `total`, and `wakesAt` if they sleep.
 * @property {Map<string, string>} warnings The latest few, as message to code.
 * @property {Json} [retry] The `job.retrying` event, until the new attempt shows progress.
 * @property {import("./tracker.js").Failure} [error]
 * @property {{value: any, blocks: Json[], exact?: unknown, json?: string}} [result] With the last two if `value` is inexact.
 * @property {string} [stale] The id of the update that made the result stale.
 * @property {"live" | "reconnecting" | "unavailable"} connection
 */

const MAX_STAGES = 6;
const MAX_WARNINGS = 3;

/** The job has failed, but by its user's choice. @param {{error?: Json}} job A view or a snapshot. */
export const isDeclined = ({ error }) => error?.code === "declined";

export class JobState {
  /** @type {JobView} */
  view = {
    status: "starting",
    snapshot: {},
    percentage: 0,
    stages: [],
    partials: new Map(),
    exactPartials: new Map(),
    written: new Set(),
    commands: new Set(),
    offers: [],
    children: {},
    warnings: new Map(),
    connection: "live",
  };
  /** The sequence up to which events have been read. */
  after = 0;
  #tracker = new JobTracker();

  /** @param {Json} snapshot */
  addSnapshot(snapshot) {
    const { view } = this;
    // A reply that is meant for a model lists only the first files.
    if (snapshot.sequence < view.snapshot.sequence + (snapshot.moreFiles ? 1 : 0)) return;
    view.snapshot = snapshot;
    view.status = snapshot.status;
    view.percentage = Math.max(view.percentage, snapshot.percentage);
    view.error = snapshot.error;
  }

  /** @param {Json} page An answer of `job_events`. */
  addPage({ snapshot, events, resourceUpdates, partialTexts, offers = [], children = {} }) {
    for (const event of events) {
      this.after = Math.max(this.after, event.sequence);
      const params = event.type === "system.log" ? { data: event } : event;
      if (this.#tracker.apply(methodOf(event.type), params)) this.#addEvent(event, partialTexts?.[event.sequence]);
    }
    this.addSnapshot(snapshot);
    if (this.view.snapshot === snapshot) Object.assign(this.view, { offers, children });
    this.view.percentage = Math.max(this.view.percentage, children.percentage ?? 0);
    this.view.partials = this.#tracker.get(snapshot.jobId)?.partials ?? this.view.partials;
    if (hasEnded(snapshot.status)) this.view.stale ??= resourceUpdates?.[0]?.eventId;
  }

  /** @param {Json} event @param {string} [partialText] The JSON of its data, where a host would change that. */
  #addEvent(event, partialText) {
    const { view } = this;
    if (partialText) view.exactPartials.set(event.key, parseExactly(partialText));
    else if (["job.partial", "job.text"].includes(event.type)) view.exactPartials.delete(event.key);
    if (event.type === "job.text") view.written.add(event.key);
    if (event.type === "job.partial") view.written.delete(event.key);
    if (event.type === "job.partial" && event.log) view.commands.add(event.key);
    else if (["job.partial", "job.text"].includes(event.type)) view.commands.delete(event.key);
    if (event.type.startsWith("job.")) view.retry = event.type === "job.retrying" ? event : undefined;
    if (event.type === "job.started") view.title = event.summary;
    if (event.type === "job.completed") view.summary = event.summary;
    if (event.type === "job.canceled") view.summary = event.reason;
    if (event.type === "system.warning") remember(view.warnings, event.message, event.code, MAX_WARNINGS);
    if (event.type === "job.progress") {
      view.percentage = Math.max(view.percentage, event.percentage);
      view.stages = [...view.stages.filter((stage) => stage !== event.stage), event.stage].slice(-MAX_STAGES);
    }
  }
}
