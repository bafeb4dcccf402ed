// A network with one hidden layer that tells two classes apart, and an epoch of gradient descent for it.
import { gemm, gemv } from "@flow/blas";
import {
  assign,
  math,
  random,
  randomState,
  reduce,
  repeat,
  scalar,
  sort,
  type Tensor,
  zeros,
} from "@flow/gpu";

const { add, div, exp, iota, mul, neg, sub, take, tanh } = math;

export interface Settings {
  readonly hidden: number;
  /** It must divide the number of samples. */
  readonly batch: number;
  readonly rate: number;
}

/** `samples` has a row for each, whose last feature is 1 and gives the bias. A label is 0 or 1. */
export function network(samples: Tensor, labels: Tensor, { hidden, batch, rate }: Settings) {
  const [count, features] = samples.shape;
  // Both layers are views of one tensor, so a checkpoint is one copy and one file.
  const weights = zeros([features + 1, hidden], { name: "weights" });
  const [first, second] = [weights.slice([0, features]), weights.at(features)];
  const state = randomState(1);

  // Sorting random keys shuffles their positions.
  const [keys, order] = [zeros([count]), zeros([count], { dtype: "i32" })];
  const shuffle = [random(keys, state), sort(keys, { indices: order })];

  const [x, h, hError] = [zeros([batch, features]), zeros([batch, hidden]), zeros([batch, hidden])];
  const [error, picked] = [zeros([batch]), zeros([batch], { dtype: "i32" })];
  const start = scalar(0, { dtype: "i32" });
  const [batchLoss, loss] = [scalar(), scalar(0, { name: "loss" })];
  const step = [
    assign(picked, take(order, add(start, iota([batch])))),
    assign(start, add(start, batch)),
    assign(x, take(samples, picked)),
    // Forward. With a sigmoid and cross-entropy, the gradient at the output is just its error.
    gemm(1, x, first, 0, h),
    assign(h, tanh(h)),
    gemv(1, h, second, 0, error),
    assign(error, sub(div(1, add(1, exp(neg(error)))), take(labels, picked))),
    reduce(batchLoss, "sum", mul(error, error)),
    assign(loss, add(loss, div(batchLoss, count))),
    // Backward.
    assign(hError, mul(error.reshape([batch, 1]), second, sub(1, mul(h, h)))),
    gemv(-rate / batch, h.T, error, 1, second),
    gemm(-rate / batch, x.T, hError, 1, first),
  ];

  return {
    weights,
    /** The order of the samples in the latest epoch, and their mean squared error. */
    order,
    loss,
    initialise: random(weights, state, { distribution: "normal" }),
    epoch: [shuffle, assign(start, 0), assign(loss, 0), repeat(step, { times: count / batch })],
  };
}
