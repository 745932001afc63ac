import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import * as build from "@jitl/quickjs-wasmfile-release-sync";
import { LRUCache } from "lru-cache";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
  type QuickJSWASMModule,
  type VmCallResult,
} from "quickjs-emscripten-core";
import type { Source } from "./derive.js";
import { HARNESS } from "./harness.js";
import { imageOf, type MemoryImage, restore, wipe } from "./memory-image.js";

/** In pages of 64 KB. QuickJS's own memory limit misses large allocations, so the WebAssembly memory is capped. */
const MEMORY = { initial: 256, maximum: 1024 };
const INITIAL_BYTES = MEMORY.initial * 65_536;
const STACK_BYTES = 256 * 1024;
const MAX_IMAGE_PAGES = 4096;
/** QuickJS polls every 10,000 branches or calls. Counting polls, unlike time, gives one verdict under any load. */
const BASE_POLLS = 500;
const INPUT_BYTES_PER_EXTRA_POLL = 2000;
const SCRIPT = { type: "global", strict: true } as const;

// Node's types have no WebAssembly; they come with the DOM's.
type Memory = { buffer: ArrayBuffer };
declare const WebAssembly: { compile(bytes: Uint8Array): Promise<never>; Memory: new (pages: typeof MEMORY) => Memory };

const wasmPath = createRequire(import.meta.url).resolve("@jitl/quickjs-wasmfile-release-sync/wasm");
const wasmModule = await WebAssembly.compile(await readFile(wasmPath));
// The package's types describe its CommonJS build, whose default export sits one level deeper.
const variant = build.default as unknown as QuickJSSyncVariant;

// The guest's clock, zone and random seed all come from this thread's Date.
const clock = { ms: 0, reads: 0 };
Date.now = () => {
  clock.reads++;
  return clock.ms;
};
Date.prototype.getTimezoneOffset = () => 0;

function describeThrown(thrown: unknown): string {
  // With no memory left for an Error, QuickJS throws null.
  if (thrown === null || thrown === "") return "out of memory";
  const { name, message, stack } = Object(thrown);
  if (typeof message !== "string") return typeof thrown === "string" ? thrown : `threw ${JSON.stringify(thrown)}`;
  const place = /[^\s(]+\.js:\d+/.exec(String(stack));
  return `${name}: ${message}${place ? ` (${place[0]})` : ""}`;
}

/**
 * An interpreter whose every byte is put back between calls, to an image taken before any input was seen. That takes much
 * less than making one and loading the code again.
 */
export class Guest {
  readonly #memory: Memory;
  readonly #context: QuickJSContext;
  readonly #callDerive: QuickJSHandle;
  readonly #bare: MemoryImage;
  readonly #loaded = new LRUCache<string, { image: MemoryImage; pollsLeft: number }>({
    maxSize: MAX_IMAGE_PAGES,
    sizeCalculation: ({ image }) => image.size,
  });
  #pollsLeft = BASE_POLLS;

  private constructor(instance: QuickJSWASMModule, memory: Memory) {
    clock.ms = 0;
    const interruptHandler = (): boolean => --this.#pollsLeft < 0;
    this.#memory = memory;
    this.#context = instance.newRuntime({ maxStackSizeBytes: STACK_BYTES, interruptHandler }).newContext();
    this.#callDerive = this.#unwrap(this.#context.evalCode(HARNESS, "harness", SCRIPT));
    this.#bare = imageOf(memory.buffer);
  }

  static async create(): Promise<Guest> {
    const memory = new WebAssembly.Memory(MEMORY);
    const options = { wasmModule, wasmMemory: memory as never };
    return new Guest(await newQuickJSWASMModuleFromVariant(newVariant(variant, options)), memory);
  }

  /** On a new guest, or a wiped one. */
  run(sources: readonly Source[], input: string, nowMs: number): string {
    clock.ms = nowMs;
    this.#load(sources);
    this.#pollsLeft += Buffer.byteLength(input) / INPUT_BYTES_PER_EXTRA_POLL;
    const context = this.#context;
    const output = context.callFunction(this.#callDerive, context.undefined, context.newString(input));
    return context.getString(this.#unwrap(output));
  }

  /** False if its memory has grown, which is for good. */
  wipe(): boolean {
    if (!this.#hasGrown) wipe(this.#memory.buffer);
    return !this.#hasGrown;
  }

  get #hasGrown(): boolean {
    return this.#memory.buffer.byteLength > INITIAL_BYTES;
  }

  #load(sources: readonly Source[]): void {
    const key = sources.map(({ file, code }) => `${file.length} ${code.length} ${file}${code}`).join("");
    const loaded = this.#loaded.get(key);
    restore(this.#memory.buffer, loaded?.image ?? this.#bare);
    this.#pollsLeft = loaded?.pollsLeft ?? BASE_POLLS;
    if (loaded) return;
    const reads = clock.reads;
    for (const { file, code } of sources) this.#unwrap(this.#context.evalCode(code, file, SCRIPT));
    // The input is copied in with no check that there is room for it.
    if (this.#memory.buffer.byteLength > 2 * INITIAL_BYTES) throw new Error("out of memory");
    // Code that reads the clock as it loads must be loaded for each call.
    if (clock.reads === reads && !this.#hasGrown)
      this.#loaded.set(key, { image: imageOf(this.#memory.buffer), pollsLeft: this.#pollsLeft });
  }

  #unwrap(result: VmCallResult<QuickJSHandle>): QuickJSHandle {
    if (this.#pollsLeft < 0) throw new Error("it ran past its step limit");
    if (result.error) throw new Error(describeThrown(this.#context.dump(result.error)).slice(0, 500));
    return result.value;
  }
}
