import type { Command } from "commander";
import { type GateFlags, gateCommand } from "./gate-flags.js";
import { dateFactsOption } from "./judge-flags.js";
import { listOf, portNumber, positiveInteger } from "./option-values.js";

export interface ServeFlags extends GateFlags {
  host: string;
  port: number;
  upstream?: string;
  maxQueue?: number;
  shadow?: true | string[];
  heldReply?: string;
  runOnError?: boolean;
  dateFacts: boolean;
}

export function addServeCommand(program: Command): void {
  gateCommand(program, "serve")
    .description("serve the gate over HTTP: a proxy for agents, /v1/check and /v1/systemone")
    .option("--host <address>", "where to listen; any but loopback needs a key in KEVGATE_API_KEY", "127.0.0.1")
    .option("--port <n>", "the port, or 0 for any free one", portNumber, 8787)
    .option("--upstream <url>", "the LLM provider's base URL, as its SDK takes it")
    .option(
      "--max-queue <n>",
      "checks that may wait before the next request gets a 429 (default: 256)",
      positiveInteger,
    )
    .option("--shadow [tools]", "check and record, but never interfere: with any tool, or with these", listOf(String))
    .option("--held-reply <text>", "what the user is told when a write is finally held")
    .option("--run-on-error", "let a write through that could not be checked")
    .addOption(dateFactsOption())
    .action(async (flags: ServeFlags) => (await import("./serve.js")).runServe(flags));
}
