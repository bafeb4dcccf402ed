"""What the PyTorch peers share. They time as our suites do: wall time of several calls, then a sync."""

import json
import statistics
import sys
import time
import warnings

ABSENT = 77

try:
    import torch
except ImportError:
    sys.exit(ABSENT)
if not torch.cuda.is_available():
    sys.exit(ABSENT)

warnings.simplefilter("ignore")
request = json.loads(sys.argv[1])


def random(*shape, dtype=torch.float32):
    return torch.empty(*shape, dtype=dtype, device="cuda").uniform_(-1, 1)


def seconds_each(work, copies):
    samples = []
    for _ in range(6):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(copies):
            work()
        torch.cuda.synchronize()
        samples.append((time.perf_counter() - start) / copies)
    return statistics.median(samples[1:])


def graph_of(work):
    work()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        work()
    return graph
