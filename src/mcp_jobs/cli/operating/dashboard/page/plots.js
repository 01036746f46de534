// The two plots. They stretch to any width, so their labels are HTML beside the drawing.

import { to } from "./address.js";
import { h } from "./dom.js";
import { clock, count, duration } from "./format.js";

/** @import { Overview, Period } from "./api.js" */

const ENDS = ["completed", "failed", "canceled"];
const SPANS = ["10m", "1h", "24h", "7d"];
const HEIGHT = 100;
const ROUND_SECONDS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 40, 60, 120, 240, 600, 1200, 2400];

/** @param {Overview} overview */
export function plots({ history, periodSeconds, span: chosen }) {
  const spans = SPANS.map((span) => h("a", { ...to({ span }), "aria-current": span === chosen }, span));
  return [
    throughput(history, periodSeconds, h("nav.choice", { "aria-label": "Time span" }, spans)),
    durations(history),
  ];
}

/**
 * @param {Period[]} history
 * @param {number} periodSeconds
 * @param {Element} spans
 */
function throughput(history, periodSeconds, spans) {
  const top = roundUp(Math.max(...history.map(({ counts }) => sum(ENDS.map((end) => counts[end])))));
  const columns = history.map((period, place) => {
    let below = 0;
    const bars = ENDS.map((end) => {
      below += period.counts[end];
      return bar(place, below / top, period.counts[end] / top, end);
    });
    return column(place, period, ENDS.map((end) => `${count(period.counts[end])} ${end}`).join(", "), bars);
  });
  const legend = ENDS.map((end) => key(end, `${count(sum(history.map(({ counts }) => counts[end])))} ${end}`));
  const heading = [h("h2", {}, "Throughput ", h("small", {}, `jobs ended per ${duration(periodSeconds)}`)), spans];
  return figure(heading, history, columns, [top, top / 2, 0].map(count), legend);
}

/** @param {Period[]} history */
function durations(history) {
  const longest = Math.max(...history.map((period) => period.longestSeconds ?? 0));
  const unit = longest > 86400 ? 86400 : 3600;
  const top = ROUND_SECONDS.find((round) => round >= longest) ?? roundUp(longest / unit) * unit;
  const columns = history.map((period, place) => {
    const { meanSeconds: mean = 0, longestSeconds: most = 0 } = period;
    const bars = [bar(place, most / top, most / top, "longest"), bar(place, mean / top, mean / top, "mean")];
    const told = period.counts.completed ? `mean ${duration(mean)}, longest ${duration(most)}` : "none completed";
    return column(place, period, told, bars);
  });
  const completed = sum(history.map(({ counts }) => counts.completed));
  const mean = sum(history.map(({ counts, meanSeconds = 0 }) => counts.completed * meanSeconds)) / completed;
  const legend = completed
    ? [key("mean", `mean ${duration(mean)}`), key("longest", `longest ${duration(longest)}`)]
    : [h("span", {}, "No job completed in this time.")];
  const heading = [h("h2", {}, "Duration ", h("small", {}, "from creation to completion"))];
  return figure(heading, history, columns, [duration(top), duration(top / 2), "0"], legend);
}

/**
 * @param {Element[]} heading
 * @param {Period[]} history
 * @param {Element[]} columns
 * @param {string[]} levels
 * @param {Element[]} legend
 */
function figure(heading, history, columns, levels, legend) {
  const width = history.length;
  const times = [clock(history[0].start, "short"), clock(history[width / 2].start, "short"), "now"];
  const grid = h("path.grid", { d: [0, HEIGHT / 2, HEIGHT].map((y) => `M0 ${y}H${width}`).join("") });
  const view = { viewBox: `0 0 ${width} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": true };
  /** @param {string} text */
  const label = (text) => h("span", {}, text);
  return h(
    "section.card",
    {},
    h("header", {}, heading),
    h(
      "div.plot",
      {},
      h("div.levels", {}, levels.map(label)),
      h("svg", view, grid, columns),
      h("div.times", {}, times.map(label)),
    ),
    h("p.legend", {}, legend),
  );
}

/**
 * @param {number} place
 * @param {Period} period
 * @param {string} told
 * @param {(Element | false)[]} bars
 */
function column(place, period, told, bars) {
  const whole = h("rect.whole", { x: place, width: 1, height: HEIGHT });
  return h("g", {}, h("title", {}, `${clock(period.start)}: ${told}`), whole, bars);
}

/**
 * A bar whose top and height are shares of the plot's height. One job among thousands still shows.
 * @param {number} place
 * @param {number} top
 * @param {number} height
 * @param {string} status
 */
function bar(place, top, height, status) {
  const shown = Math.max(height * HEIGHT, 1);
  const y = Math.min(HEIGHT * (1 - top), HEIGHT - shown);
  return height > 0 && h("rect", { x: place + 0.12, y, width: 0.76, height: shown, "data-status": status });
}

/**
 * @param {string} status
 * @param {string} text
 */
function key(status, text) {
  return h("span.dot", { "data-status": status }, text);
}

/**
 * A round, even number that is no less.
 * @param {number} number
 */
function roundUp(number) {
  const size = 10 ** Math.floor(Math.log10(Math.max(number, 1)));
  return size * ([2, 4, 6, 8].find((round) => round * size >= number) ?? 10);
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
