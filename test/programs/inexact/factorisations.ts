// Steps of @flow/blas/lapack. Their results are not unique, so the models test what the device gave:
// it must rebuild the input, and must not hide a NaN or an infinity.
import { gels, geqrf, getrf, getrs, ormqr, potrf, potrs, syev } from "@flow/blas/lapack";
import { assign, math } from "@flow/gpu";
import { expect } from "chai";
import { ANYTHING, isFinite, magnitude, ONE, range, realPart, ZERO } from "./balls.js";
import { isStored, mirrored } from "./products.js";

const anything = () => ANYTHING;
const centre = ([re, im]) => [re, im, 0];
const tableOf = (rows, columns, at) => range(rows).map((i) => range(columns).map((j) => at(i, j)));
const matrixOf = ({ layout: { shape } }, at, b) =>
  tableOf(shape[1], shape[2], (i, j) => at(b, i, j));
const allFinite = (...matrices) => matrices.every((M) => M.every((row) => row.every(isFinite)));
const normOf = (M) => Math.hypot(...M.map((row) => Math.hypot(...row.map(magnitude))));
const adjointOf = ({ conj }, M) => tableOf(M[0].length, M.length, (i, j) => conj(M[j][i]));
const productOf = ({ dot }, X, Y) =>
  tableOf(X.length, Y[0].length, (i, j) => dot(Y.length, (k) => [X[i][k], Y[k][j]]));
const triangleOf = (M, upper, diagonal = (ball) => ball) =>
  M.map((row, i) => row.map((x, j) => (i === j ? diagonal(x) : isStored(upper, i, j) ? x : ZERO)));

/** A quotient may have underflowed. */
const blurred = ({ tiny }, M) => M.map((row) => row.map(([re, im]) => [re, im, tiny]));

/** Each element of `exact` lies in its ball, made wider by `slack`. */
function expectWithin({ contains, tiny }, balls, exact, what, slack = 0) {
  for (const [i, row] of balls.entries()) {
    for (const [j, [re, im, radius]] of row.entries()) {
      if (contains([re, im, radius + slack + tiny], exact[i][j])) continue;
      expect.fail(`${what}: (${i}, ${j}) is ${re}, ${im} ± ${radius + slack}, not ${exact[i][j]}`);
    }
  }
}

/** A step whose results `verify` tests, for each matrix of the batch. */
function verified(pool, operation, writes, verify) {
  const model = (...seen) => {
    for (const b of range(pool.batch)) {
      verify(
        (place) => matrixOf(place, place.at, b),
        ...seen.map((at, k) => matrixOf(writes[k], at, b)),
      );
    }
    return writes.map(() => anything);
  };
  return { operation, writes, model };
}

/** B ← A⁻¹·B, where `factorsOf` gives matrices whose product is A. */
function solving(pool, operation, B, factorsOf) {
  return verified(pool, operation, [B], (old, X) => {
    const [factors, sides] = [factorsOf(old), old(B)];
    if (!allFinite(...factors) || !allFinite(X)) return;
    const rebuilt = factors.reduceRight(
      (M, factor) => productOf(pool.balls, factor, M),
      blurred(pool.balls, X),
    );
    expectWithin(pool.balls, rebuilt, sides, "A·X");
  });
}

/** Q·M, or Qᴴ·M, one reflector at a time. */
function reflected({ conj, dot, minus, times }, QR, tau, M, adjoint) {
  for (const k of adjoint ? range(tau.length) : range(tau.length).toReversed()) {
    const v = QR.map((row, i) => (i > k ? row[k] : i === k ? ONE : ZERO));
    const weights = M[0].map((_, j) =>
      times(
        conj(tau[k][0], adjoint),
        dot(v.length, (i) => [conj(v[i]), M[i][j]]),
      ),
    );
    M = M.map((row, i) => row.map((x, j) => centre(minus(x, times(v[i], weights[j])))));
  }
  return M;
}

/** The error of a backward stable method on a matrix with so many rows, relative to its norm. */
const stable = ({ unit }, rows) => 8 * (rows + 2) * unit;

function testable({ isModerate }, inputs, outputs) {
  if (allFinite(...inputs)) return inputs.every((M) => isModerate(normOf(M)));
  expect(allFinite(...outputs), "finite results of NaN or infinity").to.equal(false);
  return false;
}

/** Makes A likely to be positive definite. */
function strengthened(pool, A) {
  const n = A.layout.shape[1];
  const added = math.mul(
    math.cast(math.eq(math.iota([n]), math.iota([n, 1], 0)), pool.dtype),
    3 * n,
  );
  return {
    operation: assign(A.view, math.add(A.view, added)),
    writes: [A],
    model: () => [(b, i, j) => pool.balls.sum([A.at(b, i, j), [i === j ? 3 * n : 0, 0, 0]])],
  };
}

export const FACTORISATIONS = {
  potrf(pool) {
    const [[n, columns], { balls }, { upper }] = [pool.lengths(), pool, pool.flags("upper")];
    const [[A, B], info] = [pool.apart([n, n], [n, columns]), pool.matrix(1, 1, "info")];
    const factorsOf = (stored) => {
      const T = triangleOf(stored, upper);
      return upper ? [adjointOf(balls, T), T] : [T, adjointOf(balls, T)];
    };
    const operation = potrf(A.view, { upper, info: info.single });
    const factoring = verified(pool, operation, [A, info], (old, stored, [[[status]]]) => {
      const given = old(A);
      const other = (M) => triangleOf(M, !upper, () => ZERO);
      expectWithin(balls, other(given), other(stored), "the other triangle");
      const whole = tableOf(n, n, (i, j) =>
        mirrored(pool, { at: (_, k, l) => given[k][l] }, { upper, hermitian: true })(0, i, j),
      );
      const isDominant = whole.every(
        (row, i) => 2 * row[i][0] > 1.1 * row.reduce((sum, x) => sum + magnitude(x), 0),
      );
      if (isDominant && balls.isModerate(normOf(whole))) expect(status, "info").to.equal(0);
      if (whole.flat(2).some(Number.isNaN) || whole.some((row, i) => row[i][0] <= 0)) {
        expect(status, "info").to.be.within(1, n);
      }
      if (status !== 0 || !testable(balls, [whole], [triangleOf(stored, upper)])) return;
      expectWithin(balls, productOf(balls, ...factorsOf(blurred(balls, stored))), whole, "L·Lᴴ");
    });
    const solve = solving(pool, potrs(A.view, B.view, { upper }), B, (old) => factorsOf(old(A)));
    return [pool.random() < 0.85 ? strengthened(pool, A) : [], factoring, solve].flat();
  },

  getrf(pool) {
    const [[m, other, columns], { balls }] = [pool.lengths(), pool];
    const n = pool.random() < 0.6 ? m : other;
    const [steps, [A, B]] = [Math.min(m, n), pool.apart([m, n], [m, columns])];
    const [pivots, info] = [pool.matrix(steps, 1, "indices"), pool.matrix(1, 1, "info")];
    const factorsOf = (LU, swaps) => {
      const L = triangleOf(LU, false, () => ONE).map((row) => row.slice(0, steps));
      for (const [i, [[row]]] of [...swaps.entries()].toReversed()) [L[i], L[row]] = [L[row], L[i]];
      return [L, triangleOf(LU, true).slice(0, steps)];
    };
    const operation = getrf(A.view, pivots.column, { info: info.single });
    const factoring = verified(
      pool,
      operation,
      [A, pivots, info],
      (old, LU, swaps, [[[status]]]) => {
        for (const [i, [[row]]] of swaps.entries())
          expect(row, `pivot ${i}`).to.be.within(i, m - 1);
        if (!testable(balls, [old(A)], [LU])) return;
        const [L, U] = factorsOf(LU, swaps);
        expect(status, "info").to.equal(U.findIndex((row, i) => magnitude(row[i]) === 0) + 1);
        expect(Math.max(...L.map((row) => Math.max(...row.map(magnitude)))), "L").to.be.below(
          2.001,
        );
        expectWithin(balls, productOf(balls, blurred(balls, L), U), old(A), "P·L·U");
      },
    );
    if (m !== n) return factoring;
    const { transpose, conjA } = pool.flags("transpose", "conjA");
    const solve = getrs(A.view, pivots.column, B.view, { transpose, conjA });
    const systemOf = (old) => {
      const factors = factorsOf(old(A), old(pivots));
      const turned = transpose ? factors.toReversed().map((M) => adjointOf(balls, M)) : factors;
      return turned.map((M) => M.map((row) => row.map((x) => balls.conj(x, conjA !== transpose))));
    };
    return [factoring, solving(pool, solve, B, systemOf)];
  },

  geqrf(pool) {
    const [[m, n, columns], { balls }, { adjoint }] = [pool.lengths(), pool, pool.flags("adjoint")];
    const [A, tau, B] = pool.apart([m, n], [Math.min(m, n), 1], [m, columns]);
    const factoring = verified(pool, geqrf(A.view, tau.column), [A, tau], (old, QR, scales) => {
      if (!testable(balls, [old(A)], [QR, scales])) return;
      const rebuilt = reflected(balls, QR, scales, triangleOf(QR, true), false);
      expectWithin(balls, rebuilt, old(A), "Q·R", stable(balls, m) * normOf(old(A)));
    });
    const applying = ormqr(A.view, tau.column, B.view, { adjoint });
    const verify = (old, C) => {
      if (!allFinite(old(A), old(tau)) || !testable(balls, [old(B)], [C])) return;
      const slack = stable(balls, m) * normOf(old(B));
      expectWithin(balls, reflected(balls, old(A), old(tau), old(B), adjoint), C, "Q·B", slack);
      expect(normOf(C), "the norm of Q·B").to.be.at.most(1.5 * normOf(old(B)));
    };
    return [factoring, verified(pool, applying, [B], verify)];
  },

  /** The residual must be orthogonal to the columns of A. */
  gels(pool) {
    const [[m, n, columns], { balls }] = [pool.lengths(), pool];
    const [A, B, X] = [pool.input(m, n), pool.input(m, columns), pool.matrix(n, columns)];
    const info = pool.matrix(1, 1, "info");
    const operation = gels(A.view, B.view, X.view, { info: info.single });
    return verified(pool, operation, [X, info], (old, solution, [[[status]]]) => {
      if (status !== 0 || !testable(balls, [old(A), old(B)], [solution])) return;
      if (![old(A), old(B), solution].every((M) => balls.isModerate(normOf(M), 3))) return;
      const [adjoint, size] = [adjointOf(balls, old(A)), normOf(old(A))];
      const left = productOf(balls, adjoint, productOf(balls, old(A), solution));
      const slack = stable(balls, m + n) * size * (size * normOf(solution) + normOf(old(B)));
      expectWithin(balls, left, productOf(balls, adjoint, old(B)), "Aᴴ·A·X", slack);
    });
  },

  syev(pool) {
    const [n, { balls }, { upper }] = [pool.length(), pool, pool.flags("upper")];
    const [A, vectors] = [pool.input(n, n), pool.matrix(n, n)];
    const [values, info] = [pool.matrix(n, 1, "reals"), pool.matrix(1, 1, "info")];
    const whole = { ...A, at: mirrored(pool, A, { upper, hermitian: true }) };
    const options = { upper, vectors: vectors.view, info: info.single };
    const operation = syev(A.view, values.column, options);
    return verified(pool, operation, [values, vectors, info], (old, lambda, V, [[[status]]]) => {
      expect(status === 0, "info is 0 for a finite A alone").to.equal(allFinite(old(whole)));
      if (status !== 0 || !balls.isModerate(normOf(old(whole)))) return;
      expect(
        lambda.every(([[x]], i) => i === 0 || lambda[i - 1][0][0] <= x),
        "order",
      ).to.equal(true);
      const stretched = tableOf(n, n, (i, j) => balls.times(V[i][j], realPart(lambda[j][0])));
      const slack = stable(balls, n);
      expectWithin(
        balls,
        productOf(balls, old(whole), V),
        stretched,
        "A·V",
        slack * normOf(old(whole)),
      );
      const identity = tableOf(n, n, (i, j) => (i === j ? ONE : ZERO));
      expectWithin(balls, productOf(balls, adjointOf(balls, V), V), identity, "Vᴴ·V", slack);
    });
  },
};
