// What a job has made: its result, its files and its partial results.

import { urlOf } from "./api.js";
import { block, h, section } from "./dom.js";
import { count, counted } from "./format.js";

/** @import { Result, Story } from "./api.js" */
/** @import { Child } from "./dom.js" */

const LARGEST_PREVIEW = 20_000_000; // bytes

/**
 * @param {Story} job
 * @param {Result} [result]
 */
export function outputs(job, result) {
  const rest = result && result.count > result.parts.length;
  const whole = rest && [
    `${count(result.parts.length)} of ${counted(result.count, "part")}. `,
    openAll(job, "values/result"),
  ];
  return [
    section(
      job.error ? "What the tool said" : "Result",
      job.hasResult && parts(job, result),
      whole && h("span", {}, whole),
    ),
    section("Files", files(job)),
    section("Partial results", partials(job), job.partialCount > job.partials.length && latestOf(job)),
  ];
}

/**
 * @param {Story} job
 * @param {string} path
 */
export function openAll(job, path) {
  return h("a", { href: urlOf(`jobs/${job.jobId}/${path}`), target: "_blank" }, "Open all of it");
}

/**
 * @param {Story} job
 * @param {Result} [result]
 */
function parts(job, result) {
  if (!result) return h("p.muted", {}, "Loading…");
  const items = result.parts.map((part, place) => {
    const url = urlOf(`jobs/${job.jobId}/result/${place}`);
    const text = part.text && block(part.isCut ? `${part.text}…` : part.text, "pre");
    return h("li", {}, preview(part, url) || text, caption(part, url, part.isCut && ". Only its start is shown."));
  });
  return h("ul.parts", {}, items);
}

/** @param {Story} job */
function files(job) {
  const items = (job.files ?? []).map((file) => {
    const url = addressOf(job, file);
    const elsewhere =
      !url && h("p.muted", {}, "This machine cannot reach the server's files. ", h("code", {}, file.uri));
    return h("li", { "data-key": file.name }, job.filesAreHere && preview(file, url), caption(file, url), elsewhere);
  });
  return items.length > 0 && h("ul.parts.files", { tabindex: 0 }, items);
}

/**
 * @param {Story} job
 * @param {{name: string, size: number, uri: string}} file
 */
function addressOf(job, { name, size, uri }) {
  // With the size, a picture that the job has replaced is loaded anew.
  if (job.filesAreHere) return urlOf(`jobs/${job.jobId}/files/${encodeURIComponent(name)}?size=${size}`);
  return /^https?:/.test(uri) ? uri : "";
}

/**
 * A picture or a sound, and else false. In an `img`, an SVG runs no script.
 * @param {{name: string, mimeType: string, size: number}} file
 * @param {string} src
 */
function preview({ name, mimeType, size }, src) {
  if (mimeType.startsWith("audio/")) return h("audio", { src, controls: true, preload: "none", "aria-label": name });
  return mimeType.startsWith("image/") && size <= LARGEST_PREVIEW && h("img", { src, alt: name, loading: "lazy" });
}

/**
 * @param {{name: string, mimeType: string, size: number}} file
 * @param {string} href
 * @param {Child} [remark]
 */
function caption({ name, mimeType, size }, href, remark) {
  const title = href ? h("a", { href, download: "", rel: "noreferrer" }, name) : h("b", {}, name);
  return h("p", {}, title, h("span.muted", {}, ` ${counted(size, "byte")}, ${mimeType}`, remark));
}

/** @param {Story} job */
function partials(job) {
  const items = job.partials.map(({ place, key, text, isText, isCut, log }) => {
    const file = job.files?.find(({ name }) => name === log); // it is attached when its command ends
    const href = file && addressOf(job, file);
    const whole = href
      ? h("a", { href, download: "" }, "Save the whole log")
      : isCut && openAll(job, `partials/${place}`);
    const body = block(text, log ? "pre.tail.terminal" : isText ? "pre.tail" : "pre");
    return h("li", { "data-key": place }, h("p", {}, h("b", {}, key), " ", whole), body);
  });
  return items.length > 0 && h("ul.parts.partials", {}, items);
}

/** @param {Story} job */
function latestOf(job) {
  return h("span", {}, `the last ${job.partials.length} of ${count(job.partialCount)}. `, openAll(job, "partials"));
}
