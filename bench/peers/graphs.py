"""Tiny axpys and conjugate gradients as CUDA graphs. Prints seconds for an axpy or an iteration."""

import json

from timing import graph_of, random, request, seconds_each, torch

ITERATIONS_IN_GRAPH = 20


def axpy_chain(length, links):
    x, y = random(length), random(length)

    def chain():
        for _ in range(links):
            y.add_(x, alpha=0.5)

    return seconds_each(graph_of(chain).replay, 1) / links


def poisson(side):
    line = torch.arange(side * side, device="cuda")
    neighbours = (
        (line % side > 0, -1),
        (line % side < side - 1, 1),
        (line >= side, -side),
        (line < side * (side - 1), side),
    )
    rows = torch.cat([line, *(line[exists] for exists, _ in neighbours)])
    columns = torch.cat([line, *(line[exists] + step for exists, step in neighbours)])
    values = torch.where(rows == columns, 4.0, -1.0)
    wide = torch.sparse_coo_tensor(torch.stack([rows, columns]), values).coalesce().to_sparse_csr()
    return torch.sparse_csr_tensor(wide.crow_indices().int(), wide.col_indices().int(), wide.values(), wide.shape)


def conjugate_gradients(side, iterations):
    """It has no stopping test, which a graph could not act on."""
    A, r = poisson(side), random(side * side)
    p, x, rr = r.clone(), torch.zeros_like(r), torch.dot(r, r)

    def iterate():
        for _ in range(ITERATIONS_IN_GRAPH):
            q = A @ p
            alpha = rr / torch.dot(p, q)
            x.addcmul_(p, alpha)
            r.addcmul_(q, alpha, value=-1)
            following = torch.dot(r, r)
            torch.addcmul(r, p, following / rr, out=p)
            rr.copy_(following)

    return seconds_each(graph_of(iterate).replay, iterations // ITERATIONS_IN_GRAPH) / ITERATIONS_IN_GRAPH


figures = {str(side): conjugate_gradients(side, request["iterations"]) for side in request["sides"]}
figures["axpy"] = axpy_chain(request["length"], request["links"])
print(json.dumps(figures))
