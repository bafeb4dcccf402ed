"""JAX's own conjugate gradients, compiled whole, stopping test included."""

import os

# Otherwise JAX takes most of the GPU's memory.
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

import jax
import jax.scipy.sparse.linalg
import numpy
from jax.experimental import sparse

from common import median_seconds, poisson, require_progress, serve

jax.config.update("jax_enable_x64", True)
jax.config.update("jax_bcoo_cusparse_lowering", True)
# Fails where JAX would fall back to the CPU.
jax.devices("gpu")


def cg(dtype, side, iterations):
    A, b = poisson(dtype, side)
    problem = sparse.BCSR.from_scipy_sparse(A), jax.numpy.asarray(b)
    x = None

    @jax.jit
    def solution(A, b):
        return jax.scipy.sparse.linalg.cg(lambda p: A @ p, b, tol=1e-30, maxiter=iterations)[0]

    def solve():
        nonlocal x
        x = solution(*problem).block_until_ready()

    seconds = median_seconds(solve, lambda: None, 3)
    require_progress(A, b, numpy.asarray(x))
    return seconds / iterations


# Loads the compiler and cuSPARSE now, while the other peers start.
cg("f64", 16, 20)
serve(cg)
