"""What the Python peers share: timing, the Poisson problem, and their side of ../peer.ts."""

import functools
import json
import statistics
import sys
import time
import traceback
import warnings

import numpy
import scipy.sparse

warnings.simplefilter("ignore")


def median_seconds(work, wait, samples=5):
    """As our suites time: the wall time of the work and one wait, after one run to warm up."""
    seconds = []
    for _ in range(samples + 1):
        wait()
        start = time.perf_counter()
        work()
        wait()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:])


def require_close(error, tolerance):
    if not error <= tolerance:
        raise ValueError(f"the result is off by {error}, more than {tolerance}")


@functools.cache
def poisson(dtype, side):
    """The five-point stencil on a square grid, and a random right-hand side."""
    size, real = side * side, {"f32": numpy.float32, "f64": numpy.float64}[dtype]
    point = numpy.arange(size, dtype=numpy.int32)
    columns = point[:, None] + numpy.array([-side, -1, 0, 1, side], dtype=numpy.int32)
    exists = (columns >= 0) & (columns < size)
    exists[::side, 1] = exists[side - 1 :: side, 3] = False
    values = numpy.broadcast_to(numpy.array([-1, -1, 4, -1, -1], dtype=real), exists.shape)
    starts = numpy.concatenate([[0], exists.sum(axis=1).cumsum()]).astype(numpy.int32)
    A = scipy.sparse.csr_matrix((values[exists], columns[exists], starts), shape=(size, size))
    return A, numpy.random.default_rng(3).uniform(-1, 1, size).astype(real)


def require_progress(A, b, x):
    """The true residual must be well below the first."""
    require_close(float(numpy.sqrt(numpy.square(b - A @ x).sum() / numpy.square(b).sum())), 0.5)


def serve(*routines):
    """Answers each line of the standard input: a routine's name, then its arguments."""
    named = {routine.__name__: routine for routine in routines}
    print("{}", flush=True)
    for line in sys.stdin:
        name, *words = line.split()
        arguments = [json.loads(word) if word.isdigit() or word in ("true", "false") else word for word in words]
        try:
            answer = {"seconds": named[name](*arguments)}
        except Exception:
            answer = {"error": traceback.format_exc()}
        print(json.dumps(answer), flush=True)
