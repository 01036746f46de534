// A host for the widget's browser tests: the official AppBridge, a sandboxed frame, and the default security policy.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; media-src data:";

window.chat = { messages: [], contexts: [], downloads: [], links: [], viewState: null };

window.draw = async ({ html, args, answer, capabilities, context }) => {
  await window.bridge?.close();
  const frame = document.createElement("iframe");
  Object.assign(frame, { title: "Widget", sandbox: "allow-scripts", style: "display:block;width:100%;border:0" });
  document.body.replaceChildren(frame);
  document.body.style.margin = 0;
  const hostContext = { ...context, ...(capabilities.viewState && { viewState: chat.viewState }) };
  const bridge = new AppBridge(null, { name: "test", version: "0" }, capabilities, { hostContext });
  const keepIn = (list) => async (params) => (list.push(params), {});
  bridge.oncalltool = async (params) => JSON.parse(await window.callTool(params));
  bridge.onreadresource = (params) => window.readResource(params);
  bridge.onmessage = keepIn(chat.messages);
  bridge.onupdatemodelcontext = keepIn(chat.contexts);
  bridge.ondownloadfile = keepIn(chat.downloads);
  bridge.onopenlink = keepIn(chat.links);
  bridge.onsetviewstate = async ({ state }) => ((chat.viewState = state), {});
  bridge.onsizechange = ({ height }) => frame.style.setProperty("height", `${height}px`);
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: args });
    if (answer) await bridge.sendToolResult(answer);
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  window.bridge = bridge;
  frame.srcdoc = html.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`);
};
