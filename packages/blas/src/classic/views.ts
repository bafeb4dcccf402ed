// From BLAS's pointers, increments and leading dimensions to views.
import { FlowError } from "@flow/core";
import type { Tensor } from "@flow/gpu";
import {
  formatShape,
  isPacked,
  requireInteger,
  requireOneOf,
  requireTensor,
} from "@flow/gpu/internal";
import { requireSizes, shapeMismatch } from "../checks.js";

/** "N" takes a matrix as it is, "T" transposes it, and "C" conjugates it too. */
export type Transpose = "N" | "T" | "C";

/** A size, and the name of the argument that it came from. */
export type Size = readonly [name: string, value: number];

export function requireTranspose(caller: string, name: string, value: Transpose): void {
  requireOneOf(caller, name, value, ["N", "T", "C"]);
}

function requirePointer(caller: string, name: string, pointer: Tensor): void {
  requireTensor(caller, name, pointer);
  const { shape, strides, size } = pointer;
  if (shape.length === 1 && (strides[0] === 1 || size <= 1)) return;
  const fix = isPacked(pointer)
    ? "Use reshape([-1]), and slice([start, null]) for an offset."
    : "Pass the tensor that it is a view of, with reshape([-1]), and slice([start, null]) for an " +
      "offset. The increment or the leading dimension gives the stride.";
  throw shapeMismatch(
    caller,
    `${name} stands for a pointer, so it must be a contiguous 1-D tensor, but it is ` +
      `${formatShape(shape)} with strides [${strides.join(", ")}]. ${fix}`,
  );
}

function requireRoom(caller: string, name: string, has: number, needs: number, why: string): void {
  if (has >= needs) return;
  throw shapeMismatch(
    caller,
    `${name} is too short: it has ${has} elements, but ${why} need ${needs}.`,
  );
}

/** The first `count` elements. `why` says what needs them. */
export function elements(
  caller: string,
  name: string,
  pointer: Tensor,
  count: number,
  why: string,
): Tensor {
  requirePointer(caller, name, pointer);
  requireRoom(caller, name, pointer.size, count, why);
  return pointer.slice([0, count]);
}

/** `length` elements, `increment` apart. A negative increment walks the same ones from the end. */
export function vector(
  caller: string,
  name: string,
  pointer: Tensor,
  [lengthName, length]: Size,
  increment: number,
): Tensor {
  requireSizes(caller, { [lengthName]: length });
  requirePointer(caller, name, pointer);
  requireInteger(caller, `inc${name}`, increment);
  if (length === 0) return pointer.slice([0, 0]);
  const reach = (length - 1) * Math.abs(increment);
  const why = `${lengthName} = ${length} and inc${name} = ${increment}`;
  requireRoom(caller, name, pointer.size, reach + 1, why);
  const offset = pointer.offset + (increment < 0 ? reach : 0);
  return pointer.view({ shape: [length], strides: [increment], offset });
}

/** For level 2, where reference BLAS too refuses an increment of 0. */
export function outputVector(
  caller: string,
  name: string,
  pointer: Tensor,
  length: Size,
  increment: number,
): Tensor {
  if (increment !== 0) return vector(caller, name, pointer, length, increment);
  throw new FlowError(
    "OVERLAPPING_OUTPUT",
    `${caller}: inc${name} is 0, but ${name} is written, so every result would land on one ` +
      "element. Use an increment other than 0.",
  );
}

/** A column-major matrix whose columns start `leading` elements apart. */
export function matrix(
  caller: string,
  name: string,
  pointer: Tensor,
  [rowsName, rows]: Size,
  [columnsName, columns]: Size,
  leading: number,
): Tensor {
  const leadingName = `ld${name.toLowerCase()}`;
  requirePointer(caller, name, pointer);
  requireInteger(caller, leadingName, leading, 0);
  if (leading < rows) {
    throw new FlowError(
      "INVALID_ARGUMENT",
      `${caller}: ${leadingName} is ${leading}, but must be at least ${rowsName} = ${rows}, ` +
        `the rows of ${name} as it is stored.`,
    );
  }
  const needs = rows === 0 || columns === 0 ? 0 : (columns - 1) * leading + rows;
  const why = `${rowsName} = ${rows}, ${columnsName} = ${columns} and ${leadingName} = ${leading}`;
  requireRoom(caller, name, pointer.size, needs, why);
  return pointer.view({ shape: [rows, columns], strides: [1, leading], offset: pointer.offset });
}

/** op(matrix) of the given shape, short of conjugation, which is no view. */
export function operand(
  caller: string,
  name: string,
  pointer: Tensor,
  transpose: Transpose,
  rows: Size,
  columns: Size,
  leading: number,
): Tensor {
  if (transpose === "N") return matrix(caller, name, pointer, rows, columns, leading);
  return matrix(caller, name, pointer, columns, rows, leading).T;
}
