// Steps of @flow/blas: dense, triangular and sparse products, and triangular solves.
import * as blas from "@flow/blas";
import { ANYTHING, magnitude, ONE, range, realPart, ZERO } from "./balls.js";

const isZero = ({ ball }) => magnitude(ball) === 0;
export const isStored = (upper, i, j) => (upper ? i <= j : i >= j);

/** alpha·product + beta·old, where a factor of 0 hides the rest of its term. */
function scaled({ balls }, alpha, product, beta, old) {
  const terms = [
    [alpha, product],
    [beta, old],
  ].filter(([factor]) => !isZero(factor));
  return balls.sum(terms.map(([factor, ball]) => balls.times(factor.ball, ball)));
}

/** The whole of a matrix of which one triangle is stored. */
export function mirrored({ balls }, A, { upper, hermitian }) {
  return (b, i, j) => {
    if (i === j) return hermitian ? realPart(A.at(b, i, i)) : A.at(b, i, i);
    return isStored(upper, i, j) ? A.at(b, i, j) : balls.conj(A.at(b, j, i), hermitian);
  };
}

/** The products of row i of a triangle with x, but for that on the diagonal. */
function offDiagonal({ balls }, A, { upper, conjA }, [b, i], x) {
  const others = range(A.layout.shape[1]).filter((k) => k !== i && isStored(upper, i, k));
  return balls.sum(others.map((k) => balls.times(balls.conj(A.at(b, i, k), conjA), x(k))));
}

function triangular(pool, [onVector, onMatrix], modelOf) {
  const isVector = pool.batch === 1 && pool.random() < 0.4;
  const [n, options] = [pool.length(), pool.flags("upper", "unit", "conjA")];
  const [A, B] = [pool.input(n, n), pool.matrix(n, isVector ? 1 : pool.length())];
  const alpha = isVector ? { ball: ONE } : pool.factor();
  const diagonal = (b, i) => (options.unit ? ONE : pool.balls.conj(A.at(b, i, i), options.conjA));
  const others = (b, i, x) => offDiagonal(pool, A, options, [b, i], x);
  const model = modelOf({ alpha, B, diagonal, others });
  return {
    operation: isVector
      ? onVector(A.view, B.column, options)
      : onMatrix(alpha.given, A.view, B.view, options),
    writes: [B],
    model: (X) => [(b, i, j) => (isZero(alpha) ? pool.balls.sum([]) : model(X, b, i, j))],
  };
}

/** C ← alpha·P + beta·C, where `product` gives the elements of P. */
function updating(pool, C, operationWith, product) {
  const [alpha, beta] = [pool.factor(), pool.factor()];
  return {
    operation: operationWith(alpha.given, beta.given),
    writes: [C],
    model: () => [(...at) => scaled(pool, alpha, product(...at), beta, C.at(...at))],
  };
}

export const PRODUCTS = {
  gemm(pool) {
    const [[m, n, depth], { dot, conj }] = [pool.lengths(), pool.balls];
    const [A, B, C] = [pool.input(m, depth), pool.input(depth, n), pool.matrix(m, n)];
    const { conjA, conjB } = pool.flags("conjA", "conjB");
    return updating(
      pool,
      C,
      (alpha, beta) => blas.gemm(alpha, A.view, B.view, beta, C.view, { conjA, conjB }),
      (b, i, j) => dot(depth, (k) => [conj(A.at(b, i, k), conjA), conj(B.at(b, k, j), conjB)]),
    );
  },

  symm(pool) {
    const isVector = pool.batch === 1 && pool.random() < 0.5;
    const [n, columns] = [pool.length(), isVector ? 1 : pool.length()];
    const [A, B, C] = [pool.input(n, n), pool.input(n, columns), pool.matrix(n, columns)];
    const options = pool.flags("upper", "hermitian");
    const whole = mirrored(pool, A, options);
    return updating(
      pool,
      C,
      (alpha, beta) =>
        isVector
          ? blas.symv(alpha, A.view, B.column, beta, C.column, options)
          : blas.symm(alpha, A.view, B.view, beta, C.view, options),
      (b, i, j) => pool.balls.dot(n, (k) => [whole(b, i, k), B.at(b, k, j)]),
    );
  },

  syrk(pool) {
    const [[n, depth], { dot, conj, sum, times }] = [pool.lengths(), pool.balls];
    const [A, B, C] = [pool.input(n, depth), pool.input(n, depth), pool.matrix(n, n)];
    const { isDouble, ...options } = pool.flags("isDouble", "upper", "hermitian");
    const { upper, hermitian } = options;
    const [alpha, beta] = [hermitian && !isDouble, hermitian].map((real) => pool.factor({ real }));
    const model = (b, i, j) => {
      if (!isStored(upper, i, j)) return C.at(b, i, j);
      const term = (factor, X, Y) =>
        times(
          factor,
          dot(depth, (k) => [X.at(b, i, k), conj(Y.at(b, j, k), hermitian)]),
        );
      const terms = isDouble
        ? [term(alpha.ball, A, B), term(conj(alpha.ball, hermitian), B, A)]
        : [term(alpha.ball, A, A)];
      const isUntouched = isZero(alpha) && beta.ball[0] === 1;
      const kept = hermitian && i === j && !isUntouched ? realPart : (ball) => ball;
      const one = isZero(alpha) ? alpha : { ball: ONE };
      return kept(scaled(pool, one, sum(terms), beta, kept(C.at(b, i, j))));
    };
    return {
      operation: isDouble
        ? blas.syr2k(alpha.given, A.view, B.view, beta.given, C.view, options)
        : blas.syrk(alpha.given, A.view, beta.given, C.view, options),
      writes: [C],
      model: () => [model],
    };
  },

  trmm(pool) {
    const { sum, times } = pool.balls;
    return triangular(
      pool,
      [blas.trmv, blas.trmm],
      ({ alpha, B, diagonal, others }) =>
        (_, b, i, j) => {
          const terms = [times(diagonal(b, i), B.at(b, i, j)), others(b, i, (k) => B.at(b, k, j))];
          return times(alpha.ball, sum(terms));
        },
    );
  },

  /** Each unknown must follow from the device's own earlier ones, however ill-conditioned A is. */
  trsm(pool) {
    const { minus, over, times } = pool.balls;
    return triangular(
      pool,
      [blas.trsv, blas.trsm],
      ({ alpha, B, diagonal, others }) =>
        (X, b, i, j) => {
          // The host goes on in f64 from an unknown that is too large to store.
          const hasOverflowed = (ball) => pool.isWide && magnitude(ball) === Infinity;
          const known = others(b, i, (k) => (hasOverflowed(X(b, k, j)) ? ANYTHING : X(b, k, j)));
          return over(minus(times(alpha.ball, B.at(b, i, j)), known), diagonal(b, i));
        },
    );
  },

  ger(pool) {
    const [[m, n], { times, conj }] = [pool.lengths(), pool.balls];
    const [x, y, A] = [pool.input(m, 1), pool.input(n, 1), pool.matrix(m, n)];
    const [alpha, { conjY }] = [pool.factor(), pool.flags("conjY")];
    const outer = (b, i, j) => times(x.at(b, i), conj(y.at(b, j), conjY));
    return {
      operation: blas.ger(alpha.given, x.column, y.column, A.view, { conjY }),
      writes: [A],
      model: () => [(...at) => scaled(pool, alpha, outer(...at), { ball: ONE }, A.at(...at))],
    };
  },

  rot(pool) {
    const [n, { dot, conj, minus }] = [pool.length(), pool.balls];
    const [x, y] = pool.apart([n, 1], [n, 1]);
    const [c, s] = [pool.factor({ real: true }), pool.factor()];
    const mixed = (own, factor, other) => (b, i) =>
      dot(2, (k) => (k === 0 ? [c.ball, own.at(b, i)] : [factor, other.at(b, i)]));
    const opposite = magnitude(s.ball) === 0 ? ZERO : minus(ZERO, conj(s.ball));
    return {
      operation: blas.rot(x.column, y.column, c.given, s.given),
      writes: [x, y],
      model: () => [mixed(x, s.ball, y), mixed(y, opposite, x)],
    };
  },

  /** The values are live, in any order, and other steps write them. */
  sparse(pool) {
    const [{ random }, [m, n, columns], { dot, conj }] = [pool, pool.lengths(), pool.balls];
    const options = pool.flags("transpose", "conjA");
    const places = [...new Set(range(m + n).map(() => random.integer(0, m * n - 1)))];
    const [rows, cols] = [places.map((at) => Math.floor(at / n)), places.map((at) => at % n)];
    const strides = [0, random.integer(1, 2), 0];
    const layout = { shape: [1, places.length, 1], strides, offset: random.integer(0, 2) };
    const values = pool.place(random.pick(["u", "v", "w"]), layout);
    const A = blas.fromTriplets({ shape: [m, n], rows, cols, values: values.column });
    const [to, from, height, depth] = options.transpose ? [cols, rows, n, m] : [rows, cols, m, n];
    const isVector = random() < 0.5;
    const [B, C] = [depth, height].map((length) => {
      const { name, layout: whole } = pool.matrix(length, isVector ? 1 : columns);
      return pool.place(name, { ...whole, shape: whole.shape.with(0, 1) });
    });
    return updating(
      pool,
      C,
      (alpha, beta) =>
        isVector
          ? blas.gebsrmv(alpha, A, B.column, beta, C.column, options)
          : blas.gebsrmm(alpha, A, B.view, beta, C.view, options),
      (b, i, j) => {
        const entries = [...to.keys()].filter((k) => to[k] === i);
        const pairOf = (k) => [conj(values.at(0, k), options.conjA), B.at(b, from[k], j)];
        return dot(entries.length, (k) => pairOf(entries[k]));
      },
    );
  },
};
