"""cuBLAS's own level 1 routines, called on PyTorch's tensors. Prints seconds for each."""

import ctypes
import json

from timing import random, request, seconds_each, torch

handle = ctypes.c_void_p(torch.cuda.current_blas_handle())
with open("/proc/self/maps") as maps:
    cublas = ctypes.CDLL(next(line.split()[-1] for line in maps if "/libcublas.so" in line))
ON_DEVICE = 1
cublas.cublasSetPointerMode_v2(handle, ON_DEVICE)

n, figures = request["length"], {}
for name, dtype, letter in (("f32", torch.float32, "S"), ("f64", torch.float64, "D")):
    tensors = [random(n, dtype=dtype), random(n, dtype=dtype), random(1, dtype=dtype) * 0 + 1.001, random(1, dtype=dtype)]
    x, y, alpha, out = (ctypes.c_void_p(tensor.data_ptr()) for tensor in tensors)
    calls = {
        "axpy": (f"{letter}axpy", alpha, x, 1, y, 1),
        "scal": (f"{letter}scal", alpha, y, 1),
        "copy": (f"{letter}copy", x, 1, y, 1),
        "dot": (f"{letter}dot", x, 1, y, 1, out),
        "asum": (f"{letter}asum", x, 1, out),
        "nrm2": (f"{letter}nrm2", x, 1, out),
        "amax": (f"I{letter.lower()}amax", x, 1, out),
    }
    for routine, (symbol, *arguments) in calls.items():
        function = getattr(cublas, f"cublas{symbol}_v2")

        def call():
            assert function(handle, n, *arguments) == 0, symbol

        figures[f"{name} {routine}"] = seconds_each(call, request["copies"])
print(json.dumps(figures))
