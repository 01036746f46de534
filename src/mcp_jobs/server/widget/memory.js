// What outlives one drawing of a view. A sandboxed frame has no storage, so only its host can keep this.

/**
 * @typedef {object} Saved
 * @property {string} [jobId] The job on show, if that may be another than the call's.
 * @property {boolean} [told] Whether the model knows of its end.
 * @property {string[]} [sent] The texts that steered it.
 * @property {Record<string, unknown[]>} [drafts] What is typed but not yet sent.
 */

const USUAL_ROOM = 4096; // bytes

export class Memory {
  /** @type {Saved} */
  saved = {};
  #host;

  /** @param {import("./host.js").Host} host */
  constructor(host) {
    this.#host = host;
  }

  load() {
    this.saved = this.#host.saved ?? {};
  }

  /** Forgets all that was kept of the job before. @param {string} jobId @param {boolean} told */
  moveTo(jobId, told = false) {
    this.saved = {};
    this.save({ jobId, told });
  }

  /** A host refuses a state that is too large, so the texts give way to the job's id. @param {Saved} changes */
  save(changes) {
    this.saved = { ...this.saved, ...changes };
    const { jobId, told, sent, drafts } = this.saved;
    const room = this.#host.capabilities.viewState?.maxBytes ?? USUAL_ROOM;
    const states = [this.saved, { jobId, told, drafts }, { jobId, told, sent }];
    this.#host.save(states.find((state) => new Blob([JSON.stringify(state)]).size <= room) ?? { jobId, told });
  }

  /**
   * Puts back what was typed in `element`, and keeps what is typed from now on, except passwords.
   * @param {HTMLElement} element @param {string} name Any text that tells this form from others.
   * @returns {() => void} Forgets the draft.
   */
  keepDraft(element, name) {
    const key = shortHash(name);
    const controls = /** @type {HTMLInputElement[]} */ ([...element.querySelectorAll("select, input")]).filter(
      ({ type }) => type !== "password",
    );
    /** @param {HTMLInputElement} control */
    const property = ({ type }) => ({ checkbox: "checked", "select-one": "selectedIndex" })[type] ?? "value";
    /** @param {unknown[]} [draft] */
    const keep = (draft) => {
      const { [key]: _, ...others } = this.saved.drafts ?? {};
      this.save({ drafts: draft ? { ...others, [key]: draft } : others });
    };
    const draft = this.saved.drafts?.[key];
    if (draft) for (const [at, control] of controls.entries()) Reflect.set(control, property(control), draft[at]);
    element.addEventListener("input", () => keep(controls.map((control) => Reflect.get(control, property(control)))));
    return () => keep();
  }
}

/** @param {string} text */
const shortHash = (text) =>
  [...text].reduce((hash, character) => (hash * 31 + character.charCodeAt(0)) >>> 0, 0).toString(36);
