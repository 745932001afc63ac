import { InputError } from "../errors.js";

export function hiddenConversation(cause: string): InputError {
  return new InputError(
    `kevgate cannot check a request with ${cause}: the provider holds a part of the conversation that the gate ` +
      "cannot read. Send the whole conversation with each request.",
  );
}

export function uncheckedTool(tool: string): InputError {
  return new InputError(
    `kevgate cannot check a request with ${tool}: it could make a write that the gate cannot stop. ` +
      "Offer its actions as function tools.",
  );
}

const CONVERSATION_SETTING = /^(?:conversation(?:_?id)?|previous_?(?:response|interaction)_?id)$/i;
const MCP_SETTING = /^mcp_?servers$/i;

/** Refuses the settings by which a provider keeps the conversation, or calls MCP servers itself. */
export function refuseSettings(settings: object | undefined): void {
  for (const [name, value] of Object.entries(settings ?? {})) {
    if (!value || value.length === 0) continue;
    if (CONVERSATION_SETTING.test(name)) throw hiddenConversation(name);
    if (MCP_SETTING.test(name)) throw uncheckedTool(name);
  }
}
