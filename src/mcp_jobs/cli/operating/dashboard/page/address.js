// The page's state. It lives in the address, so that Back, Reload and a copied link keep it.

/** @typedef {Record<string, string | undefined>} Changes An empty value removes its part. */

export const NO_FILTERS = { status: "", tool: "", owner: "", server: "", since: "", until: "", parent: "", before: "" };

export function state() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Changes} changes */
function hashWith(changes) {
  const entries = Object.entries({ ...state(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(/** @type {string[][]} */ (entries))}`;
}

/**
 * The attributes of a link. A click applies its changes to the address as it is then, and not as it was when drawn.
 * @param {Changes} changes
 */
export function to(changes) {
  return { href: hashWith(changes), "data-to": JSON.stringify(changes) };
}

/**
 * @param {Changes} changes
 * @param {{replace?: boolean}} [how] `replace` adds no step for Back.
 */
export function go(changes, { replace } = {}) {
  const hash = hashWith(changes);
  if (hash !== hashWith({})) history[replace ? "replaceState" : "pushState"](null, "", hash);
  dispatchEvent(new Event("hashchange"));
}

/** @param {MouseEvent} event */
export function followLink(event) {
  const link = /** @type {Element} */ (event.target).closest("[data-to]");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  /** @type {Changes} */
  const changes = JSON.parse(link.getAttribute("data-to") ?? "");
  go(changes);
  // A link that changes the list from afar would seem to do nothing. On a wide screen, a count has the list in view.
  const list = /** @type {Element} */ (document.querySelector("#list"));
  const isNear = link.closest("#counts") && list.getBoundingClientRect().top < (2 / 3) * innerHeight;
  if ("before" in changes && !isNear) list.scrollIntoView();
}

/**
 * The browser gives up on the old place after a reload, as the page is short until its data has come.
 * @param {Promise<unknown>} drawn
 */
export async function keepPlace(drawn) {
  const [hash, top] = JSON.parse(sessionStorage.getItem("place") ?? "[]");
  addEventListener("pagehide", () => sessionStorage.setItem("place", JSON.stringify([location.hash, scrollY])));
  await drawn;
  if (hash === location.hash) scrollTo(0, top);
}

/**
 * The id in what someone pasted, such as "jobId: `job_k3x…`." or a result's URI.
 * @param {string} text
 */
export function jobIdIn(text) {
  const found = text.toLowerCase().match(/job_[a-z0-9]+/g) ?? [];
  return found.sort((one, other) => other.length - one.length)[0];
}

export const NO_JOB_ID = "That holds no job id. An id starts with “job_”.";
