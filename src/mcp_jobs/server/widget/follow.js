// Follows the job that a view was drawn for. Hosts forward no notifications, so it long-polls `job_events`.
// A host may draw the view again at any time from the call's first answer, so drawing starts nothing.
import { callTool, failureOf, fetchResult, resultOf } from "./calls.js";
import { mayBeInexact } from "./exact.js";
import { Host } from "./host.js";
import { Memory } from "./memory.js";
import { isDeclined, JobState } from "./state.js";
import { hasEnded } from "./tracker.js";

/**
 * @typedef {import("./tracker.js").Json} Json
 * @typedef {import("./state.js").JobView} JobView
 */

const POLL_SECONDS = 20;
// After a failure, in case it was the host's own time limit: one host allows 5 s.
const SHORT_POLL_SECONDS = 4;
// While children are at work, an answer can change with no event to end the poll.
const RECHECK_SECONDS = 2;
const PAUSE_MS = 250;
const MAX_BACK_OFF_MS = 15_000;
const READS_CHECK_MS = 15_000;
const JUST_ENDED_MS = 30_000;

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Follower {
  host = new Host();
  memory = new Memory(this.host);
  /** @type {Json | undefined} The arguments of the call. */
  arguments;
  #state = new JobState();
  #answered = false;
  #onScreen = true;
  #render;
  /** @type {Json | undefined} They show the server that a person answers, as no model gets them. */
  #formTokens;

  /** @param {(view: JobView) => void} render */
  constructor(render) {
    this.#render = render;
    new IntersectionObserver((entries) => {
      this.#onScreen = entries.at(-1)?.isIntersecting ?? true;
    }).observe(document.documentElement);
    this.host.connect((method, params) => this.#hear(method, params));
    queueMicrotask(() => this.#draw());
  }

  cancel() {
    return this.#act("job_cancel", {});
  }

  /** @param {Record<string, Json | null>} answers By the question's key. Null declines. */
  answer(answers) {
    return this.#act("job_answer", { answers, ...(this.#formTokens && { formTokens: this.#formTokens }) });
  }

  /** @param {string} message */
  async steer(message) {
    await this.#act("job_steer", { message });
    this.memory.save({ sent: [...(this.memory.saved.sent ?? []), message] });
    this.#draw();
  }

  /** Goes on from the finished steps of a job that has failed, and follows the new job. */
  async retry() {
    const answer = await callTool(this.host, "job_retry", { jobId: this.#state.view.snapshot.jobId });
    this.memory.moveTo(jobIdOf(answer));
    this.#begin(answer, !hasEnded(answer.structuredContent.status));
  }

  /** Starts the job again, and follows the new one. @param {Json} [args] */
  async refresh(args = this.arguments) {
    const { snapshot, stale } = this.#state.view;
    if (!args) throw new Error("This app did not pass on the job's arguments. Ask in the chat to run it again.");
    /** @type {Json} */
    const _meta = { "mcp-jobs/wait": 0 };
    // A second press, or one in a redrawn view, then finds the job that the first one started.
    if (stale && args === this.arguments) _meta["mcp-jobs/idempotencyKey"] = `refresh-${snapshot.jobId}`;
    const answer = await this.host.request("tools/call", { name: snapshot.tool, arguments: args, _meta });
    if (!jobIdOf(answer)) throw Object.assign(new Error(), failureOf(answer));
    this.memory.moveTo(jobIdOf(answer));
    this.#begin(answer, !hasEnded(answer.structuredContent?.status));
  }

  /** @param {string} tool @param {Json} args */
  async #act(tool, args) {
    const state = this.#state;
    const answer = await callTool(this.host, tool, { jobId: state.view.snapshot.jobId, ...args });
    state.addSnapshot(answer.structuredContent);
    this.#draw();
  }

  /** @param {string} method @param {Json} params */
  #hear(method, params) {
    // A host may repeat these for the view's own calls. Only the first are the job's.
    if (this.#answered) return;
    if (method === "ui/notifications/tool-input") this.arguments = params.arguments ?? {};
    if (method === "ui/notifications/tool-cancelled") this.#state.view.status = "interrupted";
    if (method === "ui/notifications/tool-result") {
      this.#answered = true;
      this.memory.load();
      const { jobId = jobIdOf(params) } = this.memory.saved;
      if (jobId === jobIdOf(params)) this.#begin(params, false);
      else this.#follow(jobId, false);
    }
    this.#draw();
  }

  /** @param {Json} answer The job tool's. @param {boolean} untold Whether the model surely knows nothing of it. */
  #begin(answer, untold) {
    this.#state = new JobState();
    const { view } = this.#state;
    if (isSnapshot(answer)) this.#state.addSnapshot(answer.structuredContent);
    else if (answer.isError) Object.assign(view, { status: "failed", error: failureOf(answer) });
    else Object.assign(view, { status: "completed", percentage: 100, result: resultOf(answer) });
    const jobId = jobIdOf(answer);
    // The host has parsed this answer. `job_result` gives the text, with every digit.
    if (jobId && this.host.capabilities.serverTools && mayBeInexact(view.result?.value)) view.result = undefined;
    this.#draw();
    if (jobId) this.#follow(jobId, untold);
  }

  /** @param {string} jobId @param {boolean} untold */
  async #follow(jobId, untold) {
    const state = this.#state;
    const { view } = state;
    const endedInCall = hasEnded(view.status);
    let seconds = 0;
    let longest = POLL_SECONDS;
    let failures = 0;
    let settled = endedInCall && Boolean(view.result ?? view.error);
    if (!this.host.capabilities.serverTools) view.connection = "unavailable";
    while (state === this.#state && !this.host.closed && view.connection !== "unavailable") {
      try {
        const answer = await callTool(this.host, "job_events", { jobId, after: state.after, seconds });
        if (state !== this.#state) return;
        const page = answer.structuredContent;
        this.#formTokens = answer._meta?.["mcp-jobs/formTokens"];
        state.addPage(page);
        if (page.latestRetry) return this.#moveTo(page.latestRetry);
        const ended = hasEnded(page.snapshot.status);
        untold ||= !ended;
        if (page.hasMore) continue;
        if (ended && (untold || (!endedInCall && this.#justMissed(page.snapshot)))) this.#tellModel(page.snapshot);
        if (view.status === "completed" && !view.result) {
          this.#draw();
          view.result = await fetchResult(this.host, view.snapshot);
        }
        view.connection = "live";
        failures = 0;
        settled = ended;
        seconds = ended ? 0 : page.recheck ? RECHECK_SECONDS : longest;
        this.#draw();
        if (ended && !page.recheck && (view.stale || !page.reads)) return;
        await sleep(!ended ? PAUSE_MS : page.recheck ? RECHECK_SECONDS * 1000 : READS_CHECK_MS);
      } catch (error) {
        const { code } = /** @type {Json} */ (error);
        if (code === "not_found") {
          if (!settled) view.status = "expired";
          break;
        }
        if (seconds) longest = SHORT_POLL_SECONDS;
        seconds = 0;
        if (code === "too_large") view.connection = "unavailable";
        else if (!settled) view.connection = "reconnecting";
        this.#draw();
        await sleep(Math.min(MAX_BACK_OFF_MS, 500 * 2 ** failures++) * (0.75 + Math.random() / 4));
      }
      while (settled && !this.#isVisible()) await sleep(1000);
    }
    if (view.connection === "reconnecting") view.connection = "live";
    this.#draw();
  }

  /** To a retry that was started elsewhere. Its end is old news if it has come already. @param {Json} retry */
  #moveTo({ jobId, status }) {
    this.memory.moveTo(jobId, hasEnded(status));
    this.#state = new JobState();
    this.#follow(jobId, false);
  }

  #isVisible() {
    return this.host.closed || (this.#onScreen && !document.hidden);
  }

  /**
   * Whether the job ended between the call's answer and the first poll. Only saved state tells that from a redrawn view.
   * @param {Json} snapshot
   */
  #justMissed(snapshot) {
    return this.host.saved && Date.now() - Date.parse(snapshot.updatedAt) < JUST_ENDED_MS;
  }

  /** The message speaks as the user, so it holds none of the job's own text. @param {Json} snapshot */
  #tellModel(snapshot) {
    const { capabilities } = this.host;
    if (this.memory.saved.told || capabilities.viewState?.readOnly) return;
    this.memory.save({ jobId: snapshot.jobId, told: true });
    const { tool, jobId } = snapshot;
    const content = [{ type: "text", text: `The ${tool} job ${jobId} ${endOf(snapshot)} Do not start it again.` }];
    // A refusal is the user's or the host's choice, and is not asked about twice.
    if (capabilities.message) this.host.request("ui/message", { role: "user", content }).catch(() => {});
    else if (capabilities.updateModelContext) this.host.request("ui/update-model-context", { content }).catch(() => {});
  }

  #draw() {
    try {
      this.#render(this.#state.view);
    } catch (error) {
      // A bug in an app's view must show in the console, and not pass for a lost connection.
      reportError(error);
    }
  }
}

/** @param {Json} snapshot */
function endOf(snapshot) {
  if (isDeclined(snapshot)) return "has stopped, as I declined its question.";
  if (snapshot.status === "canceled") return "was canceled.";
  return `has ${snapshot.status}. If you have not seen the outcome, get it with job_wait.`;
}

/** Some hosts drop `_meta`, so the shape counts too. @param {Json} answer */
function isSnapshot({ _meta, structuredContent: data }) {
  const kind = _meta?.["mcp-jobs/kind"];
  return kind ? kind === "snapshot" : Boolean(data?.jobId && data.sequence && data.status);
}

/** @param {Json} answer */
const jobIdOf = (answer) => (isSnapshot(answer) ? answer.structuredContent.jobId : answer._meta?.["mcp-jobs/jobId"]);

/**
 * Connects to the host, and calls `render` whenever the job changes.
 * @param {(view: JobView) => void} render
 */
export const followJob = (render) => new Follower(render);
