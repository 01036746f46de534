// Calls to the server's tools, and the reading of their answers.
import { mayBeInexact, parseExactly } from "./exact.js";

/**
 * @typedef {import("./tracker.js").Json} Json
 * @typedef {import("./host.js").Host} Host
 */

// 30 MB at the default page size. More would only freeze the chat.
const MAX_PAGES = 1500;
const PAGES_AT_ONCE = 4;

/** @param {Json[]} blocks @returns {string[]} */
const textsIn = (blocks = []) => blocks.flatMap((block) => block.text ?? []);

/** @param {Json} answer */
const blocksOf = (answer) => (answer.content ?? []).filter((/** @type {Json} */ block) => block.type !== "text");

/** @param {Json} answer @returns {import("./tracker.js").Failure} */
export const failureOf = (answer) =>
  answer.structuredContent?.error ?? { code: "error", message: textsIn(answer.content).join("\n") };

/**
 * The tool's answer. A refusal is thrown, with its `code` and `hint`.
 * @param {Host} host @param {string} name @param {Json} args
 */
export async function callTool(host, name, args) {
  const answer = await host.request("tools/call", { name, arguments: args });
  if (answer.isError) throw Object.assign(new Error(), failureOf(answer));
  return answer;
}

/** The result of a call that ended at once, as a plain tool gives it. @param {Json} answer */
export function resultOf(answer) {
  const data = answer.structuredContent;
  // The SDK wraps a value that is not an object.
  const value = data ? (Object.keys(data).join() === "result" ? data.result : data) : valueIn(answer.content);
  return { value, blocks: blocksOf(answer) };
}

/** @param {Host} host @param {Json} snapshot */
export async function fetchResult(host, { jobId, resultResourceId }) {
  /** @param {number} page */
  const fetchPage = (page) => callTool(host, "job_result", { jobId, page });
  const first = await fetchPage(1);
  const blocks = blocksOf(first);
  let { text, pages } = first.structuredContent;
  if (pages > MAX_PAGES) throw Object.assign(new Error(), { code: "too_large" });
  if (pages > 1 && host.capabilities.serverResources) {
    try {
      const { contents } = await host.request("resources/read", { uri: resultResourceId });
      return resultFrom(JSON.parse(contents[0].text), contents[0].text, blocks);
    } catch {
      // Some hosts cut a large answer short. Pages always fit.
    }
  }
  for (let next = 2; next <= pages; next += PAGES_AT_ONCE) {
    const batch = Array.from({ length: Math.min(PAGES_AT_ONCE, pages - next + 1) }, (_, at) => fetchPage(next + at));
    for (const answer of await Promise.all(batch)) text += answer.structuredContent.text;
  }
  const value = parseIfJson(text);
  // A result with images and no schema is the list of its blocks.
  return blocks.length && value?.[0]?.type ? { value: valueIn(value), blocks } : resultFrom(value, text, blocks);
}

/** @param {unknown} value @param {string} text Its JSON. @param {Json[]} blocks */
const resultFrom = (value, text, blocks) => ({
  value,
  blocks,
  ...(mayBeInexact(value) && { exact: parseExactly(text), json: text }),
});

/** A tool with no output schema gives one text block for each item of a list. @param {Json[]} blocks */
function valueIn(blocks) {
  const values = textsIn(blocks).map(parseIfJson);
  return values.length > 1 ? values : (values[0] ?? null);
}

/** @param {string} text */
function parseIfJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
