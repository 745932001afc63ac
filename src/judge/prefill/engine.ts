import { KevgateError, messageOf } from "../../errors.js";
import type { NativeContext } from "../llama/addon.js";
import type { Settings } from "../llama/settings.js";
import { paddedLength, planBatches, runBatch } from "./batches.js";
import type { Checkpoint } from "./checkpoint.js";
import { type Job, JobQueue } from "./job-queue.js";
import { nextRead } from "./next-read.js";
import type { PolicyStore } from "./policy-store.js";
import { PrefixCache } from "./prefix-cache.js";
import type { Prompt, Rows } from "./prompt.js";
import { Watchdog } from "./watchdog.js";

export interface EngineOptions {
  cacheBytes: number;
  maxQueue: number;
  policies?: PolicyStore;
}

export interface EngineStats {
  /** Tokens that went through the model, padding included. */
  tokensRead: number;
  /** The time in llama.cpp: passes, and moving checkpoints in and out. */
  modelMs: number;
  /** Tokens of states that were found in the cache. */
  tokensReused: number;
  /** Host memory that saved checkpoints take now. */
  cacheBytes: number;
  queued: number;
}

/**
 * Serves prompts on one context, a step at a time. All progress on a prefix lives in the cache and none in its job, so
 * the order can change after any pass, jobs share what they have in common, and a cancelled one holds nothing.
 */
export class Engine {
  private readonly context: NativeContext;
  private readonly cache: PrefixCache;
  private readonly queue: JobQueue;
  private readonly watchdog: Watchdog;
  private working?: Promise<void>;
  private closed?: KevgateError;
  private stopWaiting?: () => void;
  private closing?: Promise<void>;
  private tokensReused = 0;

  constructor(
    context: NativeContext,
    private readonly settings: Settings,
    private readonly options: EngineOptions,
  ) {
    this.queue = new JobQueue(options.maxQueue);
    this.watchdog = new Watchdog(context, (error) => {
      this.queue.failAll(error);
      this.stopWaiting?.();
    });
    this.context = this.watchdog.context;
    this.cache = new PrefixCache(this.context, settings, options.cacheBytes);
  }

  get stats(): EngineStats {
    const { tokensReused, cache, queue } = this;
    const { tokensRead, modelMs } = this.watchdog;
    return { tokensRead, modelMs, tokensReused, cacheBytes: cache.savedBytes, queued: queue.length };
  }

  requireWorking(): void {
    const refusal = this.closed ?? this.watchdog.stall;
    if (refusal) throw refusal;
  }

  async evaluate(prompt: Prompt, signal?: AbortSignal): Promise<Rows> {
    this.requireWorking();
    const unread = this.unread(prompt);
    const work = prompt.branches.reduce((tokens, branch) => tokens + branch.tokens.length, unread);
    // Due when it would end if it ran alone: short work passes long work, which still cannot starve.
    const rows = this.queue.add(prompt, this.watchdog.tokensRead + work, signal);
    this.tokensReused += prompt.prefix.length - unread;
    this.working ??= this.work();
    return rows;
  }

  /** Waits for the work in hand, then forgets everything that is cached in memory. */
  async clearCache(): Promise<void> {
    while (this.working) await this.working;
    this.cache.clear();
  }

  close(): Promise<void> {
    this.closing ??= this.shutDown();
    return this.closing;
  }

  private async shutDown(): Promise<void> {
    this.closed = new KevgateError("the judge is closed");
    this.queue.failAll(this.closed);
    this.context.abandon();
    // A call that hangs keeps the context for itself.
    await new Promise<void>((resolve) => {
      this.stopWaiting = resolve;
      Promise.resolve(this.watchdog.stall ?? this.working).then(() => resolve());
    });
    await Promise.all([this.context.close(), this.options.policies?.flush()]);
  }

  private async work(): Promise<void> {
    const { passBranches, passTokens } = this.settings;
    // `process.exit` waits for the pass in flight, which can take many seconds.
    const abandon = (): void => this.context.abandon();
    process.on("exit", abandon);
    for (let hasMore = true; hasMore && !this.closed;) {
      await new Promise(setImmediate); // a caller that has just been answered goes before housekeeping
      const group = this.nextGroup();
      try {
        if (group.length > 0) await this.step(group);
        else hasMore = await this.cache.tidy({ sequences: passBranches + 2, cells: 2 * passTokens });
      } catch (cause) {
        const error = new KevgateError(`the judge failed: ${messageOf(cause)}`, { cause });
        for (const job of group) job.fail(error);
        if (!this.closed) this.cache.clear();
      }
      hasMore ||= this.queue.ordered().length > 0;
    }
    process.off("exit", abandon);
    this.working = undefined;
  }

  /** The first job and, once it is about to be answered, others whose questions can share its pass at little delay. */
  private nextGroup(): Job[] {
    const { cells, sequences, passBranches, passTokens, passCost } = this.settings;
    const [first, ...others] = this.queue.ordered();
    if (!first) return [];
    const group = [first];
    if (first.rows.length === 0 || this.unread(first.prompt) > passCost) return group;
    for (const job of others.slice(0, passBranches)) {
      const prompts = [...group, job].map(({ prompt }) => prompt);
      const branches = prompts.flatMap((prompt) => prompt.branches);
      const cellsNeeded = prompts.reduce((sum, { prefix }) => sum + prefix.length, passTokens + paddedLength(branches));
      const fits =
        branches.length <= passBranches && prompts.length + branches.length < sequences && cellsNeeded <= cells;
      if (fits && this.unread(job.prompt) <= passCost) group.push(job);
    }
    return group;
  }

  /** One pass over the first job's prefix or, when little of that is left, one batch of the group's branches. */
  private async step(group: readonly Job[]): Promise<void> {
    const [first] = group as [Job];
    await this.loadPolicy(first);
    const isLong = this.unread(first.prompt) > (first.rows.length > 0 ? this.settings.passCost : 0);
    if (isLong) return void (await this.readOn(first.prompt, []));
    const ends: Checkpoint[] = [];
    for (const { prompt } of group) {
      let { checkpoint } = this.cache.find(prompt.prefix);
      while (checkpoint.end < prompt.prefix.length) checkpoint = await this.readOn(prompt, ends);
      await this.cache.activate(checkpoint, ends);
      ends.push(checkpoint);
    }
    await this.answerBatch(group, ends);
    for (const job of group) if (job.rows.every(Boolean)) job.finish();
  }

  private async readOn(prompt: Prompt, needed: readonly Checkpoint[]): Promise<Checkpoint> {
    const match = this.cache.find(prompt.prefix);
    if (prompt.boundaries.includes(match.checkpoint.end)) match.checkpoint.role = "kept";
    const { end, role } = nextRead(prompt, match, this.settings.passTokens);
    const reached = await this.cache.read(
      match.checkpoint,
      prompt.prefix.subarray(match.checkpoint.end, end),
      role,
      needed,
    );
    if (end === prompt.boundaries[0]) {
      await this.options.policies?.save(prompt.prefix.subarray(0, end), () => this.cache.export(reached));
    }
    return reached;
  }

  private async loadPolicy(job: Job): Promise<void> {
    if (job.hasTriedDisk) return;
    job.hasTriedDisk = true;
    const policy = job.prompt.prefix.subarray(0, job.prompt.boundaries[0] ?? 0);
    if (this.cache.find(job.prompt.prefix).checkpoint.end >= policy.length) return;
    const saved = await this.options.policies?.load(policy);
    // A state that llama.cpp will not take is read and written again, like a damaged file.
    if (saved) await this.cache.import(policy, saved).catch(() => this.cache.clear());
  }

  private async answerBatch(group: readonly Job[], ends: readonly Checkpoint[]): Promise<void> {
    const open = group.flatMap((job, i) =>
      job.prompt.branches
        .map((branch, index) => ({ ...branch, job, index, from: ends[i] as Checkpoint }))
        .filter(({ index }) => !job.rows[index] && !job.isSettled),
    );
    const batch = planBatches(open, this.settings).find((batch) => batch.some(({ job }) => job === group[0]));
    if (!batch) return;
    const from = batch.map((branch) => branch.from);
    const rows = await this.cache.withForks(from, batch.length * paddedLength(batch), (sequences) => {
      const forked = batch.map((branch, i) => ({
        ...branch,
        sequence: sequences[i] as number,
        position: branch.from.end,
      }));
      return runBatch(this.context, forked, this.settings, () => batch.some(({ job }) => !job.isSettled));
    });
    for (const [i, { job, index }] of batch.entries()) job.rows[index] = rows[i];
  }

  private unread({ prefix }: Prompt): number {
    return prefix.length - this.cache.find(prefix).checkpoint.end;
  }
}
