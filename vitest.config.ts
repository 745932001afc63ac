import { join } from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 600_000,
    env: {
      // Test files run side by side, and llama.cpp's threads crawl when they share cores.
      KEVGATE_THREADS: "1",
      // Without bytecode, Python would compile torch and the clients again in every run.
      PYTHONDONTWRITEBYTECODE: "",
      // Many tests start the command, and each start would compile the same modules.
      NODE_COMPILE_CACHE: join(import.meta.dirname, ".cache/compiled"),
    },
  },
});
