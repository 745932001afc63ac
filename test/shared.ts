import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** Reference data that sits beside the checkout. Tests that need it are skipped where it is missing. */
export const sharedPath = (path) => fileURLToPath(new URL(`../../shared/${path}`, import.meta.url));
export const hasShared = existsSync(sharedPath("corpus")) && existsSync(sharedPath("kev-goldens"));
