import { startServer } from "../server/server.js";
import { EXIT } from "./exit-status.js";
import { openJudge } from "./judge.js";
import { gateOptionsOf } from "./open-gate.js";
import { tell } from "./output.js";
import type { ServeFlags } from "./serve-command.js";

export async function runServe(flags: ServeFlags): Promise<void> {
  // A handler from the start, because a container's first process gets no signal without one.
  let onSignal = (): void => process.exit(EXIT.done);
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => onSignal());

  const { host, port, upstream, maxQueue, now, dateFacts, shadow, heldReply, runOnError } = flags;
  const gate = { ...(await gateOptionsOf(flags)), shadow, heldReply, runOnError };
  // A key that was saved to a file, as Kubernetes' secrets often are, ends in a newline.
  const apiKey = process.env.KEVGATE_API_KEY?.trim();
  const server = await startServer({
    host,
    port,
    upstream,
    maxQueue,
    now,
    dateFacts,
    apiKey,
    gate,
    openJudge,
    say: tell,
  });
  try {
    tell(`Listening on ${server.url}`);
    await server.ready;
    await new Promise<void>((resolve) => {
      onSignal = resolve;
      tell("Ready");
      if (flags.json) console.log(JSON.stringify({ url: server.url }));
    });
    onSignal = () => process.exit(EXIT.couldNotCheck);
    tell("Finishing the requests in hand. A second signal drops them.");
  } finally {
    await server.close();
  }
}
