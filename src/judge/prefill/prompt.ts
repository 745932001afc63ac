/** Tokens that continue a prefix, and the ascending indices of those whose output rows are wanted. */
export interface Branch {
  tokens: Int32Array;
  outputs: readonly number[];
}

/** Each branch sees the prefix and itself only. A prompt without branches is read ahead. */
export interface Prompt {
  prefix: Int32Array;
  /** Ascending lengths of the prefix that later prompts will repeat. The first is shared by all conversations. */
  boundaries: readonly number[];
  branches: readonly Branch[];
}

/** For each branch, a row for each output. */
export type Rows = Float32Array[][];
