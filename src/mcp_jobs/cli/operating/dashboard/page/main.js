// Joins the address, the server and the page.

import { followLink, keepPlace, state } from "./address.js";
import { keepFresh, Offline } from "./api.js";
import { find, h, patch, patchSteadily } from "./dom.js";
import { showChoices, showFilters } from "./filters.js";
import { drawJobs, drawListError, forgetAim, listPath, watchAim } from "./jobs.js";
import { counts, deliveries, side } from "./overview.js";
import { showPanel } from "./panel.js";
import { plots } from "./plots.js";

/** @import { Overview } from "./api.js" */

/**
 * @param {string} status gives the dot its colour
 * @param {string} word
 * @param {string[]} notices
 */
function showPulse(status, word, notices) {
  patch(find("#trouble"), ...notices.map((notice) => h("p", {}, notice)));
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

const refreshOverview = keepFresh(
  () => `overview?${new URLSearchParams({ span: state().span ?? "", state: state().state ?? "" })}`,
  drawOverview,
  (error) => showPulse("failed", "Offline", [error.message]),
);
const refreshList = keepFresh(listPath, drawJobs, (error) => error instanceof Offline || drawListError(error));

function followAddress() {
  showFilters();
  showPanel();
  forgetAim();
  return Promise.all([refreshList(), refreshOverview()]);
}

watchAim(refreshList);
addEventListener("click", followLink);
addEventListener("hashchange", followAddress);
keepPlace(followAddress());
