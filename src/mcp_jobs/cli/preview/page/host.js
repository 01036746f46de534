// The host's side of the MCP Apps protocol, for one view in a sandboxed frame.
import { h } from "mcp-jobs";
import { callTool, rpc } from "./server.js";

/**
 * @typedef {Record<string, any>} Json
 * @typedef {object} Call One call of a job tool. It outlives the frame, as it does in a chat.
 * @property {Json} tool
 * @property {Json} args
 * @property {Json} answer
 * @property {{text: string, _meta?: Json}} page
 * @property {Json} [viewState]
 * @property {string[]} told What the view has said to the model.
 */

/** The policy that a real host would apply, so that what works here works there. @param {Json} [csp] */
function policy({ connectDomains = [], resourceDomains = [] } = {}) {
  const own = resourceDomains.join(" ");
  const content = [
    "default-src 'none'",
    ...["script", "style"].map((kind) => `${kind}-src 'unsafe-inline' ${own}`),
    ...["img", "media", "font"].map((kind) => `${kind}-src data: ${own}`),
    `connect-src ${connectDomains.join(" ") || "'none'"}`,
  ].join("; ");
  return h("meta", { "http-equiv": "Content-Security-Policy", content }).outerHTML;
}

/** @param {Json} contents */
function download({ resource, uri }) {
  // A link to one of the job's files, in any form, ends as its route on this server does.
  if (!resource) return h("a", { href: `/jobs/files/${uri.split("/").slice(-3).join("/")}`, download: true }).click();
  const bytes = resource.text ?? Uint8Array.from(atob(resource.blob), (character) => character.charCodeAt(0));
  // A blob has this page's origin, so it must not have a type that a browser would run.
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  h("a", { href, download: decodeURIComponent(resource.uri.split("/").pop()) }).click();
  URL.revokeObjectURL(href);
}

/**
 * Draws a call's view. Aborting `signal` ends its requests. `onChange` follows a change of `viewState` or `told`.
 * @param {Call} call
 * @param {{theme: string, signal: AbortSignal, onChange: () => void, onJob: (jobId: string) => void}} options
 */
export function drawView(call, { theme, signal, onChange, onJob }) {
  const srcdoc = `<!doctype html>${policy(call.page._meta?.ui?.csp)}${call.page.text}`;
  const frame = h("iframe", { title: "Widget", sandbox: "allow-scripts", srcdoc });
  /** @param {Json} message */
  const post = (message) => frame.contentWindow?.postMessage({ jsonrpc: "2.0", ...message }, "*");
  /** @param {Json} params */
  function tell({ content = [] }) {
    call.told.push(content.map((/** @type {Json} */ block) => block.text).join(" "));
    onChange();
  }

  /** @type {Record<string, (params: Json) => unknown>} */
  const handlers = {
    "ui/initialize": ({ protocolVersion }) => ({
      protocolVersion,
      hostInfo: { name: "mcp-jobs preview", version: "1" },
      hostCapabilities: {
        serverTools: {},
        serverResources: {},
        downloadFile: {},
        message: { text: {} },
        updateModelContext: { text: {} },
        viewState: { maxBytes: 65536 },
      },
      hostContext: { theme, displayMode: "inline", toolInfo: { tool: call.tool }, viewState: call.viewState },
    }),
    "ui/notifications/initialized": () => {
      post({ method: "ui/notifications/tool-input", params: { arguments: call.args } });
      post({ method: "ui/notifications/tool-result", params: call.answer });
    },
    "ui/notifications/size-changed": ({ height }) => frame.style.setProperty("height", `${height}px`),
    "ui/set-view-state": ({ state }) => {
      call.viewState = state;
      onChange();
    },
    "ui/message": tell,
    "ui/update-model-context": tell,
    "ui/download-file": ({ contents }) => contents.forEach(download),
    "resources/read": (params) => rpc("resources/read", params, signal),
    "tools/call": (params) => {
      if (params.name === "job_events") onJob(params.arguments.jobId);
      return callTool(params, signal);
    },
  };

  /** @param {MessageEvent} event */
  async function hear({ source, data }) {
    if (source !== frame.contentWindow || !data?.method) return;
    const reply = (/** @type {Json} */ body) => "id" in data && post({ id: data.id, ...body });
    if (!Object.hasOwn(handlers, data.method)) return reply({ error: { code: -32601, message: "Method not found" } });
    try {
      reply({ result: (await handlers[data.method](data.params ?? {})) ?? {} });
    } catch (error) {
      reply({ error: { code: -32603, message: /** @type {Error} */ (error).message } });
    }
  }
  addEventListener("message", hear, { signal });
  /** @param {string} chosen */
  function setTheme(chosen) {
    theme = chosen; // for a view that is still loading, and has yet to ask
    post({ method: "ui/notifications/host-context-changed", params: { theme } });
  }
  return { frame, setTheme };
}
