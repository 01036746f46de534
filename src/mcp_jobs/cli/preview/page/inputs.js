// The controls that a tool's arguments need, and a question's fields do not: long text, JSON and files.
import { h } from "mcp-jobs";
import { choicesOf, inputFor } from "../../../server/widget/inputs.js";

/** @type {typeof inputFor} */
export function argumentInput(schema, preset, label, required) {
  if (schema.format === "file") {
    const control = h("input", { type: "file", accept: schema.accept, multiple: schema.type === "array" });
    const chosen = () => [...(control.files ?? [])];
    return { control, read: () => (control.multiple && chosen().length ? chosen() : chosen()[0]) };
  }
  if (schema.format === "json") {
    // It goes as text, which the server parses with every digit.
    const control = h("textarea", { placeholder: "JSON" }, preset);
    return { control, read: () => (control.value.trim() ? checkedJson(control.value, label) : undefined) };
  }
  if (schema.type !== "string" || schema.format || choicesOf(schema)) return inputFor(schema, preset, label, required);
  const control = h("textarea", {}, preset);
  const shown = control.value; // in which line ends are changed
  return { control, read: () => (control.value === shown ? preset : control.value) || undefined };
}

/** @param {string} text @param {string} label */
function checkedJson(text, label) {
  try {
    JSON.parse(text);
  } catch {
    throw new Error(`${label} must be JSON, such as ["a", "b"] or {"a": 1}.`);
  }
  return text;
}

/** The values with each file as a `data:` URI that has its name. @param {Record<string, unknown>} values */
export async function encoded(values) {
  const entries = Object.entries(values).map(async ([name, value]) => [name, await withFilesRead(value)]);
  return Object.fromEntries(await Promise.all(entries));
}

/** @param {unknown} value @returns {Promise<unknown>} */
async function withFilesRead(value) {
  if (Array.isArray(value)) return Promise.all(value.map(withFilesRead));
  if (!(value instanceof File)) return value;
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    const content = () => `${reader.result}`.split(",")[1] ?? "";
    reader.onload = () => resolve(`data:${value.type};name=${encodeURIComponent(value.name)};base64,${content()}`);
    reader.onerror = () => reject(new Error(`${value.name} cannot be read. Choose it again.`));
    reader.readAsDataURL(value);
  });
}
