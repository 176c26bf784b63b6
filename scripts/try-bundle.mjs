// Starts the server of an unpacked MCPB bundle as a desktop client does, and asks it a question.
// Usage: node try-bundle.mjs FOLDER, from a folder in which @anthropic-ai/mcpb is installed.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";

const extensionPath = resolve(process.argv[2]);
const manifest = JSON.parse(readFileSync(resolve(extensionPath, "manifest.json")));
const home = resolve("home");
const ownHome = { HOME: home, XDG_DATA_HOME: home, LOCALAPPDATA: home };

// With no settings it must serve the store that the command line fills by default.
for (const [entity, userConfig] of [["unset", {}], ["chosen", { store: resolve("a store"), role: "owner" }]]) {
  const { command, args, env } = await getMcpConfigForManifest({ manifest, extensionPath, userConfig, systemDirs: {}, pathSeparator: "/" });
  const store = userConfig.store ? ["--store", userConfig.store] : [];
  execFileSync(command, ["ingest", "-", "--as", entity, ...store], { input: "fruit,price\nfig,1.50\n", env: ownHome });

  const server = spawn(command, args, { env: { ...ownHome, ...env }, stdio: ["pipe", "pipe", "inherit"], timeout: 120_000 });
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const send = (message) => server.stdin.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
  const ask = async (id, method, params) => {
    send({ id, method, params });
    return JSON.parse((await lines.next()).value).result;
  };
  await ask(1, "initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "try-bundle", version: "1" } });
  send({ method: "notifications/initialized" });
  const answer = await ask(2, "tools/call", { name: "query_entity", arguments: { entity } });
  assert.match(answer.content[0].text, /"fruit":"fig"/);
  server.stdin.end();
  assert.deepEqual(await once(server, "exit"), [0, null]);
}
