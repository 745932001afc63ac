import type { FileHandle } from "node:fs/promises";

export interface StoredTensor {
  /** In PyTorch's order: the length of a row comes last. */
  shape: number[];
  read(start: number, count: number): Promise<Float32Array>;
}

interface HeaderEntry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

/** The tensors of a BF16 safetensors file, by name. Values are read on request, while `file` is open. */
export async function readSafetensors(file: FileHandle): Promise<Map<string, StoredTensor>> {
  const readBytes = async (position: number, length: number): Promise<Buffer> => {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
    if (bytesRead < length) throw new Error("the safetensors file is cut short");
    return buffer;
  };
  const headerLength = Number((await readBytes(0, 8)).readBigUInt64LE());
  const { __metadata__, ...entries }: Record<string, HeaderEntry> = JSON.parse(
    String(await readBytes(8, headerLength)),
  );

  const tensors = new Map<string, StoredTensor>();
  for (const [name, { dtype, shape, data_offsets }] of Object.entries(entries)) {
    if (dtype !== "BF16") throw new Error(`${name} is stored as ${dtype}, and only BF16 can be read`);
    const read = async (start: number, count: number): Promise<Float32Array> => {
      const bytes = await readBytes(8 + headerLength + data_offsets[0] + 2 * start, 2 * count);
      const bits = new Uint32Array(new Uint16Array(bytes.buffer, bytes.byteOffset, count));
      for (let i = 0; i < count; i++) bits[i] = (bits[i] as number) << 16;
      return new Float32Array(bits.buffer);
    };
    tensors.set(name, { shape, read });
  }
  return tensors;
}
