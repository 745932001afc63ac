// What an HTTP server's reply says about asking again.

export const isTransient = (status: number): boolean => status === 408 || status === 429 || status >= 500;

/** The wait that a Retry-After header asks for, in seconds or as a date. Undefined without one. */
export function retryAfterMs(header: string | null | undefined): number | undefined {
  const ms = /^[\d.]+$/.test(header ?? "") ? 1000 * Number(header) : Date.parse(header ?? "") - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
