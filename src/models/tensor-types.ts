import { GGMLFileQuantizationType, GGMLQuantizationType } from "@huggingface/gguf";

/** Q8_0 stores this many values under one scale, so a row's length must be a multiple of it. */
export const BLOCK = 32;

interface TensorEncoding {
  id: GGMLQuantizationType;
  /** `general.file_type` of a file whose matrices have this type. */
  fileType: GGMLFileQuantizationType;
  bytesPerValue: number;
  encode(values: Float32Array): Uint8Array;
}

export const tensorTypes = {
  F32: { id: GGMLQuantizationType.F32, fileType: GGMLFileQuantizationType.F32, bytesPerValue: 4, encode: bytesOf },
  BF16: { id: GGMLQuantizationType.BF16, fileType: GGMLFileQuantizationType.BF16, bytesPerValue: 2, encode: toBf16 },
  Q8_0: {
    id: GGMLQuantizationType.Q8_0,
    fileType: GGMLFileQuantizationType.Q8_0,
    bytesPerValue: (BLOCK + 2) / BLOCK,
    encode: toQ8,
  },
} satisfies Record<string, TensorEncoding>;

export type TensorType = keyof typeof tensorTypes;

function bytesOf(values: ArrayBufferView): Uint8Array {
  return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
}

/** The upper half of each float, rounded to nearest with ties to even. */
function toBf16(values: Float32Array): Uint8Array {
  const floats = new Uint32Array(values.buffer, values.byteOffset, values.length);
  const halves = new Uint16Array(floats.length);
  for (let i = 0; i < floats.length; i++) {
    const bits = floats[i] as number;
    halves[i] = (bits + 0x7fff + ((bits >>> 16) & 1)) >>> 16;
  }
  return bytesOf(halves);
}

/** Each block is a half-precision scale, then one signed byte per value. */
function toQ8(values: Float32Array): Uint8Array {
  const blocks = new DataView(new ArrayBuffer(values.length * tensorTypes.Q8_0.bytesPerValue));
  for (let start = 0, at = 0; start < values.length; start += BLOCK) {
    let largest = 0;
    for (let i = start; i < start + BLOCK; i++) largest = Math.max(largest, Math.abs(values[i] as number));
    blocks.setFloat16(at, largest / 127, true);
    at += 2;
    const steps = largest === 0 ? 0 : 127 / largest;
    for (let i = start; i < start + BLOCK; i++) blocks.setInt8(at++, Math.round((values[i] as number) * steps));
  }
  return bytesOf(blocks);
}
