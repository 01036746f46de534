// What the job has made: its result, files, texts and partial results. All of it stays, however the job ends.
import { h, keyed, slot } from "./dom.js";
import { fileList } from "./files.js";
import { showBlock, showResult } from "./results.js";
import { textStreams } from "./texts.js";
import { hasEnded } from "./tracker.js";
import { showValue } from "./value.js";

/**
 * @typedef {import("./tracker.js").Json} Json
 * @typedef {import("./state.js").JobView} JobView
 */

const MAX_CARDS = 24;

/** @param {import("./follow.js").Follower} job @param {import("./panel.js").Options} options */
export function jobOutput(job, { partial, result }) {
  const summary = slot(h("p", { class: "summary" }), (/** @type {string | undefined} */ text) => text);
  const loading = slot(h("p", { class: "muted" }), (/** @type {boolean} */ waits) => waits && "Loading the result…");
  const value = slot(h("div", { class: "written" }), (/** @type {JobView["result"]} */ ready) => {
    if (!ready || ready.value === null || ready.value === "") return;
    return result ? h("div", { class: "result" }, result(ready.value, job)) : showResult(ready, job.host);
  });
  const blocks = slot(
    h("div", { class: "stack" }),
    (/** @type {Json[] | undefined} */ all, /** @type {string} */ uris) =>
      all?.filter(({ uri }) => !JSON.parse(uris).includes(uri)).map((block, at) => showBlock(block, at, job.host)),
  );
  const files = fileList();
  const texts = textStreams();
  const cards = keyed(h("ul", { class: "cards", "aria-label": "Partial results" }), (key, data) =>
    h("li", {}, partial ? partial(key, data) : h("div", {}, h("h2", {}, key), showValue(data, 1))),
  );
  const caption = h("summary", { hidden: true }, "Partial results");
  const folder = h("details", { open: true, hidden: true, class: "partials" }, caption, cards.element);
  let limit = MAX_CARDS;
  function showAll() {
    limit = Number.POSITIVE_INFINITY;
    update(view);
  }
  const earlier = h("button", { class: "link", hidden: true, onclick: showAll }, "Show earlier results");

  /** @type {JobView} */
  let view;
  /** @param {JobView} current */
  function update(current) {
    view = current;
    const isStreamed = (/** @type {string} */ key) => !partial && (view.written.has(key) || view.commands.has(key));
    const streamed = [...view.partials].filter(([key]) => isStreamed(key));
    const others = [...view.partials].filter(([key]) => !isStreamed(key));
    const attached = (view.status !== "expired" && view.snapshot.files) || [];
    // A job often returns the text that it has streamed, and its reader is already in that one.
    const isRepeat = !result && streamed.slice(-limit).some(([, text]) => text === view.result?.value);
    summary.update(view.summary);
    loading.update(view.status === "completed" && !view.result && view.connection !== "unavailable");
    value.update(isRepeat ? undefined : view.result);
    blocks.update(view.result?.blocks, JSON.stringify(attached.map((/** @type {Json} */ file) => file.uri)));
    files.update(attached, hasEnded(view.status), job.host);
    texts.update(streamed.slice(-limit), view.commands, job.host);
    cards.update(others.slice(-limit).map(([key, data]) => [key, (!partial && view.exactPartials.get(key)) || data]));
    earlier.hidden = Math.max(streamed.length, others.length) <= limit;
    folder.hidden = !others.length;
    // Beside a result, the cards get a caption. An app that draws its own result has them folded away at first.
    if (caption.hidden === Boolean(view.result)) folder.open = !(view.result && result);
    caption.hidden = !view.result;
  }
  const top = [summary, loading, value, blocks, files].map(({ element }) => element);
  return { elements: [...top, earlier, folder, texts.element], update };
}
