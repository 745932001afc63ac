import { spawnSync } from "node:child_process";
import { expect } from "vitest";
import { chat } from "../../adapters/fetch-chat-driver.js";
import { idsOf } from "../../gate/fixtures.js";
import { right } from "../../server/provider.js";
import { requestOf, send } from "../../server/setup.js";
import { read, textOf } from "../pages.js";
import { serving, sh, ts } from "../run.js";

const python = process.env.KEVGATE_TEST_PYTHON;
const startServer = (project) => serving(project, textOf("server.md#the-server"));

async function expectCorrectedRefund(url) {
  expect(chat.read((await send(url, chat.path, requestOf(chat))).json())).toMatchObject(right);
}

export const server = {
  async "server.md#the-server"(project, text) {
    await expectCorrectedRefund(await serving(project, text));
    expect(await sh(project, "kevgate serve --help")).toMatch(/--port.*default: 8787/s);
  },

  async "server.md#the-server 2"(project, text, { skip }) {
    skip(!python);
    await startServer(project);
    project.write("given.json", requestOf(chat));
    const given =
      'import json\ngiven = json.load(open("given.json"))\nmessages, tools = given["messages"], given["tools"]';
    project.write("agent.py", `${given}\n${project.localise(text)}\nprint(reply.to_json())`);
    expect(chat.read(JSON.parse(await sh(project, `"${python}" agent.py`)))).toMatchObject(right);
  },

  async "server.md#one-verdict"(project, text) {
    await startServer(project);
    const verdict = JSON.parse(await sh(project, text));
    expect([verdict.outcome, idsOf(verdict)[0]]).toEqual(["flag", "code:wrong_amount"]);
  },

  async "server.md#kevs-api"(project, text) {
    await serving(project, "kevgate serve --model kev-4b");
    const { answers } = await ts(project, text, {}, "answers");
    expect(answers).toEqual({ refund: { type: "noul", noul: expect.any(Number) } });
  },

  async "operating.md#pinning-a-bundle"(project, text) {
    const { bundle } = (await send(await serving(project, text), "/healthz")).json();
    expect(bundle.sha256).toBe(project.read("reviewed.sha256").trim());
    const code = "bundle/tools/refund_order.js";
    project.write(code, project.read(code).replace("0.85", "1"));
    const restart = `${text.trim().split("\n").at(-1)} --port 0`;
    await sh(project, restart, [`2 ${restart}`]);
  },

  async "deploy.md#nginx"(project, text, { skip }) {
    skip(spawnSync("nginx", ["-v"]).status !== 0);
    for (const file of ["deploy/nginx.conf", "deploy/nginx-kevgate.conf"]) {
      const config = read(file).replace(/(?<=127\.0\.0\.1:)\d+/g, (port) => project.ports[port]);
      project.write(file, config.replaceAll("/tmp/", project.path("/")));
    }
    await expectCorrectedRefund(await serving(project, text, [8080, 8787, 8788]));
  },
};
