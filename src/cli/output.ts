import { printable } from "../text.js";

/** To stderr, where progress and problems go. */
export const tell = (message: string): void => console.error(message.split("\n").map(printable).join("\n"));

export const printJson = (value: object): void => console.log(JSON.stringify(value, null, 2));

/** A command's result: the value with `--json`, and otherwise its text. */
export function printResult({ json }: { json?: boolean }, value: object, text: () => string): void {
  if (json) printJson(value);
  else console.log(text());
}
