// Each test does what an error's message says.
import { openDevice } from "@flow/gpu";
import { expect } from "chai";
import { rejection } from "../../../../test/support/devices.js";

describe("the advice works", () => {
  it("for an adapter that is not there", async () => {
    const { message } = await rejection(openDevice({ adapter: "no such adapter" }));
    expect(message).to.include('use backend: "host" in place of adapter');
    expect((await openDevice({ backend: "host" })).info.backend).to.equal("host");
  });
});
