import { parallel, pipeline, serial } from "@flow/core";
import { expect } from "chai";
import fc from "fast-check";
import { createReadStream } from "node:fs";
import { IncomingMessage } from "node:http";
import { PassThrough, Readable } from "node:stream";
import { firstValueFrom, lastValueFrom, toArray } from "rxjs";
import {
  deferred,
  gauge,
  listen,
  nothing,
  quiet,
  rejection,
  turn,
  warningsDuring,
} from "../helpers/waiting.js";

const collect = (observable) => lastValueFrom(observable.pipe(toArray()));
const range = (length) => Array.from({ length }, (_, i) => i);

/** An endless source that notes what is done to it. */
function counting() {
  const source = { pulled: 0, closed: false };
  source[Symbol.iterator] = function* () {
    try {
      for (;;) yield source.pulled++;
    } finally {
      source.closed = true;
    }
  };
  return source;
}

describe("pipeline", () => {
  it("lets many lines listen to its signal without a warning", async () => {
    const listening = pipeline(
      range(20),
      { lines: 20 },
      parallel((_, context) => listen(context)),
    );
    expect(await warningsDuring(() => collect(listening))).to.eql([]);
  });

  it("keeps order, lines and its bound, for random stages and delays", () => {
    const stages = fc.record({
      serial: fc.boolean(),
      delays: fc.array(fc.nat(3), { minLength: 1 }),
    });
    const scenes = [fc.nat(20), fc.integer({ min: 1, max: 5 }), fc.array(stages, { maxLength: 4 })];
    const property = fc.asyncProperty(
      ...scenes,
      fc.boolean(),
      async (count, lines, specs, isAsync) => {
        const [results, itemOnLine] = [[], new Map()];
        function* items() {
          for (const item of range(count)) {
            expect(item - results.length).to.be.below(lines);
            yield { item, stages: 0 };
          }
        }
        async function* asyncItems() {
          yield* items();
        }
        const pipes = specs.map((spec) => {
          let left = 0;
          return (spec.serial ? serial : parallel)(({ item, stages }, { line }) => {
            if (spec.serial) expect(item).to.equal(left);
            if (stages === 0) {
              expect(line).to.be.within(0, lines - 1);
              expect(itemOnLine.get(line) ?? -1).to.be.below(results.length);
              itemOnLine.set(line, item);
            }
            const leave = () => {
              expect(itemOnLine.get(line)).to.equal(item);
              left++;
              return { item, stages: stages + 1 };
            };
            const delay = spec.delays[item % spec.delays.length];
            return delay === 0
              ? leave()
              : range(delay)
                  .reduce((p) => p.then(turn), Promise.resolve())
                  .then(leave);
          });
        });
        await pipeline(isAsync ? asyncItems() : items(), { lines }, ...pipes).forEach((r) =>
          results.push(r),
        );
        expect(results).to.eql(range(count).map((item) => ({ item, stages: specs.length })));
      },
    );
    return fc.assert(property, { seed: 5, numRuns: 300 });
  });

  it("fills all its lines, and overlaps serial stages", async () => {
    const [wide, staged] = [gauge(), gauge()];
    await collect(pipeline(range(9), { lines: 4 }, parallel(wide.work)));
    await collect(pipeline(range(9), { lines: 4 }, serial(staged.work), serial(staged.work)));
    expect([wide.most, staged.most]).to.eql([4, 2]);
  });

  it("does nothing until subscribed to, and then starts anew each time", async () => {
    let calls = 0;
    const doubled = pipeline(
      [1, 2],
      { lines: 2 ** 40 },
      serial((n) => (calls++, 2 * n)),
    );
    await quiet();
    expect(calls).to.equal(0);
    expect([await collect(doubled), await collect(doubled)]).to.eql([
      [2, 4],
      [2, 4],
    ]);
  });

  it("on an error, aborts and awaits its stages, then closes the source", async () => {
    const [source, slow, cause] = [counting(), deferred(), new Error("boom")];
    let signal;
    const stage = parallel((item, context) => {
      signal = context.signal;
      return item === 0 ? slow.promise : Promise.reject(cause);
    });
    const failure = rejection(collect(pipeline(source, { lines: 2 }, stage)));
    await quiet();
    expect([signal.reason, source.closed]).to.eql([cause, false]);
    slow.reject(new Error("a later error"));
    expect(await failure).to.equal(cause);
    expect(source).to.include({ pulled: 2, closed: true });
  });

  it("passes on the source's error", async () => {
    const cause = new Error("source");
    function* broken() {
      yield 1;
      throw cause;
    }
    async function* asyncBroken() {
      yield* broken();
    }
    for (const source of [broken(), asyncBroken()]) {
      expect(await rejection(collect(pipeline(source, { lines: 2 })))).to.equal(cause);
    }
  });

  it("closes the source when its subscriber leaves", async () => {
    const source = counting();
    expect(
      await firstValueFrom(
        pipeline(
          source,
          { lines: 3 },
          serial(async (n) => n),
        ),
      ),
    ).to.equal(0);
    await quiet();
    expect(source.closed).to.equal(true);
    expect(source.pulled).to.be.at.most(3);
  });

  it("can be aborted: before it starts, while it spins, and while its source is stuck", async () => {
    const signal = AbortSignal.timeout(10);
    const stuck = { [Symbol.asyncIterator]: () => ({ next: () => new Promise(nothing) }) };
    const abortedRun = (source) =>
      rejection(pipeline(source, { lines: 2, signal }).forEach(nothing));
    expect(await Promise.all([counting(), stuck].map(abortedRun))).to.eql([
      signal.reason,
      signal.reason,
    ]);
    const untouched = counting();
    expect([await abortedRun(untouched), untouched.pulled]).to.eql([signal.reason, 0]);
  });
});

describe("a pipeline's source", () => {
  const idleStreams = {
    Node: () => {
      const stream = new PassThrough();
      return { stream, isClosed: () => stream.destroyed };
    },
    web: () => {
      let closed = false;
      const stream = new ReadableStream({ cancel: () => void (closed = true) });
      return { stream, isClosed: () => closed && !stream.locked };
    },
  };
  const moments = {
    "before the subscription": (abort) => abort(),
    "before the first pull": (abort) => queueMicrotask(abort),
    "while it has nothing to give": (abort) => quiet().then(abort),
  };

  function abortedAt(moment, source) {
    const controller = new AbortController();
    moment(() => controller.abort("enough"));
    return rejection(collect(pipeline(source, { lines: 2, signal: controller.signal })));
  }

  for (const [kind, make] of Object.entries(idleStreams)) {
    for (const [when, moment] of Object.entries(moments)) {
      it(`is closed if it is a ${kind} stream, on an abort ${when}`, async () => {
        const { stream, isClosed } = make();
        expect(await abortedAt(moment, stream)).to.equal("enough");
        expect(isClosed()).to.equal(true);
      });
    }
  }

  it("may be a file that is missing, and never read", async () => {
    const stream = createReadStream(new URL("no such file", import.meta.url));
    expect(await abortedAt(moments["before the subscription"], stream)).to.equal("enough");
    await new Promise((resolve) => stream.on("close", resolve));
  });

  it("leaves a server its socket to answer on", async () => {
    for (const moment of Object.values(moments)) {
      const socket = new PassThrough();
      await abortedAt(moment, Object.assign(new IncomingMessage(socket), { method: "POST" }));
      await quiet();
      expect(socket.destroyed).to.equal(false);
    }
  });

  it("may be a stream that ends or fails", async () => {
    const web = Readable.toWeb(Readable.from([1, 2]));
    for (const stream of [Readable.from([1, 2]), web]) {
      expect(await collect(pipeline(stream, { lines: 2 }))).to.eql([1, 2]);
    }
    const broken = new ReadableStream({ pull: (controller) => controller.error("broken") });
    expect(await rejection(collect(pipeline(broken, { lines: 2 })))).to.equal("broken");
    expect([web.locked, broken.locked]).to.eql([false, false]);
  });

  it("is refused if its iterator gives bare values", async () => {
    for (const next of [() => 5, async () => undefined]) {
      const source = { [Symbol.asyncIterator]: () => ({ next }) };
      const signal = AbortSignal.timeout(2000);
      const error = await rejection(pipeline(source, { lines: 1, signal }).forEach(nothing));
      expect(error.message).to.include("next() gives must be an object with value and done");
    }
  });
});
