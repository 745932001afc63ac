import type { DeriveInput } from "./derive.js";

/**
 * Runs in the guest before the bundle's code, and evaluates to the function that calls `derive`. A result is parsed
 * on first use, so code pays only for the records that it reads.
 */
export const HARNESS = `(() => {
  const { parse, stringify } = JSON;
  const withArgs = ({ args, ...call }) => ({ ...call, args: parse(args) });
  const withJson = ({ source, ...result }) => {
    let json;
    return {
      ...withArgs(result),
      get json() {
        return source === false ? undefined : (json ??= parse(source ?? result.text));
      },
    };
  };
  return (text) => {
    if (typeof derive !== "function") throw "there is no function named derive";
    if (!text) return "";
    const { args, results, pending, now } = parse(text);
    const output = derive(parse(args), { results: results.map(withJson), pending: pending.map(withArgs), now });
    if (output instanceof Promise) throw "derive must not be async";
    return stringify(output ?? null);
  };
})()`;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/gi;

/** Puts quotes around integers that a double would round, so that two long ids never compare as equal. */
function keepBigIntegers(json: string): string {
  if (!/\d{16}/.test(json)) return json;
  return json.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
  );
}

/** The JSON that the guest is to parse for a text, if the text is JSON at all. */
function sourceOf(text: string): string | undefined {
  try {
    JSON.parse(text);
  } catch {
    return undefined;
  }
  return keepBigIntegers(text);
}

function argsOf(text: string): string {
  const source = sourceOf(text);
  return source?.trimStart().startsWith("{") ? source : "{}";
}

/** The one string that the harness takes. */
export function encodeInput({ arguments: args, results, pending, now }: DeriveInput): string {
  return JSON.stringify({
    args: argsOf(args),
    results: results.map(({ name, arguments: args, text, isError }) => {
      const source = sourceOf(text) ?? false;
      return { name, args: argsOf(args), text, isError, source: source === text ? undefined : source };
    }),
    pending: pending.map(({ name, arguments: args, isEarlier }) => ({ name, args: argsOf(args), isEarlier })),
    now,
  });
}
