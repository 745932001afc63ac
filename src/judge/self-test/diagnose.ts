import { messageOf } from "../../errors.js";
import { DEFAULT_MODEL } from "../../models/default-model.js";
import { listModels, listOtherModels, locateModel } from "../../models/store.js";
import { ramBytes } from "../llama/memory.js";
import type { Backend } from "../llama/settings.js";
import { type EntryFit, fitCatalogue } from "./catalogue-fit.js";
import { askObviousQuestions, type ObviousAnswer } from "./obvious-questions.js";

/** `failed` is a wrong answer, and `untested` is no answer at all. */
export interface Finding {
  status: "ok" | "failed" | "untested";
  detail: string;
}

export interface Diagnosis {
  backend: Finding & { name: Backend | null };
  /** `available` is what a model may take: the GPU's free memory, or all the RAM. */
  memory: { ramBytes: number; availableBytes: number };
  models: (EntryFit & { onDisk: boolean })[];
  recommended: string | null;
  arithmetic: Finding;
  questions: Finding & { model: string | null; answers: ObviousAnswer[] };
}

const untested = (reason: unknown): Finding => ({ status: "untested", detail: messageOf(reason) });
const NO_BACKEND = "it needs a backend";

/** What the local judge can do here. Native code is imported late, so that its failure is a finding like any other. */
export async function diagnose(model?: string, onStep?: (step: string) => void): Promise<Diagnosis> {
  if (model !== undefined) await locateModel(model);
  const { availableBytes, ...backend } = await findBackend().catch((error) => {
    return { ...untested(error), name: null, availableBytes: ramBytes() };
  });
  const { fits, recommended } = fitCatalogue(backend.name ?? "cpu", availableBytes);
  const ready = (await listModels()).filter(({ status }) => status === "ready").map(({ id }) => id);
  const models = fits.map((fit) => ({ ...fit, onDisk: ready.includes(fit.id) }));
  const usable = models.filter(({ onDisk, contextTokens }) => onDisk && contextTokens).map(({ id }) => id);
  const others = (await listOtherModels()).map(({ name }) => name);
  const chosen = model ?? usable.find((id) => id === DEFAULT_MODEL) ?? [...usable, ...others, ...ready][0] ?? null;

  const arithmetic = backend.name ? await checkArithmetic().catch(untested) : untested(NO_BACKEND);
  const ask = async (): Promise<Finding> => {
    if (!chosen) return untested(noModel(recommended));
    if (!backend.name) return untested(NO_BACKEND);
    onStep?.(`Asking ${chosen}`);
    return askModel(chosen);
  };
  const questions = { model: chosen, answers: [], ...(await ask().catch(untested)) };
  return { backend, memory: { ramBytes: ramBytes(), availableBytes }, models, recommended, arithmetic, questions };
}

async function findBackend(): Promise<Diagnosis["backend"] & { availableBytes: number }> {
  const { LLAMA_RELEASE, llamaRuntime } = await import("../llama/runtime.js");
  const { availableBytes, defaultThreads } = await import("../llama/fit.js");
  const runtime = await llamaRuntime();
  const detail = `${runtime.description}, ${defaultThreads(runtime)} cores, llama.cpp ${LLAMA_RELEASE}`;
  return { status: "ok", detail, name: runtime.backend, availableBytes: await availableBytes(runtime) };
}

async function checkArithmetic(): Promise<Finding> {
  const { ARITHMETIC_TOLERANCE, arithmeticError } = await import("./known-answers.js");
  const error = await arithmeticError();
  const detail = `a tiny built-in model is ${error.toFixed(4)} from its known probabilities`;
  if (error <= ARITHMETIC_TOLERANCE) return { status: "ok", detail };
  // Apple silicon has only a Metal build.
  const advice = process.platform === "darwin" ? "Use a judge on another machine" : "Try KEVGATE_BACKEND=cpu";
  return { status: "failed", detail: `${detail}, so the backend computes wrongly. ${advice}` };
}

async function askModel(model: string): Promise<Finding & { answers: ObviousAnswer[] }> {
  const { openNativeJudge } = await import("../native-judge.js");
  const judge = await openNativeJudge({ model, diskCache: false });
  const { passed, answers } = await askObviousQuestions(judge).finally(() => judge.close());
  const speed = Math.round((1000 * judge.stats.tokensRead) / judge.stats.modelMs);
  const right = answers.filter(({ right }) => right).length;
  const detail = `${judge.info.model} got ${right} of ${answers.length} obvious questions right, at ${speed} tokens a second`;
  if (passed) return { status: "ok", detail, answers };
  const causes = "The model is too weak to judge, its file is damaged (kevgate models verify) or the backend is broken";
  return { status: "failed", detail: `${detail}. ${causes}`, answers };
}

function noModel(recommended: string | null): string {
  const local = `Get one with \`kevgate models pull ${recommended}\` or \`kevgate models import FILE\``;
  return `no model is on disk. ${recommended ? local : "No Kev fits this memory: use --judge-url, or --no-judge"}`;
}
