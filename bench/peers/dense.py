"""cuBLAS's gemm and gemv: the seconds that each requested product takes."""

import json

from timing import random, request, seconds_each, torch

torch.backends.cuda.matmul.allow_tf32 = False
torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
TYPES = {"f16": torch.float16, "f32": torch.float32, "f64": torch.float64}


def matrix(dtype, batch, rows, columns, form):
    shape = (*batch, columns, rows) if form == "T" else (*batch, rows, columns)
    stored = torch.complex(random(*shape), random(*shape)) if dtype == "c64" else random(*shape, dtype=TYPES[dtype])
    return stored.mT if form == "T" else stored


def seconds_of(dtype, rows, columns, depth, copies, batch=1, form="NN"):
    leading = (batch,) if batch > 1 else ()
    a = matrix(dtype, leading, rows, depth, form[0])
    b = matrix(dtype, leading, depth, columns, form[1])
    if columns == 1:
        b = b[:, 0]
    out = a @ b
    multiply = torch.mv if columns == 1 else torch.bmm if leading else torch.mm
    return seconds_each(lambda: multiply(a, b, out=out), copies)


print(json.dumps({work: seconds_of(**product) for work, product in request.items()}))
