// Copies between tensors and a page's own GPU buffers.
import { FlowError } from "@flow/core";
import { invalid, warnOfExtras } from "../../arguments.js";
import type { BufferCopy } from "../../compiler/kinds.js";
import type { RoutineDefinition } from "../../kernels/definitions.js";
import { BYTES } from "../../tensor/dtype.js";
import { requireOutput, requireTensor, type Tensor, viewOf } from "../../tensor/tensor.js";
import { type Operation, operation } from "../operation.js";

/** The values of `GPUBufferUsage`, which is not a global in Node. */
const USAGE = { copySource: 4, copyTarget: 8 };

function bufferCopy(
  caller: "toBuffer" | "fromBuffer",
  tensor: Tensor,
  buffer: GPUBuffer,
): Operation {
  const exports = caller === "toBuffer";
  const bytes = tensor.size * BYTES[tensor.dtype];
  if (typeof buffer?.mapAsync !== "function")
    throw invalid(caller, "gpuBuffer", "a GPUBuffer", buffer);
  if ((buffer.usage & (exports ? USAGE.copyTarget : USAGE.copySource)) === 0) {
    const wanted = `made with GPUBufferUsage.${exports ? "COPY_DST" : "COPY_SRC"}`;
    throw invalid(caller, "gpuBuffer.usage", wanted, buffer.usage);
  }
  if (buffer.size < bytes)
    throw invalid(caller, "gpuBuffer.size", `at least ${bytes}`, buffer.size);
  if (bytes % 4 !== 0) throw invalid(caller, "the size of an f16 tensor", "even", tensor.size);
  const copy: BufferCopy & RoutineDefinition = {
    kind: "buffer copy",
    buffer,
    operands: [{ view: viewOf(tensor), access: exports ? "read" : "overwrite" }],
    host: () => {
      throw new FlowError(
        "UNSUPPORTED",
        `${caller}: this back end has no GPU buffers. Capture on openDevice({ device }), ` +
          "with the GPUDevice that made the buffer.",
      );
    },
  };
  return operation(caller, (into) => into.routine(copy));
}

/** Copies `tensor`, packed and row-major, to the start of a buffer of the same `GPUDevice`. */
export function toBuffer(tensor: Tensor, gpuBuffer: GPUBuffer): Operation {
  warnOfExtras("toBuffer", arguments, 2);
  requireTensor("toBuffer", "tensor", tensor);
  return bufferCopy("toBuffer", tensor, gpuBuffer);
}

/** Fills `tensor`, in row-major order, from the start of a buffer of the same `GPUDevice`. */
export function fromBuffer(gpuBuffer: GPUBuffer, tensor: Tensor): Operation {
  warnOfExtras("fromBuffer", arguments, 2);
  requireOutput("fromBuffer", "tensor", tensor);
  return bufferCopy("fromBuffer", tensor, gpuBuffer);
}
