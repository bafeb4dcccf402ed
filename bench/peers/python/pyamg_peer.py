"""Conjugate gradients with PyAMG's multigrid on Poisson's problem, set-up included."""

import numpy
import pyamg

from common import median_seconds, require_close, serve


def poisson(kind, *sides):
    A = pyamg.gallery.poisson(sides, format="csr")
    b = numpy.random.default_rng(3).uniform(-1, 1, A.shape[0])
    x = None

    def solve():
        nonlocal x
        x = getattr(pyamg, f"{kind}_solver")(A).solve(b, tol=1e-8, accel="cg")

    seconds = median_seconds(solve, lambda: None, 3)
    require_close(numpy.linalg.norm(b - A @ x) / numpy.linalg.norm(b), 1.1e-8)
    return seconds


serve(poisson)
