"""CuPy's own conjugate gradients, stopping test included."""

import cupy
import cupyx.scipy.sparse.linalg

from common import median_seconds, poisson, require_close, require_progress, serve


def cg(dtype, side, iterations):
    A, b = poisson(dtype, side)
    problem = cupyx.scipy.sparse.csr_matrix(A), cupy.asarray(b)
    x = made = None

    def solve():
        nonlocal x, made
        x, made = cupyx.scipy.sparse.linalg.cg(*problem, rtol=1e-30, maxiter=iterations)

    seconds = median_seconds(solve, cupy.cuda.Device().synchronize, 3)
    require_close(abs(made - iterations), 0)
    require_progress(A, b, x.get())
    return seconds / iterations


# Compiles CuPy's kernels now, while the other peers start.
for each in ("f32", "f64"):
    cg(each, 16, 20)
serve(cg)
