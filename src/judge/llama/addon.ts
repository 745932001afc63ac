import { addonFiles, loadFirst } from "./build-files.js";

// The surface of native/src/addon.cc. native/src/context.h says what each call does.

export interface Addon {
  bind(libraryPaths: string[]): void;
  shareAttention(): void;
  checkHeader(path: string): Promise<void>;
  loadModel(options: { path: string; wordSplit: string; vocabularyOnly: boolean }): Promise<NativeModel>;
}

export interface NativeModel {
  tokenize(texts: string[], parseSpecial: boolean): Promise<Int32Array[]>;
  createContext(options: ContextSettings & { logitTokens: Int32Array }): Promise<NativeContext>;
  close(): Promise<void>;
}

export interface ContextSettings {
  /** The tokens that all sequences hold together. */
  cells: number;
  sequences: number;
  passTokens: number;
  passOutputs: number;
  threads: number;
  flashAttention: boolean;
  /** The widest of the addon's own x86 kernels for Q8_0 products to use. 0 leaves them to llama.cpp. */
  q8VectorBits: 0 | 256 | 512;
}

export interface Pass {
  sequences: Int32Array;
  positions: Int32Array;
  tokens: Int32Array;
  outputs: Int32Array;
}

/** One call at a time. */
export interface NativeContext {
  /** Gives the output rows, one after another. */
  run(pass: Pass): Promise<Float32Array>;
  fork(from: number, to: number, length: number): void;
  clear(sequence: number): void;
  catchUp(): Promise<void>;
  saveCells(sequence: number, start: number, end: number): Promise<Buffer>;
  saveRecurrent(sequence: number): Promise<Buffer>;
  restoreCells(sequence: number, saved: Buffer): Promise<void>;
  restoreRecurrent(sequence: number, saved: Buffer): Promise<void>;
  abandon(): void;
  close(): Promise<void>;
  /** Of the addon's kernel in use, or 0. */
  readonly q8VectorBits: number;
}

export const loadAddon = (): Addon => loadFirst(addonFiles()) as Addon;
