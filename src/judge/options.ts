import { z } from "zod";

export interface NativeJudgeOptions {
  /** A catalogue id or the path of a GGUF file. */
  model?: string;
  /** The most tokens in a state and one question. By default 32,768, or what the model and the memory allow. */
  contextTokens?: number;
  /** Host memory for cached conversations. By default a quarter of what the model leaves, at most 16 GiB. */
  cacheBytes?: number;
  /** Whether the state after a policy is kept in the cache folder. On by default. */
  diskCache?: boolean;
  /** How many requests may wait before the next is refused with an OverloadError. 256 by default. */
  maxQueue?: number;
  /** By default, the physical cores that this process may use. */
  threads?: number;
}

export const nativeJudgeOptions = z.strictObject({
  model: z.string().optional(),
  contextTokens: z.int().min(256).max(262_144).optional(),
  cacheBytes: z.int().nonnegative().optional(),
  diskCache: z.boolean().default(true),
  maxQueue: z.int().positive().default(256),
  threads: z.int().positive().max(512).optional(),
});
