const MIB = 2 ** 20;

/** Of files and library calls. docs/reliability.md says what happens past each. */
export const INPUT_LIMITS = {
  fileBytes: 32 * MIB,
  /** One record of a transcript file, which may hold images. The file itself can have any size. */
  recordBytes: 64 * MIB,
  recordValues: 4_000_000,
  /** A policy too. */
  bundleFileBytes: 2 * MIB,
  depth: 128,
  /** In one JSON text, or tokens in one YAML text. */
  values: 250_000,
  yamlAliases: 5000,
  /** Of each kind in one file of a bundle. With the built-in questions, they fit one request to a judge. */
  checks: 1000,
  messages: 100_000,
  /** Of a conversation's texts and arguments together. */
  characters: 32 * MIB,
  callsPerMessage: 512,
  argumentCharacters: 2 * MIB,
  tools: 4096,
} as const;

export const inMebibytes = (bytes: number): string => `${bytes / MIB} MiB`;
