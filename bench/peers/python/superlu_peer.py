"""SciPy's sparse LU with its default settings: one factorisation and one solve."""

import os

import numpy
import scipy.io
import scipy.sparse.linalg

from common import median_seconds, poisson, require_close, serve


def timed(A, samples):
    A = A.tocsc().astype(numpy.result_type(A.dtype, numpy.float64))
    b = A @ numpy.random.default_rng(3).uniform(-1, 1, A.shape[0])
    x = None

    def solve():
        nonlocal x
        x = scipy.sparse.linalg.splu(A).solve(b)

    seconds = median_seconds(solve, lambda: None, samples)
    require_close(numpy.linalg.norm(b - A @ x) / numpy.linalg.norm(b), 1e-8)
    return seconds


def file(name, samples):
    return timed(scipy.io.mmread(os.path.join(os.environ["FLOW_MATRICES"], f"{name}.mtx")), samples)


def grid(side, samples):
    return timed(poisson("f64", side)[0], samples)


serve(file, grid)
