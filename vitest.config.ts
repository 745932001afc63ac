import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 600_000,
    // Test files run side by side, and llama.cpp's threads crawl when they share cores.
    env: { KEVGATE_THREADS: "1" },
  },
});
