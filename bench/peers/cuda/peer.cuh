// What the CUDA peers share: device memory, graphs, timing, and their side of ../peer.ts.
#pragma once
#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

/** A failure ends the process, since it may have broken the context. The next request starts anew. */
inline void require(bool holds, const char* otherwise) {
  if (holds) return;
  fprintf(stderr, "%s\n", otherwise);
  exit(1);
}

inline void require(cudaError_t status) { require(status == cudaSuccess, cudaGetErrorString(status)); }

/** It waits for the default stream, and the default stream for it. */
inline cudaStream_t stream;

/** A number in [-1, 1) for each key, the same on both sides. The mixing is SplitMix64's. */
__host__ __device__ inline double noise(uint64_t key) {
  key = (key + 1) * 0x9e3779b97f4a7c15;
  key = (key ^ (key >> 30)) * 0xbf58476d1ce4e5b9;
  key = (key ^ (key >> 27)) * 0x94d049bb133111eb;
  return int64_t(key ^ (key >> 31)) * 0x1p-63;
}

template <class T> struct DeviceArray {
  const size_t length;
  T* data;

  explicit DeviceArray(size_t length) : length(length) {
    require(cudaMalloc(&data, length * sizeof(T) + 16));
  }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) { write(values); }
  DeviceArray(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data); }

  void clear() { require(cudaMemset(data, 0, length * sizeof(T))); }
  void write(const std::vector<T>& values) {
    require(cudaMemcpy(data, values.data(), length * sizeof(T), cudaMemcpyHostToDevice));
  }
  std::vector<T> read(size_t first, size_t count) const {
    std::vector<T> values(count);
    require(cudaMemcpy(values.data(), data + first, count * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }
};

using Work = std::function<void()>;

/** Gives what replays the launches that `work` makes on `stream`; nothing if they cannot be captured. */
inline Work graphOf(const Work& work) {
  cudaGraph_t graph;
  cudaGraphExec_t made;
  require(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  work();
  if (cudaStreamEndCapture(stream, &graph) != cudaSuccess) return cudaGetLastError(), Work();
  require(cudaGraphInstantiateWithFlags(&made, graph, 0));
  require(cudaGraphDestroy(graph));
  const std::shared_ptr<CUgraphExec_st> replay(made, cudaGraphExecDestroy);
  return [replay] { require(cudaGraphLaunch(replay.get(), stream)); };
}

/** As our suites time: the wall time of the work and one wait. */
inline double secondsOf(const Work& work) {
  require(cudaDeviceSynchronize());
  const auto start = std::chrono::steady_clock::now();
  work();
  require(cudaStreamSynchronize(stream));
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/** After one run to warm up. `prepare` goes before each run, and is not timed. */
inline double medianSeconds(const Work& work, int samples, const Work& prepare = [] {}) {
  std::vector<double> seconds(samples + 1);
  for (double& each : seconds) {
    prepare();
    each = secondsOf(work);
  }
  std::sort(seconds.begin() + 1, seconds.end());
  return seconds[1 + samples / 2];
}

struct Answer {
  double seconds;
  std::string method;
};

/** Answers each line of the standard input. Call `start` first. */
inline void serve(const std::function<Answer(std::istream& words)>& answer) {
  std::cout << "{}" << std::endl;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    const auto [seconds, method] = answer(words);
    std::cout << "{\"seconds\":" << seconds << ",\"method\":\"" << method << "\"}" << std::endl;
  }
}

inline void start() {
  std::ios::sync_with_stdio(false);
  require(cudaStreamCreate(&stream));
}
