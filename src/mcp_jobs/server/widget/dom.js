// Elements are built from nodes and never from markup, so a job's text stays text.

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * An element. `onclick` and the like are listeners; an attribute or child that is false or absent is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat().filter(isPresent)) element.append(child instanceof Node ? child : `${child}`);
  return element;
}

/** @param {unknown} value */
const isPresent = (value) => value !== false && value !== null && value !== undefined;

/**
 * A part of the page that is rebuilt only when its inputs change, so that focus and typing survive the polls.
 * @template {unknown[]} Inputs
 * @param {HTMLElement} element
 * @param {(...inputs: Inputs) => Child | Child[]} build
 */
export function slot(element, build) {
  /** @type {Inputs | undefined} */
  let shown;
  /** @param {Inputs} inputs */
  const update = (...inputs) => {
    if (shown?.every((input, at) => Object.is(input, inputs[at]))) return;
    shown = inputs;
    element.replaceChildren(...h("div", {}, build(...inputs)).childNodes);
  };
  return { element, update };
}

/**
 * Keeps one child for each key, and rebuilds only those whose value has changed.
 * @template T
 * @param {HTMLElement} element
 * @param {(key: string, value: T) => HTMLElement} build
 */
export function keyed(element, build) {
  /** @type {Map<string, {value: T, child: HTMLElement}>} */
  const shown = new Map();
  /** @param {[string, T][]} entries */
  function update(entries) {
    const wanted = new Map(entries);
    for (const [key, { child }] of shown) if (!wanted.has(key) && shown.delete(key)) child.remove();
    entries.forEach(([key, value], at) => {
      const old = shown.get(key);
      if (old?.value === value) return;
      const child = build(key, value);
      old?.child.remove();
      element.insertBefore(child, element.children[at] ?? null);
      shown.set(key, { value, child });
    });
  }
  return { element, update };
}

/**
 * Runs a button's action once at a time, and shows in `problem` why it failed.
 * @param {HTMLElement} problem
 * @param {() => unknown} action
 */
export function attempt(problem, action) {
  /** @param {Event} event */
  return async (event) => {
    const button = /** @type {HTMLElement} */ (event.currentTarget);
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    problem.textContent = "";
    try {
      await action();
    } catch (error) {
      const { message, hint, fromHost } = /** @type {Error & {hint?: string, fromHost?: boolean}} */ (error);
      // A host's own words, such as "Failed to fetch", say neither what failed nor what to do.
      const unanswered = `${button.textContent} failed: the server could not be reached. Try again.`;
      problem.textContent = fromHost ? unanswered : `${message} ${hint ?? ""}`.trim();
      problem.title = fromHost ? message : "";
    }
    button.ariaDisabled = null;
  };
}

/** `totalCost` or `total_cost` as "Total cost". Any other text is data, and stays as it is. @param {string} name */
export function labelOf(name) {
  if (!/^[a-z]{2,}(?:_[a-z]+|[A-Z][a-z]+)*$/.test(name)) return name;
  return (
    name[0].toUpperCase() +
    name
      .slice(1)
      .replace(/_|(?=[A-Z])/g, " ")
      .toLowerCase()
  );
}
