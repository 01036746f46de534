// A job's result: its value, and the pictures, sounds and documents among its content blocks.
import { h } from "./dom.js";
import { takingButtons } from "./taking.js";
import { showValue } from "./value.js";

/**
 * @typedef {import("./tracker.js").Json} Json
 * @typedef {import("./host.js").Host} Host
 * @typedef {NonNullable<import("./state.js").JobView["result"]>} Result
 */

// Below this, a value is on screen as a whole, and is easily selected.
const LONG_VALUE = 200;

/** @param {Result} result @param {Host} host */
export function showResult({ value, exact, json }, host) {
  const isText = typeof value === "string";
  const text = isText ? value : (json ?? JSON.stringify(value));
  const content = () => ({ text, mimeType: isText ? "text/plain" : "application/json" });
  return [
    h("div", { class: "result" }, showValue(exact ?? value)),
    text.length > LONG_VALUE && takingButtons(host, isText ? "result.txt" : "result.json", content, true),
  ];
}

/** @param {Json} block @param {number} at @param {Host} host */
export function showBlock({ type, mimeType, data, name, uri, resource }, at, host) {
  if (type === "resource_link") return h("p", {}, h("b", {}, name), " ", h("span", { class: "muted place" }, uri));
  const content = resource ?? { mimeType, blob: data };
  const isText = content.text !== undefined;
  const extension = content.mimeType?.match(/\/(?:x-)?(\w+)/)?.[1].replace("mpeg", "mp3") ?? "bin";
  const fileName = resource?.uri.match(/[^/:]+$/)?.[0] ?? `${type}-${at + 1}.${extension}`;
  return h(
    "div",
    { class: "written" },
    resource && h("h2", {}, fileName),
    showMedia(content, resource ? fileName : "The job's result") || (isText && showValue(content.text)),
    takingButtons(host, fileName, () => content, isText),
  );
}

/** A picture or a sound, and else false. In an `img`, an SVG runs no script. @param {Json} content @param {string} label */
export function showMedia({ mimeType = "", blob, text }, label) {
  const [kind] = mimeType.split("/");
  if (kind !== "image" && kind !== "audio") return false;
  const src = blob === undefined ? `data:${mimeType},${encodeURIComponent(text)}` : `data:${mimeType};base64,${blob}`;
  return kind === "image" ? h("img", { src, alt: label }) : h("audio", { src, controls: true, "aria-label": label });
}
