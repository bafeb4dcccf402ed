import { a, answer, b, checkProduct, request, secondsOfProduct } from "./common.js";

const { blockUntilReady, defaultDevice, init, numpy } = await import("@jax-js/jax");
await init("webgpu");
defaultDevice("webgpu");

const { size, copies } = request;
const [left, right] = [a, b].map((data) => numpy.array(data, { shape: [size, size] }));
const gemm = await secondsOfProduct(async () => {
  const results = Array.from({ length: copies }, () => numpy.matmul(left.ref, right.ref));
  await blockUntilReady(results);
  for (const result of results) result.dispose();
});
checkProduct(await numpy.matmul(left, right).data());
answer({ gemm });
