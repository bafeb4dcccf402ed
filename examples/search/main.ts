// A search service on loopback, over a table of random embeddings.
import type { AddressInfo } from "node:net";
import { openDevice, random, randomState, zeros } from "@flow/gpu";
import { searchServer } from "./server.js";

const device = await openDevice({ backend: "fastest" });
const table = zeros([10_000, 64], { name: "embeddings" });
await device.run(random(table, randomState(1), { distribution: "normal" }));

const server = searchServer(device, table).listen(0, "127.0.0.1", () => {
  const { address, port } = server.address() as AddressInfo;
  console.log(`Try http://${address}:${port}/nearest?ids=3,14,15`);
  console.log(
    `Searching ${table.shape.join(" × ")} on ${device.info.name}. Ctrl-C stops the server.`,
  );
});
