import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { GGUFValueType, gguf } from "@huggingface/gguf";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { float32, writeGguf } from "../../src/models/gguf-writer.js";
import { randomMatrix, randomValues, vector } from "../../src/models/random/tensors.js";
import { tensorTypes } from "../../src/models/tensor-types.js";
import { emptyCache } from "./mock-hub.js";

test("a reader finds the metadata and each tensor's values", async () => {
  const path = join(emptyCache(), "new folder", "a.gguf");
  const metadata = { text: "é", count: 3, ratio: float32(2), on: true, ids: [-1, 2], words: ["a"], gone: undefined };
  await writeGguf(path, metadata, [vector("odd", Float32Array.of(1, 2, 3)), vector("next", Float32Array.of(4))]);

  const file = await gguf(path, { allowLocalFile: true, typedMetadata: true });
  expect(file.metadata).toEqual({ ...metadata, ratio: 2, version: 3, tensor_count: 2n, kv_count: 6n });
  expect([file.typedMetadata.count.type, file.typedMetadata.ratio.type]).toEqual([
    GGUFValueType.UINT32,
    GGUFValueType.FLOAT32,
  ]);
  const firstValue = ({ offset }) => readFileSync(path).readFloatLE(Number(file.tensorDataOffset + offset));
  expect(file.tensorInfos.map((info) => [info.name, info.offset, firstValue(info)])).toEqual([
    ["odd", 0n, 1],
    ["next", 32n, 4],
  ]);
});

test.each([
  ["data that does not fit its shape", [3], {}, /does not fit its shape/],
  ["a file larger than the disk", [2 ** 50], {}, /needs .* GB, and its disk has/],
  ["a cancelled write", [1], { signal: AbortSignal.abort() }, /aborted/],
])("%s leaves no file", async (_, shape, options, message) => {
  const folder = emptyCache();
  const tensor = { ...vector("one", Float32Array.of(1)), shape };
  await expect(writeGguf(join(folder, "a.gguf"), {}, [tensor], options)).rejects.toThrow(message);
  expect(readdirSync(folder)).toEqual([]);
});

test("BF16 rounds to nearest, ties to even", () => {
  const bytes = Buffer.from(tensorTypes.BF16.encode(Float32Array.of(-2, 1 + 2 ** -8, 1 + 3 * 2 ** -8, 1.005)));
  expect([0, 2, 4, 6].map((at) => bytes.readUInt16LE(at))).toEqual([0xc000, 0x3f80, 0x3f82, 0x3f81]);
});

test("Q8_0 gives each value back to within a step, at any scale", async () => {
  const half = (bits) => (bits < 1024 ? bits * 2 ** -24 : (1024 + (bits % 1024)) * 2 ** ((bits >> 10) - 25));
  const property = fc.property(fc.string(), fc.double({ min: -20, max: 10, noNaN: true }), (key, exponent) => {
    const values = randomValues(key, 64, 2 ** exponent).fill(0, 0, 32);
    const bytes = Buffer.from(tensorTypes.Q8_0.encode(values));
    expect(bytes.subarray(0, 34)).toEqual(Buffer.alloc(34));
    // The scale is rounded too: to 11 bits, or to a multiple of 2^-24.
    const tolerance = (0.57 * Math.max(...values.map(Math.abs))) / 127 + 127 * 2 ** -25;
    const errors = values.slice(32).map((value, i) => value - half(bytes.readUInt16LE(34)) * bytes.readInt8(36 + i));
    expect(Math.max(...errors.map(Math.abs))).toBeLessThan(tolerance);
  });
  await fc.assert(property, { seed: 1 });
});

test("no two rows of a repeating random matrix are the same", () => {
  const bytes = Buffer.concat([...randomMatrix("m", [256, 8192], { type: "BF16", seed: 0, deviation: 1 }).data()]);
  const rows = Array.from({ length: 8192 }, (_, row) => bytes.toString("hex", row * 512, (row + 1) * 512));
  expect([bytes.length, new Set(rows).size]).toEqual([8192 * 512, 8192]);
});
