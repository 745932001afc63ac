import { type Moment, readNow } from "../../conversation/time.js";
import { openGate } from "../../gate/create.js";
import type { DecisionContext } from "../../gate/decide.js";
import type { DecisionGate } from "../../gate/gate.js";
import type { JudgeOptions } from "../../gate/open-judge.js";
import type { GateOptions } from "../../gate/options.js";
import { DEFAULT_THRESHOLD } from "../../gate/questions.js";
import type { DecisionRecord } from "../../gate/record.js";
import type { Verdict } from "../../gate/verdict.js";
import type { Judge } from "../../judge/judge.js";
import { sum } from "../../sum.js";
import type { Episode } from "../episode.js";
import { type Decided, decisionsOn, type RecordedCall } from "./decisions.js";
import type { Setup, Timings } from "./result.js";
import type { StoredJudge, Timed } from "./stored-judge.js";

const CLOCK_NOTE = "Episodes without a time were checked against today's clock. Give theirs with --now.";

export interface EpisodeResult {
  decisions: Decided[];
  notes: string[];
  context: DecisionContext;
}

/** The clock's time for the judge would count the model's loading, or the few microseconds of a stored answer. */
function timingsOf({ timings }: Verdict, requests: readonly Timed[]): Timings | undefined {
  const known = requests.filter((time) => time !== undefined);
  if (known.length < requests.length) return undefined;
  const judgeMs = sum(known.map(({ ms }) => ms));
  return {
    totalMs: timings.totalMs - timings.judgeMs + judgeMs,
    deriveMs: timings.deriveMs,
    judgeMs,
    isStored: known.some(({ isStored }) => isStored),
    ...(known.length > 0 && { atOnce: Math.max(...known.map(({ atOnce }) => atOnce)) }),
  };
}

/** Runs one gate over episodes. It opens the gate for the first that needs it, so a decision log needs no model. */
export class Replayer {
  judge: StoredJudge | undefined;
  #live: Promise<DecisionGate> | undefined;
  #offline: Promise<DecisionGate> | undefined;

  constructor(
    readonly options: GateOptions,
    readonly now: Moment | undefined,
    readonly openJudge: (choice: JudgeOptions | Judge) => Promise<StoredJudge>,
  ) {}

  /** A failure here is the whole replay's, and one in `decide` the episode's own. */
  gateFor({ logged }: Episode): Promise<DecisionGate> {
    if (logged) {
      this.#offline ??= openGate({ ...this.options, judge: false, control: undefined, log: undefined }, this.#stored);
      return this.#offline;
    }
    this.#live ??= openGate(this.options, this.#stored, this.#stored);
    return this.#live;
  }

  async decide(episode: Episode, gate: DecisionGate): Promise<EpisodeResult> {
    return episode.logged ? redecide(episode.logged, gate) : this.#check(episode, gate);
  }

  setupOf({ context: { bundle, judgeName: model, threshold } }: EpisodeResult): Setup {
    const { sha256, fingerprint, info } = this.judge?.source ?? {};
    return {
      bundle: bundle && { name: bundle.name, sha256: bundle.hash },
      judge: model === undefined ? undefined : { model, sha256, fingerprint, validatedContext: info?.validatedContext },
      threshold: threshold ?? bundle?.calibration?.threshold?.value ?? DEFAULT_THRESHOLD,
      isCalibrated: bundle?.calibration !== undefined,
    };
  }

  async close(): Promise<void> {
    for (const opening of [this.#live, this.#offline]) await (await opening?.catch(() => undefined))?.close();
  }

  readonly #stored = async (choice: JudgeOptions | Judge): Promise<Judge> => {
    this.judge = await this.openJudge(choice);
    return this.judge.timedInto([]);
  };

  /** Checks each proposal against the history as it then stood. */
  async #check({ messages, labels, ...episode }: Episode, opened: DecisionGate): Promise<EpisodeResult> {
    const requests: Timed[] = [];
    const gate = this.judge ? opened.through(this.judge.timedInto(requests)) : opened;
    const { bundle, context } = gate;
    const stated = this.now ?? episode.now;
    const setting = {
      now: stated ?? readNow(bundle?.policyNow),
      tools: this.options.tools ? undefined : episode.tools,
    };
    const checking = { bundle, control: this.options.control, hasJudge: this.judge !== undefined };
    const rejected = new Set(messages.map((message) => message.role === "tool" && message.isError && message.call));
    const decisions: Decided[] = [];
    const notes = new Set((stated ?? bundle?.policyNow) ? [] : [CLOCK_NOTE]);
    for (const [message, proposal] of messages.entries()) {
      if (proposal.role !== "agent" || episode.countedElsewhere?.has(message)) continue;
      const calls = proposal.calls.flatMap((call, index): RecordedCall[] => {
        const role = gate.roleOf(call.name, { history: [], ...setting });
        // A write that the gate takes for a read is one that it lets through, and no less a write.
        const check = role === "read" && episode.statedWrites?.has(call.id) ? "write" : role;
        const label = labels.get(call.id) ?? (rejected.has(call) ? "rejected" : "unlabelled");
        return check === "read" ? [] : [{ index, call, check, label }];
      });
      if (calls.length === 0 && (proposal.calls.length > 0 || !this.judge)) continue;
      const verdict = await gate.checkRead(proposal, { history: messages.slice(0, message), ...setting });
      if (this.judge?.openFailure) break;
      for (const note of verdict.notes) notes.add(note);
      const timings = timingsOf(verdict, requests.splice(0));
      decisions.push(...decisionsOn({ message, calls, decision: verdict, timings }, checking));
    }
    return { decisions, notes: [...notes], context };
  }
}

function redecide(record: DecisionRecord, gate: DecisionGate): EpisodeResult {
  const decision = gate.redecide(record);
  const context = gate.contextOf(record);
  const calls = record.evidence.flatMap(({ check, index = 0, call }): RecordedCall[] =>
    call && check !== "turn" ? [{ index, call, check, label: "unlabelled" }] : [],
  );
  const timings = Number.isFinite(record.timings?.totalMs) ? { ...record.timings, isStored: true } : undefined;
  const checking = { bundle: context.bundle, control: record.control, hasJudge: record.judge !== undefined };
  return { decisions: decisionsOn({ calls, decision, timings }, checking), notes: decision.notes, context };
}
