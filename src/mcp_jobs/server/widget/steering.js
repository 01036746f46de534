// The box in which a person tells a running job to change course, and what became of each text.
import { attempt, h } from "./dom.js";

/** @param {HTMLElement} problem @param {import("./follow.js").Follower} job */
export function steeringBox(problem, job) {
  const input = h("input", {
    type: "text",
    placeholder: "Tell the job what to change",
    "aria-label": "Message to the job",
    // There is no form, as a host's sandbox may forbid submitting one.
    onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && !event.isComposing && button.click(),
  });
  async function sendTyped() {
    const typed = input.value;
    if (!typed.trim()) return input.focus();
    await job.steer(typed.trim());
    if (input.value !== typed) return;
    input.value = "";
    forgetDraft();
  }
  const button = h("button", { onclick: attempt(problem, sendTyped) }, "Steer");
  const box = h("div", { class: "steering" }, input, button);
  const forgetDraft = job.memory.keepDraft(box, "steering");
  return box;
}

/** @param {string[]} sent From this view. @param {string[]} unread From anywhere, such as the chat. */
export function showSteered(sent, unread) {
  const others = [...sent];
  // A job reads its texts in order, so of two equal ones it is the later that is unread.
  for (const text of unread) if (others.includes(text)) others.splice(others.lastIndexOf(text), 1);
  const lines = unread.map((text) => h("p", {}, h("b", {}, "Not read: "), text));
  const why = h("p", {}, `The job ended before it read ${unread.length > 1 ? "these" : "this"}.`);
  return [
    ...others.map((text) => h("p", { class: "muted" }, `Sent: ${text}`)),
    unread.length > 0 && h("div", { class: "notice warning" }, lines, why),
  ];
}
