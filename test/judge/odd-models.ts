import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { gguf } from "@huggingface/gguf";
import { writeGguf } from "../../src/models/gguf-writer.js";
import { tensorTypes } from "../../src/models/tensor-types.js";
import { tinyKev } from "../models/fixtures.js";

const TEMPLATE =
  "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}" +
  "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}";

/** Random weights that the judge reads as a chat model, with this word split. */
export async function tinyChat(wordSplit = "qwen2") {
  const source = await tinyKev({
    vocabulary: { corpus: "Yes\nNo" },
    metadata: {
      "qwen35.decision.type": undefined,
      "qwen35.embedding_length_out": undefined,
      "general.name": "Other",
      "tokenizer.chat_template": TEMPLATE,
      "tokenizer.ggml.pre": wordSplit,
    },
  });
  // The judge refuses a chat model whose file is named after Kev.
  const path = source.replace("random-kev", "random-chat");
  return existsSync(path) ? path : mutate(source, path, () => {});
}

/** An F32 file's metadata and tensors, as `writeGguf` takes them. */
export async function partsOf(path) {
  const { typedMetadata, tensorInfos, tensorDataOffset } = await gguf(path, {
    allowLocalFile: true,
    typedMetadata: true,
  });
  const { version: _, tensor_count: __, kv_count: ___, ...metadata } = typedMetadata;
  const bytes = readFileSync(path).subarray(Number(tensorDataOffset));
  const tensors = tensorInfos.map(({ name, shape, offset }) => {
    const end = Number(offset + 4n * shape.reduce((count, length) => count * length));
    return { name, shape: shape.map(Number), type: "F32", data: () => [bytes.subarray(Number(offset), end)] };
  });
  return { metadata, tensors, headerBytes: Number(tensorDataOffset) };
}

/** Writes `source` again after `edit` has changed its parts, and `edit`'s result, if a function, its bytes. */
export async function mutate(source, path, edit) {
  const parts = await partsOf(source);
  const editBytes = edit(parts);
  await writeGguf(path, parts.metadata, parts.tensors);
  if (typeof editBytes !== "function") return path;
  const bytes = readFileSync(path);
  editBytes(bytes);
  writeFileSync(path, bytes);
  return path;
}

/** Stores a tensor as ggml's type `id`, whose values are as large as those of the writer's `type`. */
export function retype(tensor, type, id) {
  const { name, shape } = tensor;
  const values = new Float32Array(Uint8Array.from(tensor.data()[0]).buffer);
  Object.assign(tensor, { type, data: () => [tensorTypes[type].encode(values)] });
  return (bytes) => bytes.writeUInt32LE(id, bytes.indexOf(`\0${name}`) + 1 + name.length + 4 + 8 * shape.length);
}
