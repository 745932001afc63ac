const MIB = 2 ** 20;

/** Sizes are of decompressed bytes. */
export const LIMITS = {
  /** Above what OpenAI and Anthropic take in one request. */
  proxiedBodyBytes: 64 * MIB,
  checkBodyBytes: 32 * MIB,
  /** It holds only text, and no model reads this much. */
  questionBodyBytes: 8 * MIB,
  replyBytes: 256 * MIB,
  /** Of all requests in hand together. */
  heldBytes: 512 * MIB,
  /** Checks and questions that wait for their answer, unless the operator says otherwise. */
  queue: 256,
  /** Proxied requests in hand. They mostly wait for the provider, so there may be more. */
  exchanges: 1024,
  /** For a request to arrive in full. */
  arrivalMs: 300_000,
} as const;
