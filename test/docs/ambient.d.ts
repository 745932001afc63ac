// What the manual's snippets leave to the reader. Their tests supply these as globals.
declare const gate: import("kevgate").Gate;
type OpenAiMessage = import("openai").OpenAI.ChatCompletionMessageParam;
declare const messages: OpenAiMessage[];
declare const llm: (messages: OpenAiMessage[]) => Promise<import("openai").OpenAI.ChatCompletionMessage>;
declare const judge: import("kevgate").Judge;
declare const askSupervisor: (findings: import("kevgate").Finding[]) => Promise<boolean>;
declare const askMyModel: (
  state: unknown,
  question: import("kevgate").Question,
  signal?: AbortSignal,
) => Promise<import("kevgate").Answer>;
declare const bundle: string, line: string, userText: string, apiKey: string;
// biome-ignore lint/suspicious/noExplicitAny: each framework has types of its own for these
declare const tools: any, other: import("langchain").AgentMiddleware, model: any;
