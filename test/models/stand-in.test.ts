import { getLlama, LlamaCompletion } from "node-llama-cpp";
import { expect, onTestFinished, test } from "vitest";
import { DownloadError, standInModel } from "../../scripts/stand-in.js";
import { emptyCache, mockHub } from "./mock-hub.js";

test("a refused download is a DownloadError", async () => {
  emptyCache();
  Object.assign(await mockHub(Buffer.alloc(1)), { refusal: 403 });
  await expect(standInModel()).rejects.toThrow(DownloadError);
});

test("the converted model tokenizes as the original does, and repeats a sentence", { timeout: 900_000 }, async ({
  skip,
}) => {
  const modelPath = await standInModel().catch((error) => {
    if (error instanceof DownloadError) skip(error.message);
    throw error;
  });
  const llama = await getLlama({ build: "never", gpu: false });
  onTestFinished(() => llama.dispose());
  const model = await llama.loadModel({ modelPath });
  // From Python's tokenizers on the original tokenizer.json.
  expect(model.tokenize("<|im_start|>user\nI'LL pay  12.50 € 😀<|im_end|>", true)).toEqual([
    1, 4093, 198, 57, 23, 16421, 2290, 256, 33, 34, 30, 37, 32, 24927, 40303, 218, 2,
  ]);
  const context = await model.createContext({ contextSize: 256, threads: 1 });
  const completion = new LlamaCompletion({ contextSequence: context.getSequence() });
  // Copying a sentence in order needs the right positions, so it fails if the rotated rows are not interleaved.
  // It is a pattern to go on with, as a model this small follows an instruction on some processors and not on others.
  const sentence = "Nine green parrots ordered cold soup";
  const text = await completion.generateCompletion(`${sentence}.\n`.repeat(4), { maxTokens: 12, repeatPenalty: false });
  expect(text).toContain(sentence);
});
