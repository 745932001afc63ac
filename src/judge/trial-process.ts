// The program that trial.ts starts. It takes a model file through each kind of call that the judge makes.
import { InputError, messageOf } from "../errors.js";
import { openUntriedJudge } from "./native-judge.js";
import type { TrialResult } from "./trial.js";

const LATIN_1 = String.fromCharCode(...Array(256).keys());
const yesNo = { type: "noul" } as const;

async function exercise(): Promise<void> {
  // With no idle cells, a second state moves the first out of the context.
  const options = { ...JSON.parse(process.argv[2] as string), diskCache: false, cacheBytes: 2 ** 30 };
  const judge = await openUntriedJudge(options, { idleCells: 0 });
  // An error here is no crash, and the caller will meet it in its own time.
  const ask = (state: string, questions: Record<string, typeof yesNo>): Promise<number | undefined> =>
    judge.ask({ state, questions }, { boundaries: [1, 2] }).then(
      ({ answers }) => Object(answers.a).noul,
      () => undefined,
    );
  await judge.countTokens(`${LATIN_1} two  words\n\n日本語 😀`).catch(() => {});
  const first = await ask("1 2 3 4 5", { a: yesNo, b: yesNo });
  await judge.prefetch("6").catch(() => {});
  const second = await ask("1 2", { a: yesNo });
  await judge.close();
  // A copy that was cut short can have its full length, in zeros. Such a judge would object to nothing.
  if (first === 0.5 && second === 0.5) {
    throw new InputError(
      `${options.model} answers exactly 0.5 whatever it reads, so some of its weights are blank. Get the file again`,
    );
  }
}

process.on("disconnect", () => process.exit());
const refusal = await exercise().then(
  () => null,
  (error) => ({ message: messageOf(error), isInput: error instanceof InputError }),
);
process.send?.({ trial: { refusal } satisfies TrialResult }, () => process.exit());
