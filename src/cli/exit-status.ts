export const EXIT = { done: 0, flagged: 1, badInput: 2, couldNotCheck: 3 } as const;
