"""NumPy with its OpenBLAS, and SciPy, on one thread."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"
# OpenBLAS is to pick its kernels for this processor.
os.environ.pop("OPENBLAS_CORETYPE", None)

import numpy
from scipy.linalg import get_blas_funcs
from scipy.sparse import linalg

from common import median_seconds, poisson, require_close, require_progress, serve


def random(dtype, *shape):
    real = {"f32": numpy.float32, "f64": numpy.float64}[dtype]
    return numpy.random.default_rng(3).uniform(-1, 1, shape).astype(real)


def timed(work, samples=35):
    return median_seconds(work, lambda: None, samples)


def require_like(actual, expected):
    error = numpy.linalg.norm(actual - expected) / numpy.linalg.norm(expected)
    require_close(error, 1000 * numpy.finfo(actual.dtype).eps)


def axpy(dtype, n):
    """In place, by the BLAS routine: `y += a * x` would take two passes."""
    x, y = random(dtype, 2, n)
    before, routine = y.astype(float), get_blas_funcs("axpy", (x, y))
    seconds = timed(lambda: routine(x, y, a=0.5))
    require_like(y, before + 36 * 0.5 * x.astype(float))
    return seconds


def dot(dtype, n):
    x, y = random(dtype, 2, n)
    require_close(abs(x @ y - (x.astype(float) * y).sum()) / n**0.5, 1e-4)
    return timed(lambda: x @ y)


def exp(dtype, n):
    x, y = random(dtype, 2, n)
    seconds = timed(lambda: numpy.exp(x, out=y))
    require_like(y, numpy.e ** x.astype(float))
    return seconds


def gemm(dtype, n):
    A, B, C = random(dtype, 3, n, n)
    seconds = timed(lambda: numpy.matmul(A, B, out=C), 7)
    require_like(C[0], (A[0].astype(float)[:, None] * B).sum(axis=0))
    return seconds


def gemv(dtype, n):
    A, (x, y) = random(dtype, n, n), random(dtype, 2, n)
    seconds = timed(lambda: numpy.matmul(A, x, out=y))
    require_like(y, (A * x.astype(float)).sum(axis=1))
    return seconds


def cg(side, iterations):
    A, b = poisson("f64", side)
    x = made = None

    def run():
        nonlocal x, made
        x, made = linalg.cg(A, b, rtol=1e-30, maxiter=iterations)

    seconds = timed(run, 5)
    require_close(abs(made - iterations), 0)
    require_progress(A, b, x)
    return seconds / iterations


serve(axpy, dot, exp, gemm, gemv, cg)
