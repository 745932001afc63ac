import { cpSync } from "node:fs";
import { expect } from "vitest";
import { read } from "../pages.js";
import { sh } from "../run.js";

const timeless = (text) => text.replace(/\d+ ms/, "");

export const commands = {
  async "README.md#kevgate 2"(project, text) {
    const [, command, shown] = /^\$ (.*?)\n(.*)/s.exec(text);
    expect(timeless(await sh(project, command, [`1 ${command}`]))).toBe(timeless(shown));
  },

  async "README.md#with-your-own-policy"(project, text) {
    project.remove("cache");
    const printed = await sh(project, text, ["3 kevgate doctor"]); // It has no model to ask yet.
    expect(printed).toMatch(/kev-4b .*recommended.*Judge: kev-4b.*Code only +6\/10/s);
    expect(project.read("my-project/bundle/bundle.yaml")).toMatch(/compiled_by: .*NAME/);
    expect(project.read("my-project/report.html")).toMatch(/^<!doctype html>/i);
  },

  async "commands.md#init"(project, text) {
    expect(await sh(project, text)).toContain("node agent.mjs");
    expect(await sh(project, "cd my-project && node agent.mjs")).toMatch(/wrong_amount.*passed:.*"amount":204/s);
  },

  async "commands.md#check"(project, text) {
    expect(await sh(project, text, [`1 ${text.trim()}`])).toMatch(/^FLAG.*wrong_amount/s);
  },

  async "commands.md#ask"(project, text) {
    project.write("request.json", { state: "Hello.", questions: { greets: { type: "noul" } } });
    expect(JSON.parse(await sh(project, text)).answers).toEqual({ greets: { type: "noul", noul: expect.any(Number) } });
  },

  async "compiler.md#the-compiler"(project, text) {
    project.remove("bundle");
    expect(await sh(project, text)).toMatch(/\d+ passed/);
    const code = "bundle/tools/refund_order.js";
    expect(project.read(code)).toBe(read(`examples/returns/${code}`));
  },

  async "models.md#models"(project, text) {
    project.remove("cache");
    cpSync(project.copy.weights["Kev-4B-Q8_0.gguf"], project.path("usb/Kev-4B-Q8_0.gguf"));
    const printed = await sh(project, text.replace("/media/usb", "usb"), ["3 kevgate doctor"]);
    expect(printed).toMatch(/arithmetic +ok/);
    for (const id of ["kev-0.8b", "kev-4b", "kev-9b"]) expect(printed).toMatch(new RegExp(`^${id} .* ready`, "m"));
  },

  async "models.md#random-weights"(project, text) {
    await sh(project, text.replace("--shape 4b", "--shape tiny")); // The real shape takes 4.5 GB.
    const check = "kevgate check conversation.json --bundle bundle --model out.gguf --json";
    const { calls } = JSON.parse(await sh(project, check, [`1 ${check}`]));
    expect(calls[0].questions).toContainEqual(expect.objectContaining({ probability: expect.any(Number) }));
  },
};
