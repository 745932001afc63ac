import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { type GGUFTypedMetadata, GGUFValueType, type MetadataValue, serializeGgufMetadata } from "@huggingface/gguf";
import { writeAtomically } from "../write-file.js";
import { requireFreeSpace } from "./disk.js";
import { type TensorType, tensorTypes } from "./tensor-types.js";

const ALIGNMENT = 32;

export interface TypedValue {
  type: GGUFValueType;
  subType?: GGUFValueType;
  value: MetadataValue;
}

/** A bare number is a UINT32 and a list of numbers holds INT32s, as llama.cpp expects. `undefined` is left out. */
export type Metadata = Record<string, string | boolean | number | string[] | number[] | TypedValue | undefined>;

export interface Tensor {
  name: string;
  /** In ggml's order: the length of a row comes first. */
  shape: readonly number[];
  type: TensorType;
  /** The encoded values, in pieces of any size. Called when the tensor's turn comes. */
  data(): Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

export interface WriteOptions {
  onProgress?: (bytes: number, total: number) => void;
  signal?: AbortSignal;
}

export function float32(value: number): TypedValue {
  return { type: GGUFValueType.FLOAT32, value };
}

export function valueCount(shape: readonly number[]): number {
  return shape.reduce((count, size) => count * size, 1);
}

export function tensorBytes({ shape, type }: Tensor): number {
  return valueCount(shape) * tensorTypes[type].bytesPerValue;
}

/** Writes a GGUF file, holding one piece of one tensor in memory at a time. */
export async function writeGguf(
  path: string,
  metadata: Metadata,
  tensors: readonly Tensor[],
  { onProgress, signal }: WriteOptions = {},
): Promise<void> {
  const header = Buffer.concat([serializeMetadata(metadata, tensors.length), ...tensorTable(tensors)]);
  const total = tensors.reduce((sum, tensor) => sum + aligned(tensorBytes(tensor)), aligned(header.length));

  async function* contents(): AsyncIterable<Uint8Array> {
    yield* [header, paddingAfter(header.length)];
    let written = aligned(header.length);
    for (const tensor of tensors) {
      const end = written + tensorBytes(tensor);
      for await (const piece of tensor.data()) {
        yield piece;
        written += piece.length;
        onProgress?.(written, total);
      }
      if (written !== end) throw new Error(`the data of ${tensor.name} does not fit its shape`);
      yield paddingAfter(end);
      written = aligned(end);
    }
  }

  await writeAtomically(path, async (temporary) => {
    await requireFreeSpace(path, total);
    await pipeline(contents, createWriteStream(temporary, { highWaterMark: 8 << 20 }), { signal });
  });
}

function serializeMetadata(metadata: Metadata, tensorCount: number): Uint8Array {
  const entries = Object.entries(metadata).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, typed(value)]],
  );
  const header: GGUFTypedMetadata = {
    version: { type: GGUFValueType.UINT32, value: 3 },
    tensor_count: { type: GGUFValueType.UINT64, value: BigInt(tensorCount) },
    ...Object.fromEntries(entries),
  };
  // The tensor table follows with no gap: only its end is aligned.
  return serializeGgufMetadata(header, { alignment: 1 });
}

function typed(value: NonNullable<Metadata[string]>): TypedValue {
  const { ARRAY, BOOL, INT32, STRING, UINT32 } = GGUFValueType;
  if (typeof value === "string") return { type: STRING, value };
  if (typeof value === "boolean") return { type: BOOL, value };
  if (typeof value === "number") return Number.isInteger(value) ? { type: UINT32, value } : float32(value);
  if (Array.isArray(value)) return { type: ARRAY, subType: typeof value[0] === "number" ? INT32 : STRING, value };
  return value;
}

function* tensorTable(tensors: readonly Tensor[]): Iterable<Uint8Array> {
  const u32 = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer);
  const u64 = (value: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
  let offset = 0;
  for (const tensor of tensors) {
    const name = Buffer.from(tensor.name);
    yield* [u64(name.length), name, u32(tensor.shape.length), ...tensor.shape.map(u64)];
    yield* [u32(tensorTypes[tensor.type].id), u64(offset)];
    offset += aligned(tensorBytes(tensor));
  }
}

function aligned(size: number): number {
  return Math.ceil(size / ALIGNMENT) * ALIGNMENT;
}

function paddingAfter(size: number): Uint8Array {
  return new Uint8Array(aligned(size) - size);
}
