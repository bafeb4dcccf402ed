"""cuBLAS through PyTorch, and PyTorch's own calls and copies. Each routine gives seconds."""

import ctypes

import torch

from common import median_seconds, poisson, require_close, require_progress, serve

torch.backends.cuda.matmul.allow_tf32 = False
torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
torch.manual_seed(1)

# The type of a part, and the error that a result may have.
TYPES = {
    "f16": (torch.float16, 1e-3),
    "f32": (torch.float32, 1e-4),
    "f64": (torch.float64, 1e-11),
    "c64": (torch.float32, 1e-4),
    "c128": (torch.float64, 1e-11),
}
SAMPLES = 5
ITERATIONS_IN_GRAPH = 20
ON_HOST, ON_DEVICE = 0, 1


def random(dtype, *shape):
    parts = (2,) if dtype.startswith("c") else ()
    numbers = torch.empty(*shape, *parts, dtype=TYPES[dtype][0], device="cuda").uniform_(-1, 1)
    return torch.view_as_complex(numbers) if parts else numbers


def wide(tensor):
    return tensor.to(torch.complex128 if tensor.is_complex() else torch.float64)


def require_equal(dtype, found, exact):
    norm = torch.linalg.vector_norm
    require_close((norm(wide(found) - exact) / norm(exact)).item(), TYPES[dtype][1])


def repeated(work, copies):
    def calls():
        for _ in range(copies):
            work()

    return calls


def seconds_of(work):
    return median_seconds(work, torch.cuda.synchronize, SAMPLES)


def in_graph(work):
    """It also does the work once, since a library cannot set itself up during a capture."""
    work()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        work()
    return graph.replay


def gemm(dtype, batch, rows, columns, depth, form, copies, also_in_graph):
    """With one column it is gemv."""
    leading = (batch,) if batch > 1 else ()

    def matrix(height, width, letter):
        return random(dtype, *leading, width, height).mT if letter == "T" else random(dtype, *leading, height, width)

    a, b = matrix(rows, depth, form[0]), matrix(depth, columns, form[1])
    if columns == 1:
        b = b[:, 0]
    out = a @ b
    last_rows = (slice(None),) * len(leading) + (slice(-8, None),)
    exact = wide(a[last_rows]) @ wide(b)
    multiply = torch.mv if columns == 1 else torch.bmm if leading else torch.mm
    calls = repeated(lambda: multiply(a, b, out=out), copies)

    def checked_seconds(work):
        out.zero_()
        seconds = seconds_of(work)
        require_equal(dtype, out[last_rows], exact)
        return seconds / copies

    return min(map(checked_seconds, [calls, in_graph(calls)] if also_in_graph else [calls]))


def level1(dtype, routine, length, copies):
    """cuBLAS's own routine, which PyTorch has not for all of them, on PyTorch's tensors and handle."""
    factor, calls = 1 + 2**-10, copies * (SAMPLES + 1)
    x = random(dtype, length)
    # It leans on x, so that the terms of their dot product do not cancel.
    y = x + random(dtype, length)
    first_y, alpha, out = y.clone(), x.new_full((1,), factor), x.new_zeros(1)
    position = torch.zeros(1, dtype=torch.int32, device="cuda")
    arguments, outcome = {
        "axpy": ((alpha, x, 1, y, 1), lambda: (y, wide(first_y) + calls * factor * wide(x))),
        "scal": ((alpha, y, 1), lambda: (y, factor**calls * wide(first_y))),
        "copy": ((x, 1, y, 1), lambda: (y, wide(x))),
        "dot": ((x, 1, y, 1, out), lambda: (out, (wide(x) * y).sum())),
        "asum": ((x, 1, out), lambda: (out, wide(x).abs().sum())),
        "nrm2": ((x, 1, out), lambda: (out, wide(x).square().sum().sqrt())),
        "amax": ((x, 1, position), lambda: (x[position.item() - 1].abs(), wide(x.abs().max()))),
    }[routine]
    words = [ctypes.c_void_p(each.data_ptr()) if torch.is_tensor(each) else each for each in arguments]

    handle = ctypes.c_void_p(torch.cuda.current_blas_handle())
    with open("/proc/self/maps") as maps:
        cublas = ctypes.CDLL(next(line.split()[-1] for line in maps if "/libcublas.so" in line))
    letter = {"f32": "S", "f64": "D"}[dtype]
    symbol = f"cublasI{letter.lower()}amax_v2" if routine == "amax" else f"cublas{letter}{routine}_v2"
    function = getattr(cublas, symbol)

    def call():
        assert function(handle, length, *words) == 0, symbol

    cublas.cublasSetPointerMode_v2(handle, ON_DEVICE)
    try:
        seconds = seconds_of(repeated(call, copies))
    finally:
        # PyTorch's products count on this mode.
        cublas.cublasSetPointerMode_v2(handle, ON_HOST)
    require_equal(dtype, *outcome())
    return seconds / copies


def cg(dtype, side, iterations):
    """Unfused calls in a CUDA graph. There is no stopping test, which the graph could not act on."""
    matrix, right_side = poisson(dtype, side)
    *arrays, b = (torch.from_numpy(each).cuda() for each in (matrix.indptr, matrix.indices, matrix.data, right_side))
    A = torch.sparse_csr_tensor(*arrays, matrix.shape)
    x, r, p, rr = torch.zeros_like(b), b.clone(), b.clone(), torch.dot(b, b)

    def iteration():
        q = A @ p
        alpha = rr / torch.dot(p, q)
        x.addcmul_(p, alpha)
        r.addcmul_(q, alpha, value=-1)
        following = torch.dot(r, r)
        torch.addcmul(r, p, following / rr, out=p)
        rr.copy_(following)

    iterate = repeated(in_graph(repeated(iteration, ITERATIONS_IN_GRAPH)), iterations // ITERATIONS_IN_GRAPH)

    def solve():
        x.zero_()
        r.copy_(b)
        p.copy_(b)
        rr.copy_(torch.dot(b, b))
        iterate()

    seconds = seconds_of(solve)
    require_progress(matrix, right_side, x.cpu().numpy())
    return seconds / iterations


def take(length, copies):
    """The fastest of its ways to gather."""
    source, out = random("f32", length), random("f32", length)
    indices = torch.randint(length, (length,), device="cuda")
    narrow, exact = indices.int(), source[indices]

    def checked_seconds(work):
        out.zero_()
        seconds = seconds_of(repeated(work, copies))
        assert torch.equal(out, exact), "the elements differ"
        return seconds / copies

    ways = [
        lambda: torch.index_select(source, 0, narrow, out=out),
        lambda: torch.gather(source, 0, indices, out=out),
        lambda: torch.take(source, indices, out=out),
    ]
    return min(map(checked_seconds, ways))


def scatter(mode, length, places, spread, copies):
    """The faster of its ways to add into the first `spread` of `places`."""
    values, out = random("f32", length), random("f32", places)
    indices = torch.randint(spread, (length,), device="cuda")
    narrow, exact = indices.int(), wide(out).zero_().index_add_(0, indices, wide(values))
    # Its additions to one place take turns, so one call is long enough.
    copies = copies if spread > 1 else 1

    def checked_seconds(work):
        seconds = seconds_of(repeated(work, copies))
        out.zero_()
        work()
        require_close(((out - exact).norm() / exact.norm()).item(), 1e-2 if spread == 1 else 1e-4)
        return seconds / copies

    ways = [lambda: out.index_add_(0, narrow, values), lambda: out.scatter_add_(0, indices, values)]
    torch.use_deterministic_algorithms(mode == "reproducible")
    try:
        return min(map(checked_seconds, ways))
    finally:
        torch.use_deterministic_algorithms(False)


def transfer(direction, length):
    """Between the GPU and ordinary memory, which is not pinned. Both arrays exist beforehand."""
    source, target = random("f32", length), torch.zeros(length)
    if direction == "up":
        source, target = source.cpu(), target.cuda()
    seconds = seconds_of(lambda: target.copy_(source))
    assert torch.equal(target.cuda(), source.cuda()), "the copy differs"
    return seconds


def draw(distribution, length, copies):
    x = torch.zeros(length, device="cuda")
    seconds = seconds_of(repeated(x.uniform_ if distribution == "uniform" else x.normal_, copies))
    require_close(abs(x.var().item() * (12 if distribution == "uniform" else 1) - 1), 0.1)
    return seconds / copies


def cumsum(rows, length, copies):
    x = random("f32", rows, length).squeeze(0)
    out = torch.empty_like(x)
    seconds = seconds_of(repeated(lambda: torch.cumsum(x, -1, out=out), copies))
    require_equal("f32", out, wide(x).cumsum(-1))
    return seconds / copies


def ordered(rows, length, k, copies):
    """A stable sort, or with k above 0 the k largest. Both give indices."""
    x = random("f32", rows, length).squeeze(0)
    work = (lambda: torch.topk(x, k)) if k else (lambda: torch.sort(x, stable=True))
    seconds = seconds_of(repeated(work, copies))
    values, indices = work()
    assert torch.equal(x.gather(-1, indices), values), "the indices do not match the values"
    assert bool(((-values if k else values).diff() >= 0).all()), "the values are out of order"
    return seconds / copies


def search(rows, width, k):
    """One query's id goes up, and its k nearest rows and their scores come down."""
    table, runs = random("f32", rows, width), 50

    def nearest(row):
        query = torch.nn.functional.embedding(torch.tensor([row], device="cuda"), table)
        scores, places = torch.topk(query @ table.T, k)
        return scores.cpu(), places.cpu()

    def searches():
        for run in range(runs):
            row = run * 7919 % rows
            assert nearest(row)[1].numpy()[0, 0] == row, "a row is not the nearest to itself"

    seconds = median_seconds(searches, torch.cuda.synchronize, 15)
    require_equal("f32", nearest(1)[0][0].cuda(), torch.topk(wide(table) @ wide(table[1]), k).values)
    return seconds / runs


# Makes the context and loads cuBLAS now, while the other peers start.
gemm("f32", 1, 64, 64, 64, "NN", 1, False)
serve(gemm, level1, cg, transfer, draw, cumsum, ordered, take, scatter, search)
