// Joins the address, the server and the page.

import { followLink, keepPlace, state } from "./address.js";
import { ask, keepFresh, Offline } from "./api.js";
import { clicked, find, h, patch, patchSteadily } from "./dom.js";
import { showChoices, showFilters } from "./filters.js";
import { drawJobs, drawListError, forgetAim, listPath, watchAim } from "./jobs.js";
import { counts, deliveries, side } from "./overview.js";
import { showPanel } from "./panel.js";
import { plots } from "./plots.js";

/** @import { Overview } from "./api.js" */

/** Why the latest pause or resume failed. */
let problem = "";

/**
 * @param {string} status gives the dot its colour
 * @param {string} word
 * @param {string[]} notices
 */
function showPulse(status, word, notices) {
  patch(find("#trouble"), ...[...notices, problem].map((notice) => notice && h("p", {}, notice)));
  patch(find("#pulse"), h("span.dot", { "data-status": status }, word));
}

/** @param {Overview} overview */
function drawOverview(overview) {
  const { notices, processes } = overview;
  if (processes.every(({ silent }) => silent)) showPulse(notices.length ? "failed" : "", "No server", notices);
  else if (notices.length) showPulse("warning", "Held up", notices);
  else showPulse("completed", "Live", []);
  patch(find("#ledger"), h("b", {}, overview.servers.join(", ")), overview.ledger);
  patch(find("#counts"), ...counts(overview));
  patch(find("#plots"), ...plots(overview));
  patchSteadily(find("#side"), ...side(overview));
  patchSteadily(find("#deliveries"), ...deliveries(overview));
  showChoices(overview);
}

function overviewPath() {
  const { span = "", state: delivery = "", keys = "" } = state();
  return `overview?${new URLSearchParams({ span, state: delivery, keys })}`;
}

const refreshOverview = keepFresh(overviewPath, drawOverview, (error) =>
  showPulse("failed", error instanceof Offline ? "Offline" : "Error", [error.message]),
);
const refreshList = keepFresh(listPath, drawJobs, (error) => error instanceof Offline || drawListError(error));

function followAddress() {
  showFilters();
  showPanel();
  forgetAim();
  return Promise.all([refreshList(), refreshOverview()]);
}

/** @param {MouseEvent} event */
async function pauseOrResume(event) {
  const { action, subject } = clicked(event);
  if (!subject) return;
  problem = await ask(`tools/${action}`, JSON.parse(subject)).then(
    () => "",
    (error) => error.message,
  );
  followAddress();
}

watchAim(refreshList);
find("#side").addEventListener("click", pauseOrResume);
addEventListener("click", followLink);
addEventListener("hashchange", followAddress);
keepPlace(followAddress());
