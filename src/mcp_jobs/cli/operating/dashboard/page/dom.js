// Elements from data. Strings only ever become text nodes or attribute values, so users' text stays text.

import { to } from "./address.js";

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

const SVG_TAGS = new Set(["svg", "g", "rect", "path", "title"]);

/**
 * @param {string} name a tag and its classes, as in "td.muted.cut"
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes);
  for (const [attribute, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(attribute, String(value));
  }
  element.append(...nodes(children.flat()));
  return element;
}

/**
 * Spells out control characters, and the marks that would reverse the text around them, as the terminal's commands do.
 * @param {string} text
 */
function printable(text) {
  return text.replace(/[^\P{Cc}\t\n]|[\u2028-\u202e\u2066-\u2069]/gu, (mark) => {
    const code = mark.charCodeAt(0).toString(16);
    return mark === "\r" ? "\\r" : code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
  });
}

/** @param {Child[]} children */
function nodes(children) {
  return children
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : document.createTextNode(printable(String(child)))));
}

/**
 * Makes `parent` hold `children`, changing only what differs: focus, selection and scrolling outlive a refresh.
 * An element with a `data-key` is only ever reused for the same key, wherever that has moved.
 * One with `data-own` as well is left as it is, since other code fills it.
 * @param {Element} parent
 * @param {...Child} children
 */
export function patch(parent, ...children) {
  const wanted = nodes(children);
  const keys = new Set(wanted.map(keyOf));
  for (const old of [...parent.childNodes]) if (keyOf(old) && !keys.has(keyOf(old))) old.remove();
  const keyed = new Map([...parent.childNodes].map((old) => [keyOf(old), old]));
  wanted.forEach((node, place) => {
    const here = parent.childNodes[place] ?? null;
    const old = keyOf(node) ? keyed.get(keyOf(node)) : here && !keyOf(here) && here;
    if (!old) parent.insertBefore(node, here);
    else {
      if (old !== here) parent.insertBefore(old, here);
      update(old, node);
    }
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/** @param {Node} node */
function keyOf(node) {
  return node instanceof Element ? node.getAttribute("data-key") : null;
}

/**
 * A button is never reused for another action, or a click or a key meant for Cancel could land on Retry.
 * @param {ChildNode} old
 * @param {Node} node
 */
function update(old, node) {
  if (old.isEqualNode(node) || (old instanceof Element && old.hasAttribute("data-own"))) return;
  const isSame =
    old instanceof Element &&
    node instanceof Element &&
    old.tagName === node.tagName &&
    ["data-action", "data-subject"].every((name) => old.getAttribute(name) === node.getAttribute(name));
  if (!isSame) return old.replaceWith(node);
  for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of node.attributes) old.setAttribute(name, value);
  patch(old, ...node.childNodes);
}

/** @type {WeakMap<Element, string>} The address at which each part was last drawn. */
const drawnAt = new WeakMap();

/**
 * As `patch`, but while the pointer is on a link, a change that brings or removes links waits.
 * @param {Element} parent
 * @param {...Child} children
 */
export function patchSteadily(parent, ...children) {
  const fresh = h("div", {}, ...children);
  /** @param {Element} root */
  const targets = (root) => [...root.querySelectorAll("a")].map((link) => link.dataset.to).join();
  const isAimedAt = parent.querySelector("a:hover") && matchMedia("(hover: hover)").matches;
  if (isAimedAt && drawnAt.get(parent) === location.hash && targets(parent) !== targets(fresh)) return;
  drawnAt.set(parent, location.hash);
  patch(parent, ...fresh.childNodes);
}

/** @param {string} selector */
export function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * @param {string} name the table's class
 * @param {string[]} headings
 * @param {Element[]} rows
 */
export function table(name, headings, rows) {
  const top = headings.map((heading) => h(`th.${heading.toLowerCase()}`, {}, heading));
  return h(`table.${name}`, {}, h("thead", {}, h("tr", {}, top)), h("tbody", {}, rows));
}

/**
 * A tool's name, which a narrow place breaks between its words and not within one.
 * @param {string} name
 */
export function toolName(name) {
  return h("span", {}, ...name.split(/(?<=[_/.])(?![_/.])/).map((word, at) => [at > 0 && h("wbr"), word]));
}

/** @param {string} job */
export function jobLink(job) {
  return h("a", to({ job }), h("code", {}, job));
}

/** @param {string} status of a job, an attempt, a worker or a delivery */
export function badge(status) {
  return h("span.badge", { "data-status": status }, status);
}

/**
 * @param {string} name the element, with its classes
 * @param {string} action
 * @param {Child} text
 * @param {Attributes} [attributes] `data-subject` says what the action is for.
 */
export function button(name, action, text, attributes) {
  return h(name, { type: "button", "data-action": action, ...attributes }, text);
}

/**
 * The action and the subject of the button that was clicked.
 * @param {MouseEvent} event
 */
export function clicked({ target, detail }) {
  const found = /** @type {Element} */ (target).closest("[data-action]");
  // The second half of a double click was aimed at whatever stood here before the first.
  return found instanceof HTMLElement && detail <= 1 ? found.dataset : {};
}

/**
 * @param {string} title
 * @param {Child} body
 * @param {Child} [remark]
 */
export function section(title, body, remark) {
  return body && h("section", {}, h("h3", {}, title, remark && h("small", {}, " ", remark)), body);
}

/**
 * @param {string} text
 * @param {string} name of the element
 */
export function block(text, name) {
  return h(name, { tabindex: 0 }, h("span", {}, text.replaceAll("\r\n", "\n").trimEnd()));
}
