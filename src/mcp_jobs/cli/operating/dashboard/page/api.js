// The server's data.

/**
 * @typedef {{counts: Record<string, number>, meanSeconds?: number, longestSeconds?: number}} Tally
 * @typedef {Tally & {start: string}} Period
 * @typedef {{worker: string, jobs: number, tools: string[], silent: boolean}} Worker
 * @typedef {{worker: string, server: string, kind: string, host: string, pid: number, slots: number,
 *   slotsInUse: number, startedAt: string, silent: boolean, log?: string}} Process
 * @typedef {{key: string, holder: string, tool: string, inLine: number}} Key
 * @typedef {{server: string, tool: string, cron: string, tz: string, nextAt: string, lastJob?: string,
 *   lastStatus?: string, skipping?: boolean}} Schedule
 * @typedef {{id: string, url: string, type: string, jobId?: string, state: string, attempts: number, error?: string,
 *   createdAt: string, nextAttemptAt?: string}} Delivery
 * @typedef {Tally & {ledger: string, servers: string[], queue: {length: number, oldestSeconds?: number},
 *   slots: {total: number, inUse: number}, workers: Worker[], processes: Process[], keys: Key[], keyCount: number,
 *   schedules: Schedule[], notices: string[], tools: (Tally & {server: string, tool: string})[],
 *   pauses: {server: string, tool: string}[], pausable: string[], span: string,
 *   periodSeconds: number, history: Period[], deliveries: Delivery[], now: number}} Overview
 * @typedef {{jobId: string, tool: string, server: string, owner?: string, ownerName: string, ownerIssuer?: string,
 *   status: string, percentage: number, doing: string, attempt: number, sequence: number, createdAt: string,
 *   updatedAt: string, endedAt?: string, worker?: string, folder?: string, cleanup?: string, retryOf?: string,
 *   cancelRequested?: boolean, parentId?: string, waitingFor?: string, wakesAt?: string, wakeWords?: string,
 *   holdupText?: string, stalled?: boolean, exclusive?: string, keyHolder?: string, cause?: string,
 *   arguments: string, actions: string[], retriedAs?: string, failedStep?: string, done?: number, total?: number,
 *   error?: {code: string, message: string, hint?: string}}} Job
 * @typedef {{jobs: Job[], kept: Job[], hasMore: boolean, newer?: string, severalServers: boolean, now: number}} JobPage
 * @typedef {{key: string, startedAt: string, endedAt: string, value: string, byCleanup?: boolean}} Step
 * @typedef {{key: string, message: string, schema: Record<string, any>, answeredBy: string, expiresAt: string,
 *   jobId?: string}} Question
 * @typedef {{counts: Record<string, number>, jobs: (Job & {children?: Brood})[]}} Brood
 * @typedef {{place: number, key: string, text: string, isText: boolean, isCut: boolean, log?: string}} PartialResult
 * @typedef {{parts: {name: string, mimeType: string, size: number, text?: string, isCut?: boolean}[],
 *   count: number}} Result
 * @typedef {{jobId: string, outcome: string, tool?: string, error?: {message: string}}} Outcome
 * @typedef {Job & {now: number, hasResult: boolean, traceback?: string, tracebackTitle?: string,
 *   cleanupFailure?: string, noRetry?: {text: string, jobId?: string}, steps: Step[], stepCount: number,
 *   answers: Step[], deliveries: Delivery[], openQuestions: Question[], ancestors: Job[], children?: Brood,
 *   origin?: {jobId: string, tool: string}, filesAreHere: boolean,
 *   files?: {name: string, mimeType: string, size: number, uri: string}[],
 *   attempts: {attempt: number, outcome: string, message?: string, endedAt?: string}[],
 *   partials: PartialResult[], partialCount: number,
 *   events: {type: string, timestamp: string, text: string, until?: string}[]}} Story
 */

const SHORTEST_REST = 1000;
const LONGEST_REST = 5000;
const REST_PER_WORK = 5; // a slow ledger is asked less often
const PATIENCE = 30_000;

/** A failure of the connection itself, and not of one request. */
export class Offline extends Error {}

/** @param {string} path */
export function urlOf(path) {
  const url = new URL(`api/${path}`, location.href);
  url.searchParams.set("token", new URLSearchParams(location.search).get("token") ?? "");
  return url.href;
}

/**
 * @param {string} path
 * @param {object} [body] makes it a POST
 */
export async function askText(path, body) {
  const request = body && { method: "POST", body: JSON.stringify(body) };
  const lose = () => {
    throw new Offline("The dashboard does not answer, so this page is out of date. Is “mcp-jobs dashboard” running?");
  };
  const response = await fetch(urlOf(path), { ...request, signal: AbortSignal.timeout(PATIENCE) }).catch(lose);
  const text = await response.text().catch(lose);
  if (response.ok) return text;
  if (response.headers.get("content-type") !== "application/json") throw new Offline(text);
  const { error } = JSON.parse(text);
  // A refused answer has a line for each wrong field, and the hint must not join the last of them.
  const words = [error.message, error.hint].filter(Boolean).join(error.message.includes("\n") ? "\n" : " ");
  throw new (response.status === 503 ? Offline : Error)(words);
}

/**
 * @param {string} path
 * @param {object} [body] makes it a POST
 */
export async function ask(path, body) {
  return JSON.parse(await askText(path, body));
}

/**
 * Keeps one part of the page fresh while it is in view. Returns a function that refreshes it at once.
 * @param {() => string | undefined} path what to ask for, if anything
 * @param {(data: any) => void} draw
 * @param {(error: Error) => void} fail
 */
export function keepFresh(path, draw, fail) {
  let latest = 0;
  let timer = 0;
  /** @type {Promise<any>} */
  let request = Promise.resolve();
  async function refresh() {
    clearTimeout(timer);
    const turn = ++latest;
    await request.catch(() => {}); // one at a time, or each letter typed into a filter would start a search
    const [asked, began] = [path(), performance.now()];
    if (turn !== latest || !asked || document.hidden) return;
    try {
      request = ask(asked);
      const data = await request;
      if (turn === latest) draw(data);
    } catch (error) {
      if (turn === latest) fail(/** @type {Error} */ (error));
    }
    const rest = Math.min(LONGEST_REST, REST_PER_WORK * (performance.now() - began));
    if (turn === latest) timer = setTimeout(refresh, Math.max(SHORTEST_REST, rest));
  }
  document.addEventListener("visibilitychange", refresh);
  return refresh;
}
