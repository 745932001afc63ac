import { InvalidArgumentError } from "commander";

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Expected a whole number above zero.");
  return Number(text);
}

export function listOf<T>(parse: (text: string) => T): (text: string) => T[] {
  return (text) => text.split(",").map((item) => parse(item.trim()));
}

export function probability(text: string): number {
  if (/^(0|0?\.\d+|\d(\.\d+)?e-0*[1-9]\d*)$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a probability below 1, such as 0.05.");
}

/** A bare 1 could mean all or one in a hundred, so from there on the sign is needed. */
export function share(text: string): number {
  const [, digits, percent] = /^\s*(\d*\.?\d+)\s*(%?)\s*$/.exec(text) ?? [];
  const value = Number(percent ? `${digits}e-2` : digits);
  if (percent ? value <= 1 : value < 1) return value;
  throw new InvalidArgumentError("Expected a percentage such as 5%, or a fraction below 1 such as 0.05.");
}

export function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Expected 0 to 65535.");
  return Number(text);
}

export const oneOf =
  <T extends string>(choices: readonly T[]) =>
  (text: string): T => {
    const choice = choices.find((known) => known.toLowerCase() === text.toLowerCase());
    if (choice) return choice;
    throw new InvalidArgumentError(`Expected one of ${choices.join(", ")}.`);
  };
