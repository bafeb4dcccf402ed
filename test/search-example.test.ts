// The search service under load, on a port of its own: whose answers it gives, and what it keeps.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Agent, get } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Executor, Flow } from "@flow/core";
import { tensor } from "@flow/gpu";
import { expect } from "chai";
import { searchServer } from "../examples/search/server.js";
import { BOTH, describeOn } from "./support/devices.js";
import { seeded } from "./support/numbers.js";
import { ROOT } from "./support/project.js";
import { warningsOf } from "./support/warnings.js";

const EFFORT = Number(process.env.FLOW_EFFORT ?? 1);
const [ROWS, WIDTH, K] = [96, 8, 4];
const range = (length) => [...Array(length).keys()];

const random = seeded(1);
const EMBEDDINGS = range(ROWS).map(() => range(WIDTH).map(() => random.integer(-999, 999)));
const dot = (x, y) => x.reduce((sum, value, i) => sum + value * y[i], 0);
/** Whole numbers make every score exact. */
const NEAREST = EMBEDDINGS.map((query) => {
  const scores = EMBEDDINGS.map((row) => dot(query, row));
  const ids = range(ROWS)
    .sort((a, b) => scores[b] - scores[a])
    .slice(0, K);
  return { ids, scores: ids.map((id) => scores[id]) };
});

/** Starts a server for `use`, which gets a function that asks it. */
async function withServer(device, options, use) {
  const table = tensor(EMBEDDINGS);
  const server = searchServer(device, table, { k: K, ...options }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const [{ port }, agent] = [server.address(), new Agent({ keepAlive: true })];
  async function ask(path, signal) {
    const [response] = await once(
      get({ host: "127.0.0.1", port, path, agent, signal }),
      "response",
    );
    return { status: response.statusCode, body: await json(response) };
  }
  try {
    await use(ask, server);
  } finally {
    agent.destroy();
    await once(server.close(), "close");
    table.dispose();
  }
}

async function bytesInUse() {
  for (let i = 0; i < 3; i++) await sleep(5).then(() => globalThis.gc());
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

describeOn(BOTH, "the search service", (on) => {
  it("gives each caller its own answer, 32 at a time, while others leave or send bad ids", async () => {
    const total = EFFORT > 1 ? 10_000 : on.kind === "host" ? 5000 : 200;
    const [executor, leaving] = [new Executor(), new Map()];
    const counts = { asked: 0, answered: 0, refused: 0, left: 0, running: 0, mostRunning: 0 };
    executor.events.subscribe(({ type }) => {
      counts.running += { "run-start": 1, "run-end": -1 }[type] ?? 0;
      counts.mostRunning = Math.max(counts.mostRunning, counts.running);
    });

    async function askOne(ask, n) {
      const ids = range(random.integer(1, 4)).map(() => random.integer(0, ROWS - 1));
      if (n % 25 === 1) ids[n % ids.length] = ROWS + n;
      const path = `/nearest?ids=${ids.join()}&n=${n}`;
      if (n % 10 === 0) leaving.set(path, new AbortController());
      const reply = await ask(path, leaving.get(path)?.signal).catch((error) => error);
      if (leaving.delete(path)) {
        expect(reply.name).to.equal("AbortError");
        counts.left++;
      } else if (n % 25 === 1) {
        expect(reply.status).to.equal(404);
        expect(reply.body.error).to.contain(String(ROWS + n));
        counts.refused++;
      } else {
        expect(reply).to.eql({ status: 200, body: ids.map((id) => NEAREST[id]) });
        counts.answered++;
      }
    }
    async function askUntil(ask, count) {
      const callers = range(32).map(async () => {
        while (counts.asked < count) await askOne(ask, counts.asked++);
      });
      await Promise.all(callers);
      while (counts.running > 0) await sleep(1);
      return { heap: await bytesInUse(), device: on.device.stats.liveBytes };
    }

    const warnings = await warningsOf(() =>
      withServer(on.device, { executor, timeoutMs: 100_000 }, async (ask, server) => {
        // A caller leaves once the server has begun its run.
        server.on("request", ({ url }) => leaving.get(url)?.abort());
        // The heap grows while the optimiser warms up, and in bursts later. A leak never pauses.
        const [stretch, growths] = [total / 10, []];
        let before = await askUntil(ask, total / 2);
        while (counts.asked < total) {
          const after = await askUntil(ask, counts.asked + stretch);
          expect(after.device).to.equal(before.device);
          growths.push(Math.round((after.heap - before.heap) / stretch));
          before = after;
        }
        const median = growths.toSorted((a, b) => a - b)[growths.length >> 1];
        // One request's tensors, or its run, take several times these bytes.
        if (total > 200) expect(median, `bytes a request: ${growths}`).to.be.below(300);
      }),
    );
    expect(warnings).to.eql([]);
    expect(counts).to.include({ answered: 0.86 * total, refused: total / 25, left: total / 10 });
    expect(counts.mostRunning).to.be.above(8);
  });

  it("takes a batch of any size, and refuses what is no list of ids", () =>
    withServer(on.device, { timeoutMs: 100_000 }, async (ask) => {
      const ids = range(300).map((i) => i % ROWS);
      expect((await ask(`/nearest?ids=${ids.join()}`)).body).to.eql(ids.map((id) => NEAREST[id]));
      for (const query of ["", "?ids=", "?ids=1.5", "?ids=-1", "?ids=1,,2", "?ids=4294967296"]) {
        expect((await ask(`/nearest${query}`)).status, query).to.equal(400);
      }
    }));

  it("stops a run whose time is up or whose caller has left, and goes on serving", async () => {
    const [executor, blocker, ends] = [new Executor({ concurrency: 1 }), new Flow("blocker"), []];
    let unblock;
    blocker.task("holds the only slot", () => new Promise((resolve) => (unblock = resolve)));
    const blocked = executor.run(blocker);
    executor.events.subscribe(({ type, error }) => type === "run-end" && ends.push(error));
    await withServer(on.device, { executor, timeoutMs: 20 }, async (ask) => {
      expect((await ask("/nearest?ids=1")).status).to.equal(504);
    });
    await withServer(on.device, { executor, timeoutMs: 100_000 }, async (ask, server) => {
      const controller = new AbortController();
      server.once("request", () => controller.abort());
      await ask("/nearest?ids=1", controller.signal).catch(() => {});
      while (ends.length < 2) await sleep(1);
      expect(ends.map(({ name }) => name)).to.eql(["Error", "AbortError"]);
      unblock();
      await blocked;
      expect((await ask("/nearest?ids=1")).body).to.eql([NEAREST[1]]);
    });
  });
});

describe("npm run example search", () => {
  it("answers at the address that it prints", async () => {
    const server = spawn(process.execPath, ["scripts/example.mjs", "search"], {
      cwd: ROOT,
      stdio: ["ignore", "pipe", "inherit"],
    });
    try {
      const [address] = /http\S+/.exec(await once(server.stdout, "data"));
      const found = await (await fetch(address)).json();
      // A random row is far nearer to itself than to any other.
      expect(found.map(({ ids }) => ids[0])).to.eql([3, 14, 15]);
    } finally {
      server.kill();
    }
  });

  it("has the flow that the benchmark times", () => {
    const codeOf = (path) => readFileSync(join(ROOT, path), "utf8").replace(/^\/\/.*/, "");
    expect(codeOf("bench/suites/services/search.ts")).to.equal(codeOf("examples/search/flow.ts"));
  });
});
