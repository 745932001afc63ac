import { expect, test } from "vitest";
import { attempt, inRepo } from "./fixtures.js";

const AS_NODE_24 = 'data:text/javascript,Object.defineProperty(process.versions, "node", { value: "24.1.0" })';

test.each(["bin/kevgate.js", "scripts/install.js"])("%s tells an older Node which one it needs", async (file) => {
  expect(await attempt(inRepo(""), [process.execPath, "--import", AS_NODE_24, file, "--version"])).toEqual({
    status: 3,
    stdout: "",
    stderr: "kevgate: Node.js 26 or later is needed, and this is 24.1.0\n",
  });
});
