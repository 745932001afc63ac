// The entries that expose no other package's types. Each expected error shows that a type has not become `any`.
import { createGate, type Verdict } from "kevgate";
import { compile } from "kevgate/compiler";
import { replay } from "kevgate/evaluation";
import { gatedFetch } from "kevgate/fetch";
import { openNativeJudge } from "kevgate/judge";

const gate = await createGate({ bundle: "bundle", judge: false });
export const verdict: Verdict = await gate.check({ messages: [], proposal: { role: "assistant", content: "Hello" } });
export const gated: typeof fetch = gatedFetch(gate);

// @ts-expect-error
await createGate({ bundle: 1 });
// @ts-expect-error
await compile({ policy: 1 });
// @ts-expect-error
await replay(1);
// @ts-expect-error
await openNativeJudge(1);
