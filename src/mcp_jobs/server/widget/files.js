// The files that a job has attached.
import { attempt, h } from "./dom.js";
import { showMedia } from "./results.js";
import { handOver } from "./taking.js";
import { paged } from "./value.js";

/**
 * @typedef {import("./host.js").Host} Host
 * @typedef {{name: string, mimeType: string, size: number, uri: string}} JobFile
 */

const LARGEST_READ = 10 * 1024 * 1024; // what the server gives to `resources/read`
const LARGEST_PICTURE = 2_000_000;
const UNITS = ["kB", "MB", "GB", "TB"];

/** @param {JobFile} file */
const isPicture = ({ mimeType, size }) => mimeType.startsWith("image/") && size <= LARGEST_PICTURE;

/** The list, which keeps the rows of the files that have not changed, with their pictures. */
export function fileList() {
  const element = h("div", { class: "attached" });
  /** @type {Map<string, HTMLElement>} */
  let rows = new Map();
  let shown = "";

  /** @param {JobFile[]} files @param {boolean} areFinal @param {Host} host */
  function update(files, areFinal, host) {
    // No event tells of a file that is replaced by one of the same size, so a picture is read again at the end.
    const keyOf = (/** @type {JobFile} */ file) => JSON.stringify([file, isPicture(file) && areFinal]);
    if (shown === files.map(keyOf).join()) return;
    shown = files.map(keyOf).join();
    const earlier = rows;
    rows = new Map();
    /** @param {JobFile} file */
    function rowOf(file) {
      const row = earlier.get(keyOf(file)) ?? showFile(file, host);
      rows.set(keyOf(file), row);
      return row;
    }
    const list = h("ul", { class: "files", "aria-label": "Files" });
    element.replaceChildren(...(files.length ? [paged(list, list, files, rowOf)] : []));
  }
  return { element, update };
}

/** @param {JobFile} file @param {Host} host */
function showFile(file, host) {
  const ways = waysToSave(file, host);
  const problem = h("p", { class: "problem", role: "alert" });
  const place = h(
    "p",
    { class: "muted place", hidden: ways.length > 0 && !file.uri.startsWith("file:") },
    placeOf(file),
  );
  async function save() {
    for (const way of ways) {
      const answer = await way().catch(() => undefined);
      if (answer && !answer.isError) return;
      if (answer) break; // the user may have said no, and must not be asked again in another way
    }
    place.hidden = false;
    throw new Error("The file was not downloaded.");
  }
  const button = h("button", { "aria-label": `Download ${file.name}`, onclick: attempt(problem, save) }, "Download");
  const title = h("p", {}, h("b", {}, h("bdi", {}, file.name)), " ", h("span", { class: "muted" }, sizeOf(file)));
  const row = h("li", {}, h("div", {}, title, place, problem), ways.length > 0 && button);
  // A picture that cannot be read is still offered as a file.
  addPicture(row, file, host).catch(() => {});
  return row;
}

/** @param {HTMLElement} row @param {JobFile} file @param {Host} host */
async function addPicture(row, file, host) {
  if (!isPicture(file) || !host.capabilities.serverResources) return;
  const { contents } = await host.request("resources/read", { uri: file.uri });
  const picture = showMedia(contents[0], file.name);
  if (!(picture instanceof HTMLImageElement)) return;
  await picture.decode();
  row.append(h("figure", {}, picture));
}

/** Best first: a browser streams a link of any size. @param {JobFile} file @param {Host} host */
function waysToSave(file, host) {
  const { name, size, uri } = file;
  const { openLinks, downloadFile, serverResources } = host.capabilities;
  const open = () => host.request("ui/open-link", { url: uri });
  const handOverLink = () => host.request("ui/download-file", { contents: [{ type: "resource_link", ...file }] });
  async function handOverBytes() {
    const { contents } = await host.request("resources/read", { uri });
    return handOver(host, name, contents[0]);
  }
  return [
    ...(openLinks && /^https?:/.test(uri) ? [open] : []),
    ...(downloadFile && serverResources && size <= LARGEST_READ ? [handOverBytes] : []),
    ...(downloadFile && !uri.startsWith("file:") ? [handOverLink] : []),
  ];
}

/** Where to find it without a button. @param {JobFile} file */
function placeOf({ uri }) {
  if (/^https?:/.test(uri)) return uri;
  if (!uri.startsWith("file:")) return "Ask for it in the chat.";
  const path = decodeURIComponent(uri.replace(/^file:\/\/(?=\/)|^file:/, ""));
  return /^\/[A-Za-z]:/.test(path) ? path.slice(1).replaceAll("/", "\\") : path;
}

/** @param {JobFile} file */
function sizeOf({ size }) {
  if (size < 1000) return `${size} ${size === 1 ? "byte" : "bytes"}`;
  const rounded = Number(size.toPrecision(3));
  const power = Math.min(Math.floor(Math.log10(rounded) / 3), UNITS.length);
  return `${rounded / 1000 ** power} ${UNITS[power - 1]}`;
}
