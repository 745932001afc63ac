// What the manual's snippets take for granted.
declare const gate: import("kevgate").Gate;
declare const createGate: typeof import("kevgate").createGate;
declare const messages: import("kevgate").ChatMessage[];
declare const llm: (messages: readonly import("kevgate").ChatMessage[]) => Promise<import("kevgate").ChatMessage>;
declare const judge: import("kevgate").Judge;
declare const askSupervisor: (findings: import("kevgate").Finding[]) => Promise<boolean>;
declare const bundle: string, line: string, url: string, apiKey: string;
// biome-ignore lint/suspicious/noExplicitAny: each framework has types of its own for these
declare const tools: any[], other: import("langchain").AgentMiddleware, model: any, system: any;
declare const anthropic: (name: string) => never;
declare const graph: { addNode(name: string, node: (state: { messages: never[] }) => unknown): void };
type Judge = import("kevgate").Judge;

declare const OpenAI: typeof import("openai").OpenAI;
declare const Anthropic: typeof import("@anthropic-ai/sdk").Anthropic;
declare const TypeSafeClient: typeof import("@typesafe-ai/sdk").TypeSafeClient;
declare const wrapLanguageModel: typeof import("ai").wrapLanguageModel;
declare const stepCountIs: typeof import("ai").stepCountIs;
declare const generateText: (options: object) => Promise<unknown>;
declare const createAgent: typeof import("langchain").createAgent;
declare const Agent: typeof import("@openai/agents").Agent;
declare const Runner: typeof import("@openai/agents").Runner;
declare const OpenAIProvider: typeof import("@openai/agents").OpenAIProvider;
