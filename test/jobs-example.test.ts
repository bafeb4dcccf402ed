// The BullMQ example, on a Redis server that this file starts on loopback, and with real worker processes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Queue } from "bullmq";
import { expect } from "chai";
import { submit } from "../examples/jobs/client.js";
import { heatedPlate, QUEUE } from "../examples/jobs/problem.js";
import { findProgram, skipWithout } from "./support/programs.js";
import { attempt, outputOf, ROOT } from "./support/project.js";

const JOBS = ["scripts/example.mjs", "jobs"];

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Resolves when `child` next prints `text`. */
function printing(child, text) {
  return new Promise((resolve, reject) => {
    let printed = "";
    const onExit = () => reject(new Error(`It ended before it printed "${text}":\n${printed}`));
    child.once("exit", onExit).stdout.on("data", function listen(data) {
      if (!(printed += data).includes(text)) return;
      child.off("exit", onExit).stdout.off("data", listen);
      resolve();
    });
  });
}

function residualOf({ rows, cols, values, b }, x) {
  const rest = [...b];
  for (const [i, value] of values.entries()) rest[rows[i]] -= value * x[cols[i]];
  return Math.hypot(...rest);
}

describe("npm run example jobs", () => {
  it("says how to use it, and assumes no address", async () => {
    const { status, stderr } = await attempt(process.execPath, JOBS);
    expect(status).to.equal(2);
    expect(stderr).to.contain("redis://HOST:PORT");
  });

  it("gives up on a server that is not Redis", async () => {
    const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
    await once(server, "listening");
    const url = `redis://127.0.0.1:${server.address().port}`;
    const { status, stderr } = await attempt(process.execPath, [...JOBS, "submit", url]);
    server.close();
    expect(status).to.equal(2);
    expect(stderr).to.match(/^Redis does not answer at that address: .*\n$/);
  });

  describe("on Redis", () => {
    const children = [];
    let folder, url, queue;

    function start(command, args) {
      const child = spawn(command, args, { cwd: ROOT, stdio: ["ignore", "pipe", "inherit"] });
      children.push({ child, exit: once(child, "exit") });
      return child;
    }
    const startWorker = () => start(process.execPath, [...JOBS, "work", url]);

    before(async function () {
      const redis = findProgram("redis-server");
      if (!redis) skipWithout(this, "redis-server (on PATH)");
      folder = mkdtempSync(join(tmpdir(), "flow-redis-"));
      const port = String(await freePort());
      const settings = ["--bind", "127.0.0.1", "--port", port, "--dir", folder, "--save", ""];
      await printing(start(redis, settings), "Ready to accept connections");
      url = `redis://127.0.0.1:${port}`;
      queue = new Queue(QUEUE, { connection: { url } });
    });

    after(async () => {
      await queue?.close();
      for (const { child, exit } of children.toReversed()) {
        child.kill("SIGKILL");
        await exit;
      }
      if (folder) rmSync(folder, { recursive: true });
    });

    /** Kills the only worker at a moment when it holds a job, and gives that job. */
    async function killInMidJob(worker) {
      for (;;) {
        await printing(worker, "Solving job");
        worker.kill("SIGSTOP");
        // What it had sent by then reaches Redis.
        await sleep(100);
        const [job] = await queue.getActive();
        worker.kill(job ? "SIGKILL" : "SIGCONT");
        if (job) return job;
      }
    }

    it("gets every job its own answer, though a worker is killed in the middle of one", async () => {
      const problems = Array.from({ length: 8 }, (_, i) => heatedPlate(12, 17 * i));
      const answers = submit({ url }, problems);
      const victim = startWorker();
      const interrupted = await killInMidJob(victim);
      const survivors = [startWorker(), startWorker()];

      for (const [i, { value, reason }] of (await answers).entries()) {
        expect(reason).to.equal(undefined);
        expect(residualOf(problems[i], value.x)).to.be.below(1e-9);
      }
      const { attemptsStarted, returnvalue } = await queue.getJob(interrupted.id);
      expect(attemptsStarted).to.be.at.least(2);
      expect(returnvalue.worker).to.be.oneOf(survivors.map(({ pid }) => pid));
    });

    it("fails a bad job alone, and says why", async () => {
      const plate = heatedPlate(12, 0);
      const [bad, good] = await submit({ url }, [{ ...plate, b: [1, 2] }, plate]);
      expect(bad.reason.message).to.match(/"load".*fromTriplets/);
      expect(residualOf(plate, good.value.x)).to.be.below(1e-9);
    });

    it("prints an answer for each plate, and its workers end at Ctrl-C", async () => {
      const printed = await outputOf(process.execPath, [...JOBS, "submit", url]);
      const hottest = printed.match(/(?<=hottest )[\d.]+/g).map(Number);
      // In a plane, the heat at a source grows by ln(2) / 2π when the edges are twice as far.
      expect(hottest).to.have.length(8);
      expect(hottest[6] - hottest[2]).to.be.closeTo(Math.log(33 / 17) / (2 * Math.PI), 2e-3);
      for (const { child, exit } of children.slice(-2)) {
        child.kill("SIGINT");
        expect(await exit).to.eql([0, null]);
      }
    });
  });
});
