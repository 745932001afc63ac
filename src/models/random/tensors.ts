import { createHash } from "node:crypto";
import { type Tensor, tensorBytes, valueCount } from "../gguf-writer.js";
import { BLOCK, type TensorType, tensorTypes } from "../tensor-types.js";

/** Tensors of up to this many blocks repeat nothing. */
const MIN_PERIOD = 4096;

/** Uniform values with mean 0, which depend on `key` alone. */
export function randomValues(key: string, count: number, deviation: number): Float32Array {
  const bytes = createHash("shake128", { outputLength: 2 * count })
    .update(key)
    .digest();
  const values = new Float32Array(new Int16Array(bytes.buffer, bytes.byteOffset, count));
  const scale = (deviation * Math.sqrt(3)) / 2 ** 15;
  for (let i = 0; i < count; i++) values[i] = (values[i] as number) * scale;
  return values;
}

/**
 * A random matrix that is written at the speed of the disk, because it repeats one short run of blocks. The run has at
 * least as many blocks as the matrix has rows, and one more than a whole number of rows, so no two rows are the same.
 */
export function randomMatrix(
  name: string,
  shape: readonly [columns: number, rows: number],
  { type, seed, deviation }: { type: TensorType; seed: number; deviation: number },
): Tensor {
  const [columns, rows] = shape;
  const rowBlocks = Math.ceil(columns / BLOCK);
  const period = Math.ceil(Math.max(rows, MIN_PERIOD) / rowBlocks) * rowBlocks + 1;
  return {
    name,
    shape,
    type,
    *data() {
      const count = Math.min(period * BLOCK, valueCount(shape));
      const run = tensorTypes[type].encode(randomValues(`${seed} ${name}`, count, deviation));
      for (let left = tensorBytes(this); left > 0; left -= run.length) yield run.subarray(0, left);
    },
  };
}

export function vector(name: string, values: Float32Array): Tensor {
  return { name, shape: [values.length], type: "F32", data: () => [tensorTypes.F32.encode(values)] };
}
