import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { setImmediate } from "node:timers/promises";
import * as build from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
  type VmCallResult,
} from "quickjs-emscripten-core";
import type { Task } from "./derive.js";
import { encodeInput, HARNESS } from "./harness.js";

/** In pages of 64 KB. QuickJS's own memory limit misses large allocations, so the WebAssembly memory is capped. */
const MEMORY = { initial: 256, maximum: 1024 };
const STACK_BYTES = 256 * 1024;
const MAX_INPUT_BYTES = 8_000_000;
const MAX_OUTPUT_LENGTH = 64_000;
/** QuickJS polls every 10,000 branches or calls. Counting polls, unlike time, gives one verdict under any load. */
const BASE_POLLS = 500;
const INPUT_BYTES_PER_EXTRA_POLL = 2000;

// Node's types have no WebAssembly; they come with the DOM's.
declare const WebAssembly: {
  compile(bytes: Uint8Array): Promise<never>;
  Memory: new (pages: typeof MEMORY) => { buffer: ArrayBuffer };
};

const wasmPath = createRequire(import.meta.url).resolve("@jitl/quickjs-wasmfile-release-sync/wasm");
const wasmModule = await WebAssembly.compile(await readFile(wasmPath));
// The package's types describe its CommonJS build, whose default export sits one level deeper.
const variant = build.default as unknown as QuickJSSyncVariant;

// The guest's clock, zone and random seed all come from this thread's Date.
let pinnedTime = 0;
Date.now = () => pinnedTime;
Date.prototype.getTimezoneOffset = () => 0;

let pollsLeft = 0;

/** An interpreter that has run nothing but the harness. */
interface Guest {
  context: QuickJSContext;
  callDerive: QuickJSHandle;
  /** Puts every byte of its memory back as it was before any call. False if the memory has grown, which is for good. */
  rewind(): boolean;
}

const SCRIPT = { type: "global", strict: true } as const;

async function newGuest(): Promise<Guest> {
  const memory = new WebAssembly.Memory(MEMORY);
  const instance = await newQuickJSWASMModuleFromVariant(
    newVariant(variant, { wasmModule, wasmMemory: memory as never }),
  );
  pinnedTime = 0;
  pollsLeft = BASE_POLLS;
  const interruptHandler = (): boolean => --pollsLeft < 0;
  const context = instance.newRuntime({ maxStackSizeBytes: STACK_BYTES, interruptHandler }).newContext();
  const callDerive = context.unwrapResult(context.evalCode(HARNESS, "harness", SCRIPT));
  const unused = new Uint8Array(memory.buffer).slice();
  const rewind = (): boolean => {
    if (memory.buffer.byteLength > unused.length) return false;
    new Uint8Array(memory.buffer).set(unused);
    return true;
  };
  return { context, callDerive, rewind };
}

let spare: Promise<Guest> | undefined;

function describeThrown(thrown: unknown): string {
  // With no memory left for an Error, QuickJS throws null.
  if (thrown === null || thrown === "") return "out of memory";
  const { name, message, stack } = Object(thrown);
  if (typeof message !== "string") return typeof thrown === "string" ? thrown : `threw ${JSON.stringify(thrown)}`;
  const place = /[^\s(]+\.js:\d+/.exec(String(stack));
  return `${name}: ${message}${place ? ` (${place[0]})` : ""}`;
}

function evaluate({ context: guest, callDerive }: Guest, { sources, input }: Task): string {
  const text = input ? encodeInput(input) : "";
  const bytes = Buffer.byteLength(text);
  if (bytes > MAX_INPUT_BYTES) throw new Error(`the tool results exceed ${MAX_INPUT_BYTES / 1e6} MB`);
  pinnedTime = input?.now.ms ?? 0;
  pollsLeft = BASE_POLLS + bytes / INPUT_BYTES_PER_EXTRA_POLL;
  const unwrap = (result: VmCallResult<QuickJSHandle>): QuickJSHandle => {
    if (pollsLeft < 0) throw new Error("it ran past its step limit");
    if (result.error) throw new Error(describeThrown(guest.dump(result.error)).slice(0, 500));
    return result.value;
  };
  const argument = guest.newString(text);
  for (const { file, code } of sources) unwrap(guest.evalCode(code, file, SCRIPT));
  const output = guest.getString(unwrap(guest.callFunction(callDerive, guest.undefined, argument)));
  if (output.length > MAX_OUTPUT_LENGTH) throw new Error(`its output exceeds ${MAX_OUTPUT_LENGTH} characters`);
  return output;
}

/**
 * Rewinding a guest takes much less than making one. One that failed is dropped instead, and not disposed of: a stack
 * overflow leaves its stack pointer, which is not in its memory, astray.
 */
export default async function run(task: Task): Promise<string> {
  const guest = await (spare ?? newGuest());
  let output: string | undefined;
  try {
    output = evaluate(guest, task);
    return output;
  } finally {
    // Once the reply has gone, so that no check waits for it.
    spare = setImmediate().then(() => (output !== undefined && guest.rewind() ? guest : newGuest()));
  }
}
