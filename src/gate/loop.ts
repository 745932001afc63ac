import { type ChatMessage, readProposal } from "../conversation/openai.js";
import { abortable } from "../deadline.js";
import type { Checker } from "./checker.js";
import { feedbackFor } from "./feedback.js";
import type { Attempt, GuardRequest, GuardResult, Propose, Retry } from "./guard-types.js";
import type { GateSettings } from "./options.js";
import { retryFor, retryMessages } from "./retry.js";
import { stepOfRequest } from "./step.js";
import type { Check } from "./trigger.js";
import type { Finding, Verdict } from "./verdict.js";

const BUDGETS: Record<Check, number> = { write: 2, handoff: 1, turn: 1 };
const CHECKS = Object.keys(BUDGETS) as Check[];
const HELD_REPLY =
  "I'm sorry, I can't carry out that last step, so I have left it undone. Is there another way I can help?";

/** One step of the agent: propose, check, and commit, or discard and propose again with feedback. */
export async function guard<Proposal extends ChatMessage>(
  checker: Checker,
  request: GuardRequest,
  propose: Propose<Proposal>,
): Promise<GuardResult<Proposal>> {
  const settings = checker.checkers;
  const { signal } = request;
  const step = stepOfRequest(request, settings);
  const messages = [...request.messages];
  const spent = { write: 0, handoff: 0, turn: 0 };
  const hasBudget = (check: Check): boolean => spent[check] < (settings.budgets?.[check] ?? BUDGETS[check]);
  const attempts: Attempt<Proposal>[] = [];
  let retry: Retry<Proposal> | undefined;

  if (settings.shadow !== true) checker.assertOpen();
  // After the LLM's request has gone out, so that reading ahead never delays it.
  if (settings.judge?.prefetch) setImmediate(step.readAhead);

  for (;;) {
    signal?.throwIfAborted();
    const asked = propose([...messages, ...(retry ? retryMessages(retry) : [])], { retry, signal });
    const proposal = await abortable(Promise.resolve(asked), signal);
    const waived = settings.preset === "paper" ? CHECKS.filter((check) => !hasBudget(check)) : [];
    const { verdict, isWaived, record } = await checker.check(() => [readProposal(proposal), step], {
      attempt: attempts.length,
      waived,
      id: request.id,
    });
    attempts.push({ proposal, verdict });

    const objections = objectionsIn(verdict, settings);
    const revisable = CHECKS.filter(
      (check) => hasBudget(check) && objections.some((objection) => objection.check === check),
    );
    if (revisable.length > 0) {
      if (request.id) verdict.id = `${request.id}-${attempts.length}`;
      await record("discarded");
      retry = retryFor(proposal, feedbackFor(verdict.calls, spent.write > 0));
      for (const check of revisable) spent[check]++;
      continue;
    }

    if (!objections.some(isBinding)) {
      const status = verdict.outcome === "pass" && !isWaived ? "passed" : "overridden";
      await record(status);
      return { status, message: proposal, attempts };
    }

    const held = { messages, proposal, verdict, signal };
    let isApproved = false;
    try {
      isApproved = (await abortable(Promise.resolve(settings.onHeld?.(held)), signal)) === true;
    } finally {
      await record(isApproved ? "approved" : "held");
    }
    if (isApproved) return { status: "approved", message: proposal, attempts };
    const { heldReply = HELD_REPLY } = settings;
    return {
      status: "held",
      message: { role: "assistant", content: typeof heldReply === "string" ? heldReply : heldReply(held) },
      attempts,
    };
  }
}

function objectionsIn({ calls }: Verdict, { runOnError }: GateSettings): (Finding & { check: Check })[] {
  const objections = calls.flatMap(({ check, findings }) => findings.map((finding) => ({ ...finding, check })));
  return objections.filter(({ source }) => !(runOnError && source === "error"));
}

/** What the records make certain, and what could not be checked at all. A judge or a heuristic can be wrong. */
function isBinding({ source }: Finding): boolean {
  return source === "code" || source === "arguments" || source === "error";
}
