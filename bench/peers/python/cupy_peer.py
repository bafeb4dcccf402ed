"""CuPy's own solvers, stopping tests included."""

import cupy
import cupyx.scipy.sparse
import numpy
from cupyx.scipy.sparse import linalg

from common import median_seconds, poisson, require_close, require_progress, serve


def timed(method, A, b, **options):
    """The seconds, x, and the iterations made if it did not converge."""
    problem = cupyx.scipy.sparse.csr_matrix(A), cupy.asarray(b)
    x = made = None

    def run():
        nonlocal x, made
        x, made = method(*problem, **options)

    seconds = median_seconds(run, cupy.cuda.Device().synchronize, 3)
    return seconds, x.get(), made


def iteration(method, dtype, side, iterations, **options):
    A, b = poisson(dtype, side)
    seconds, x, made = timed(method, A, b, rtol=1e-30, maxiter=iterations, **options)
    require_close(abs(made - iterations), 0)
    require_progress(A, b, x)
    return seconds / iterations


def cg(dtype, side, iterations):
    return iteration(linalg.cg, dtype, side, iterations)


def gmres(dtype, side, iterations):
    return iteration(linalg.gmres, dtype, side, iterations, restart=30)


def solve(dtype, side):
    A, b = poisson(dtype, side)
    seconds, x, _ = timed(linalg.cg, A, b, rtol=1e-8)
    # It tests its recurrence's residual, which may be a little below the true one.
    require_close(float(numpy.linalg.norm(b - A @ x) / numpy.linalg.norm(b)), 1.1e-8)
    return seconds


# Compiles CuPy's kernels now, while the other peers start.
for each in ("f32", "f64"):
    cg(each, 16, 20)
serve(cg, gmres, solve)
