import { Flow, Semaphore } from "@flow/core";
import { queuedWork } from "@flow/core/internal";
import { expect } from "chai";
import fc from "fast-check";
import { access, FakeQueue } from "../helpers/fake-queue.js";
import { nothing, thrown } from "../helpers/waiting.js";

const x = { label: "x" };
const queue = new FakeQueue();
const write = (...range) => access(x, true, ...range);
const read = (...range) => access(x, false, ...range);
const add = (flow, name, accesses, options) => queue.addTo(flow, name, options, { accesses });

function isRefused(flow) {
  try {
    flow.validate();
    return false;
  } catch (error) {
    expect(error.code).to.equal("RACE");
    return true;
  }
}

describe("the race check", () => {
  it("names both tasks and the resource, until an edge orders them", () => {
    const flow = new Flow("demo");
    const [reader, writer] = [add(flow, "reader", [read(0, 4)]), add(flow, "writer", [write(3)])];
    const { message } = thrown(() => flow.validate());
    expect(message).to.include('"writer" writes elements of x that "reader" reads');
    expect(isRefused(flow)).to.equal(true);
    writer.precede(flow.task("between", nothing).precede(reader));
    expect(isRefused(flow)).to.equal(false);
  });

  it("leaves a lone capture's accesses unread", () => {
    const flow = new Flow("lone");
    const work = {
      queue,
      get accesses() {
        return expect.fail("they were read");
      },
    };
    flow.task("only", { [queuedWork]: work });
    flow.task("other", nothing);
    expect(isRefused(flow)).to.equal(false);
  });

  it("accepts captures that a condition may skip", () => {
    const flow = new Flow("arms");
    flow.condition("if", () => 0).precede(add(flow, "a", [write(0)]), add(flow, "b", [write(0)]));
    add(flow, "c", [write(0)]);
    expect(isRefused(flow)).to.equal(false);
  });

  it("refuses a race within the body of a loop", () => {
    const flow = new Flow("loop");
    const body = flow.task("body", nothing, { after: [flow.task("init", nothing)] });
    const after = ["a", "b"].map((name) => add(flow, name, [write(0)], { after: [body] }));
    flow.condition("again", () => 0, { after }).precede(body);
    expect(isRefused(flow)).to.equal(true);
  });

  it("accepts a writer that takes all the permits of its readers", () => {
    const [flow, semaphore] = [new Flow("readers"), new Semaphore(2)];
    const holding = (...permits) => ({ acquire: permits, release: permits });
    for (const name of ["one", "two"]) add(flow, name, [read(0)], holding(semaphore));
    add(flow, "writer", [write(0)], holding(semaphore, semaphore));
    expect(isRefused(flow)).to.equal(false);
    add(flow, "careless", [read(0)]);
    expect(isRefused(flow)).to.equal(true);
  });

  it("trusts only a one-permit semaphore, for as long as it is held", () => {
    const sections = (permits, releaseFirst) => {
      const [flow, lock] = [new Flow("sections"), [new Semaphore(permits)]];
      for (const name of ["a", "b"]) {
        const take = flow.task("take", nothing, {
          acquire: lock,
          release: releaseFirst ? lock : [],
        });
        add(flow, name, [write(0)], { after: [take], release: releaseFirst ? [] : lock });
      }
      return isRefused(flow);
    };
    expect([sections(1, false), sections(2, false), sections(1, true)]).to.eql([false, true, true]);
  });

  it("sees into modules as they change, but lets two uses of one flow be", () => {
    const [outer, inner, other] = [new Flow("outer"), new Flow("inner"), new Flow("other")];
    add(inner, "a", [write(0)]);
    outer.module("one", inner);
    outer.module("two", inner);
    outer.module("three", other);
    expect(isRefused(outer)).to.equal(false);
    add(other, "b", [read(0)]);
    expect(thrown(() => outer.validate()).message).to.include('"b" (in "three") reads');
  });

  it("agrees with a comparison of every pair, on random graphs", () => {
    const resources = [x, { label: "y" }];
    const count = fc.integer({ min: 1, max: 3 });
    const accesses = fc
      .tuple(fc.constantFrom(...resources), fc.boolean(), fc.nat(7), count, count)
      .map((fields) => access(...fields));
    const tasks = fc.record({
      accesses: fc.array(accesses, { maxLength: 3 }),
      after: fc.array(fc.nat(3), { minLength: 1, maxLength: 3 }),
      lock: fc.nat(4),
    });
    const verdicts = [0, 0];
    const property = fc.property(fc.array(tasks, { maxLength: 24, size: "max" }), (specs) => {
      const flow = new Flow("random");
      const locks = [[new Semaphore(1)], [new Semaphore(1)]];
      const [made, ancestors] = [[], []];
      let racy = false;
      specs.forEach(({ accesses, after, lock }, i) => {
        const before = after.map((n) => i - 1 - n).filter((j) => j >= 0);
        ancestors[i] = new Set(before.flatMap((j) => [j, ...ancestors[j]]));
        const options = {
          after: before.map((j) => made[j]),
          acquire: locks[lock],
          release: locks[lock],
        };
        made[i] = add(flow, String(i), accesses, options);
        racy ||= specs.slice(0, i).some((other, j) => {
          if (ancestors[i].has(j) || (lock < 2 && lock === other.lock)) return false;
          const clash = (a, b) =>
            a.resource === b.resource && (a.writes || b.writes) && a.overlaps(b);
          return accesses.some((a) => other.accesses.some((b) => clash(a, b)));
        });
      });
      verdicts[Number(racy)]++;
      expect(isRefused(flow)).to.equal(racy);
    });
    fc.assert(property, { seed: 4, numRuns: 2000 });
    expect(Math.min(...verdicts)).to.be.above(400);
  });

  describe("among 100,000 accesses", () => {
    const N = 100_000;
    const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));
    const inLine = (flow, accessesOf) => {
      let after = [];
      for (let i = 0; i < N; i++) after = [add(flow, "step", accessesOf(i), { after })];
    };
    const shapes = {
      "a chain on shrinking ranges": (flow) => inLine(flow, (i) => [write(i, N - i)]),
      "slices side by side": (flow) => many(N, (i) => add(flow, "slice", [write(i)])),
      "interleaved columns": (flow) => many(N, (i) => add(flow, "column", [write(i, 2, N)])),
      "one large capture": (flow) =>
        add(
          flow,
          "large",
          many(N, (i) => write(i)),
        ),
      "slices written, joined and read": (flow) => {
        const writers = many(N / 2, (i) => add(flow, "writer", [write(2 * i, 2)]));
        const after = [flow.task("join", nothing, { after: writers })];
        many(N / 2, (i) => add(flow, "reader", [read(2 * i + 1, 2)], { after }));
      },
    };
    for (const [name, build] of Object.entries(shapes)) {
      it(`finds the one race in ${name}`, () => {
        const flow = new Flow(name);
        build(flow);
        const stray = add(flow, "stray", [
          name.includes("columns") ? read(N - 1, 2, N) : read(N - 1),
        ]);
        expect(thrown(() => flow.validate()).message).to.include(`"${stray.name}" reads`);
      });
    }

    it("stops short of comparing all interleaved accesses, where their strides are unknown", () => {
      const flow = new Flow("columns");
      let comparisons = 0;
      const overlaps = () => ++comparisons < 0;
      many(N / 10, (i) =>
        add(flow, "column", [{ ...write(i, 2, N), strides: undefined, overlaps }]),
      );
      expect(isRefused(flow)).to.equal(false);
      expect(comparisons).to.be.below(5e6);
    });
  });
});
