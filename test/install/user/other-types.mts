// Each expected error shows that a type has not become `any`.
import type { Gate } from "kevgate";
import { gateMiddleware as forAi } from "kevgate/ai";
import { gateMiddleware as forLangChain } from "kevgate/langchain";
import { gateModel } from "kevgate/openai-agents";

declare const gate: Gate;

// @ts-expect-error
export const ai: number = forAi(gate);
// @ts-expect-error
export const langChain: number = forLangChain(gate);
// @ts-expect-error
gateModel(1, gate);
