// Ways to take something out of the view. A sandboxed frame cannot download, so it asks its host to.
import { attempt, h } from "./dom.js";

/**
 * @typedef {import("./host.js").Host} Host
 * @typedef {{mimeType?: string, text?: string, blob?: string}} Content Text, or bytes in base64.
 */

const COPIED_MS = 2000;

/** @param {Host} host @param {string} name @param {Content} content */
export function handOver(host, name, content) {
  const resource = { ...content, uri: `file:///${encodeURIComponent(name)}` }; // the host names the file by this
  return host.request("ui/download-file", { contents: [{ type: "resource", resource }] });
}

/**
 * Copy, for a text, and Download, where the host can.
 * @param {Host} host @param {string} name Of the file. @param {() => Content} content @param {boolean} isText
 */
export function takingButtons(host, name, content, isText) {
  const problem = h("p", { class: "problem", role: "alert" });
  async function download() {
    if ((await handOver(host, name, content())).isError) throw new Error("The file was not downloaded.");
  }
  function copy() {
    copyText(content().text ?? "");
    copier.textContent = "Copied";
    setTimeout(() => copier.replaceChildren("Copy"), COPIED_MS);
  }
  /** @param {string} verb @param {() => unknown} action */
  const button = (verb, action) =>
    h("button", { class: "link", "aria-label": `${verb} ${name}`, onclick: attempt(problem, action) }, verb);
  const copier = button("Copy", copy);
  const downloader = Boolean(host.capabilities.downloadFile) && button("Download", download);
  return h("div", { class: "taking" }, isText && copier, downloader, problem);
}

/** Not by `navigator.clipboard`, which needs a permission that few hosts give a view. @param {string} text */
function copyText(text) {
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!isCopied) throw new Error("This app does not let the view copy. Select the text instead.");
}
