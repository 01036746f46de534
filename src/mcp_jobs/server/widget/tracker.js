// A reducer from notifications to the state of each job: the twin of model/tracker.py.
// It never moves a job backwards, and it reports an end once. Both pass one file of test vectors.

/**
 * @typedef {Record<string, any>} Json
 * @typedef {"pending" | "running" | "waiting" | "completed" | "failed" | "canceled"} Status
 * @typedef {{code: string, message: string, hint?: string}} Failure
 * @typedef {object} TrackedJob
 * @property {Status} status
 * @property {number} percentage
 * @property {string} [stage]
 * @property {Map<string, unknown>} partials
 * @property {string} [resultResourceId]
 * @property {Failure} [error]
 * @property {number} sequence
 * @property {boolean} sure Whether `status` is sure. After a gap it is only the last one seen.
 */

const MAX_REMEMBERED = 10_000;
const MAX_PARTIALS = 1_000;

/**
 * For each type: the text fields that it needs, the state that it proves, and the states that it may follow.
 * @type {Record<string, {needs?: string[], proves?: Status, after?: Status[]}>}
 */
const TYPES = {
  "job.created": { proves: "pending", after: [] },
  "job.started": { proves: "running", after: ["pending"] },
  "job.progress": { needs: ["stage"], proves: "running", after: ["running"] },
  "job.partial": { needs: ["key"], proves: "running", after: ["running"] },
  "job.file": { needs: ["name", "mimeType", "uri"], proves: "running", after: ["running"] },
  "job.text": { needs: ["key", "text"], proves: "running", after: ["running"] },
  "job.retrying": { needs: ["code", "message", "retryAt"], proves: "running", after: ["running"] },
  "job.input_required": { proves: "waiting", after: ["running", "waiting"] },
  "job.suspended": { needs: ["reason", "message"], proves: "running", after: ["running"] },
  "job.resumed": { proves: "running", after: ["running", "waiting"] },
  "job.cancel_requested": {},
  "job.completed": { proves: "completed", after: ["running"] },
  "job.failed": { needs: ["code", "message"], proves: "failed" },
  "job.canceled": { proves: "canceled" },
  "system.warning": { needs: ["code", "message"] },
  "system.log": { needs: ["level", "message"] },
  "resource.updated": { needs: ["resourceId"] },
  "system.heartbeat": {},
};

/** @type {Record<string, Json>} Stand-ins for the descriptive fields that other servers leave out. */
const OMITTED = { "job.failed": { code: "failed", message: "" }, "system.warning": { code: "degraded" } };

/** @param {string} type */
export function methodOf(type) {
  if (type === "system.log") return "notifications/message";
  return `notifications/${type === "resource.updated" ? "resources/updated" : type.replace(".", "/")}`;
}

const TYPE_OF_METHOD = new Map(Object.keys(TYPES).map((type) => [methodOf(type), type]));
TYPE_OF_METHOD.set("resources/updated", "resource.updated");

/** @param {string} status */
export const hasEnded = (status) => ["completed", "failed", "canceled"].includes(status);

/** @param {unknown} value @returns {value is Json} */
export const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

export class JobTracker {
  /** @type {Map<string, TrackedJob>} */
  #jobs = new Map();
  /** @type {Map<string, null>} */
  #seen = new Map();

  /** @param {string} jobId */
  get(jobId) {
    return this.#jobs.get(jobId);
  }

  /**
   * The event if it is new and legal. Anything else changes nothing, and gives null.
   * @param {string} method
   * @param {any} params
   * @returns {Json | null}
   */
  apply(method, params) {
    const wire = flatten(method, params);
    if (!wire) return null;
    const job = this.get(wire.jobId) ?? {
      status: "pending",
      percentage: 0,
      partials: new Map(),
      sequence: 0,
      sure: false,
    };
    const event = parse(wire, job);
    if (!event || this.#seen.has(event.eventId)) return null;
    if (isOfJob(event.type)) {
      const follows = "sequence" in wire && event.sequence === job.sequence + 1;
      if (!isLegal(job, event, follows)) return null;
      advance(job, event, follows);
      this.#jobs.delete(event.jobId);
      remember(this.#jobs, event.jobId, job, MAX_REMEMBERED);
    }
    remember(this.#seen, event.eventId, null, MAX_REMEMBERED);
    return event;
  }
}

/** @param {string} type */
const isOfJob = (type) => type !== "resource.updated" && type !== "system.heartbeat";

/** @param {string} method @param {any} params @returns {Json | undefined} */
function flatten(method, params) {
  const type = TYPE_OF_METHOD.get(method);
  const outer = type === "system.log" ? params?.data : params;
  if (!type || !isRecord(outer)) return;
  const fields = { ...(isRecord(outer.payload) && outer.payload), ...outer };
  if (Object.hasOwn(TYPES, `${fields.type}`) && fields.type !== type) return;
  return {
    ...Object.fromEntries(Object.entries(fields).filter(([key, value]) => value !== null || key === "data")),
    type,
  };
}

/** @param {Json} wire @param {TrackedJob} job @returns {Json | undefined} */
function parse(wire, job) {
  const { type } = wire;
  /** @type {Json} */
  const event = { ...(isOfJob(type) && { sequence: job.sequence + 1 }), ...OMITTED[type], ...wire };
  if (type === "job.progress") event.stage ??= job.stage || "Working";
  if (type === "resource.updated") event.resourceId ??= event.uri;
  for (const name of ["sequence", "percentage", "etaSeconds", "offset"].filter((name) => name in event)) {
    if (!Number.isFinite(event[name])) return;
    event[name] = Math.floor(event[name]);
  }
  const texts = ["eventId", ...(isOfJob(type) ? ["jobId"] : []), ...(TYPES[type].needs ?? [])];
  const malformed =
    texts.some((name) => typeof event[name] !== "string") ||
    ("timestamp" in event && Number.isNaN(new Date(event.timestamp).getTime())) ||
    (type === "job.progress" && !(event.percentage >= 0 && event.percentage <= 100)) ||
    (type === "job.partial" && !("data" in event)) ||
    (type === "job.text" && !(event.offset >= 0)) ||
    (type === "job.input_required" && !isRecord(event.questions));
  return malformed ? undefined : event;
}

/** @param {TrackedJob} job @param {Json} event @param {boolean} follows */
function isLegal(job, event, follows) {
  if (hasEnded(job.status) || event.sequence <= job.sequence) return false;
  if (event.type === "job.progress" && event.percentage < job.percentage) return false;
  if (follows && job.sure) return TYPES[event.type].after?.includes(job.status) ?? true;
  // Unseen events may lie between, so only a step backwards is surely wrong.
  if (event.type === "job.created") return job.sequence === 0;
  return event.type !== "job.started" || job.status === "pending";
}

/** @param {TrackedJob} job @param {Json} event @param {boolean} follows */
function advance(job, event, follows) {
  const { proves } = TYPES[event.type];
  job.sequence = event.sequence;
  job.status = proves ?? job.status;
  job.sure = Boolean(proves) || (follows && job.sure);
  if (event.type === "job.progress") {
    job.percentage = event.percentage;
    job.stage = event.stage;
  } else if (event.type === "job.partial") {
    remember(job.partials, event.key, event.data, MAX_PARTIALS);
  } else if (event.type === "job.text") {
    remember(job.partials, event.key, cutAt(job.partials.get(event.key), event.offset) + event.text, MAX_PARTIALS);
  } else if (event.type === "job.completed") {
    job.percentage = 100;
    job.resultResourceId = event.resultResourceId || undefined;
  } else if (event.type === "job.failed") {
    job.error = { code: event.code, message: event.message, hint: event.hint };
  }
}

/** @param {unknown} text @param {number} offset In code points, of which a string has some as two units. */
function cutAt(text, offset) {
  if (typeof text !== "string") return "";
  let end = offset;
  for (const { index } of text.matchAll(/[\u{10000}-\u{10ffff}]/gu)) {
    if (index >= end) break;
    end++;
  }
  return text.slice(0, end);
}

/** @template T @param {Map<string, T>} recent @param {string} key @param {T} value @param {number} limit */
export function remember(recent, key, value, limit) {
  recent.set(key, value);
  if (recent.size > limit) recent.delete(recent.keys().next().value ?? key);
}
