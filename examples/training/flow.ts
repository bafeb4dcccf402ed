// Trains for some epochs, and saves each one's weights while the device is at the next.
import { copy } from "@flow/blas";
import { formatNpy } from "@flow/blas/io";
import { Flow } from "@flow/core";
import { type Device, type Operations, type Tensor, zerosLike } from "@flow/gpu";

export interface Model {
  readonly weights: Tensor;
  readonly loss: Tensor<"f32">;
  readonly epoch: Operations;
}

export type Save = (epoch: number, npy: Uint8Array, loss: number) => Promise<void>;

export function trainingFlow(
  device: Device<string>,
  model: Model,
  epochs: number,
  save: Save,
): Flow {
  const [weights, loss] = [zerosLike(model.weights), zerosLike(model.loss)];
  const train = device.capture(model.epoch);
  const snapshot = device.capture([copy(model.weights, weights), copy(model.loss, loss)]);

  // A save reads only the copies. So the next epoch need not wait for it, but the next snapshot must.
  const flow = new Flow("training", { infer: true });
  for (let epoch = 1; epoch <= epochs; epoch++) {
    flow.task(`train ${epoch}`, train);
    // As a capture it would share a batch with the next epoch, and the save would wait for both.
    flow.task(`snapshot ${epoch}`, ({ signal }) => snapshot.run({ signal }), {
      reads: [model.weights, model.loss],
      writes: [weights, loss],
    });
    flow.task(
      `save ${epoch}`,
      async () => {
        const [npy, value] = await Promise.all([formatNpy(weights), loss.item()]);
        await save(epoch, npy, value);
      },
      { reads: [weights, loss], retry: { times: 2, delayMs: 100 } },
    );
  }
  return flow;
}
