export interface Source {
  /** The name that error messages show. */
  file: string;
  code: string;
}

interface RawCall {
  name: string;
  /** JSON text. */
  arguments: string;
}

/** What derive code gets, before the sandbox parses its JSON texts. It holds nothing that the user said. */
export interface DeriveInput {
  arguments: string;
  results: (RawCall & { text: string; isError: boolean })[];
  pending: (RawCall & { isEarlier: boolean })[];
  now: { ms: number; offsetMinutes: number; date: string };
}

const MAX_INPUT_BYTES = 8_000_000;

export function requireModestInput(bytes: number): void {
  if (bytes > MAX_INPUT_BYTES) throw new Error(`the tool results exceed ${MAX_INPUT_BYTES / 1e6} MB`);
}

/** Without `input`, the sources are only loaded, to see that they define `derive`. */
export interface Task {
  sources: readonly Source[];
  input?: DeriveInput;
}
