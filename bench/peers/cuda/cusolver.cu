// Times cuSOLVER, and cuBLAS's batched LU, on matrices by columns and their lower triangles. A request
// is ROUTINE DTYPE SIZE COUNT COPIES IN_GRAPH: COPIES calls, each on its own batch of COUNT matrices.
#include <cublas_v2.h>
#include <cusolverDn.h>

#include "peer.cuh"

namespace {

cusolverDnHandle_t solver;
cusolverDnParams_t defaults;
cublasHandle_t blas;

constexpr auto LOWER = CUBLAS_FILL_MODE_LOWER;
constexpr auto VECTORS = CUSOLVER_EIG_MODE_VECTOR;

void succeed(int status) { require(status == 0, "The library failed."); }

template <class T> struct Library;
#define LIBRARY(T, LETTER, TYPE)                                              \
  template <> struct Library<T> {                                             \
    static constexpr auto type = TYPE;                                        \
    static constexpr auto potrf = cusolverDn##LETTER##potrf;                  \
    static constexpr auto potrfLength = cusolverDn##LETTER##potrf_bufferSize; \
    static constexpr auto getrf = cusolverDn##LETTER##getrf;                  \
    static constexpr auto getrfLength = cusolverDn##LETTER##getrf_bufferSize; \
    static constexpr auto geqrf = cusolverDn##LETTER##geqrf;                  \
    static constexpr auto geqrfLength = cusolverDn##LETTER##geqrf_bufferSize; \
    static constexpr auto syevd = cusolverDn##LETTER##syevd;                  \
    static constexpr auto syevdLength = cusolverDn##LETTER##syevd_bufferSize; \
    static constexpr auto potrfBatched = cusolverDn##LETTER##potrfBatched;    \
    static constexpr auto getrfBatched = cublas##LETTER##getrfBatched;        \
  };
LIBRARY(float, S, CUDA_R_32F)
LIBRARY(double, D, CUDA_R_64F)

/** The element at this position of all the matrices. A heavy diagonal makes them positive definite. */
template <class T> __host__ __device__ T entryOf(size_t n, size_t at, bool isHeavy) {
  return T(noise(at) / sqrt(double(n)) + (isHeavy && at % n == at / n % n ? 3 : 0));
}

template <class T> __global__ void fill(T* data, size_t n, size_t length, bool isHeavy) {
  const size_t at = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (at < length) data[at] = entryOf<T>(n, at, isHeavy);
}

template <class T> struct Problem {
  using L = Library<T>;
  const std::string routine;
  const int n, count, copies;
  const size_t matrices = size_t(count) * copies, area = size_t(n) * n;
  DeviceArray<T> A{matrices * area}, steps{matrices * n};
  DeviceArray<int> pivots{matrices * n}, info{matrices};

  void restore() { fill<<<(A.length + 255) / 256, 256, 0, stream>>>(A.data, n, A.length, routine == "potrf"); }

  Work single() {
    int length = 0;
    if (routine == "potrf") succeed(L::potrfLength(solver, LOWER, n, A.data, n, &length));
    if (routine == "getrf") succeed(L::getrfLength(solver, n, n, A.data, n, &length));
    if (routine == "geqrf") succeed(L::geqrfLength(solver, n, n, A.data, n, &length));
    if (routine == "syev") succeed(L::syevdLength(solver, VECTORS, LOWER, n, A.data, n, steps.data, &length));
    const auto held = std::make_shared<DeviceArray<T>>(size_t(length));
    return [this, held, length] {
      T* work = held->data;
      if (routine == "potrf") succeed(L::potrf(solver, LOWER, n, A.data, n, work, length, info.data));
      if (routine == "getrf") succeed(L::getrf(solver, n, n, A.data, n, work, pivots.data, info.data));
      if (routine == "geqrf") succeed(L::geqrf(solver, n, n, A.data, n, steps.data, work, length, info.data));
      if (routine == "syev")
        succeed(L::syevd(solver, VECTORS, LOWER, n, A.data, n, steps.data, work, length, info.data));
    };
  }

  Work eigenvalueBatch() {
    size_t bytes, hostBytes;
    succeed(cusolverDnXsyevBatched_bufferSize(solver, defaults, VECTORS, LOWER, n, L::type, A.data, n, L::type,
                                              steps.data, L::type, &bytes, &hostBytes, count));
    const auto work = std::make_shared<DeviceArray<char>>(bytes);
    const auto hostWork = std::make_shared<std::vector<char>>(hostBytes);
    return [this, work, hostWork] {
      succeed(cusolverDnXsyevBatched(solver, defaults, VECTORS, LOWER, n, L::type, A.data, n, L::type, steps.data,
                                     L::type, work->data, work->length, hostWork->data(), hostWork->size(),
                                     info.data, count));
    };
  }

  Work batches() {
    if (routine == "syev") return eigenvalueBatch();
    std::vector<T*> starts(matrices);
    for (size_t i = 0; i < matrices; i++) starts[i] = A.data + i * area;
    const auto list = std::make_shared<DeviceArray<T*>>(starts);
    return [this, list] {
      for (size_t i = 0; i < matrices; i += count) {
        if (routine == "potrf") succeed(L::potrfBatched(solver, LOWER, n, list->data + i, n, info.data + i, count));
        else succeed(L::getrfBatched(blas, n, list->data + i, n, pivots.data + i * n, info.data + i, count));
      }
    };
  }

  /** Of the last matrix's last element, which depends on all the others. */
  double error() {
    const size_t matrix = matrices - 1, last = n - 1;
    const auto a = [&](size_t i, size_t j) { return double(entryOf<T>(n, matrix * area + j * n + i, routine == "potrf")); };
    const std::vector<T> column = A.read(matrix * area + last * n, n);
    std::vector<T> row(n);
    require(cudaMemcpy2D(row.data(), sizeof(T), A.data + matrix * area + last, n * sizeof(T), sizeof(T), n,
                         cudaMemcpyDeviceToHost));
    double sum = 0;
    if (routine == "potrf") {
      for (const double x : row) sum += x * x;
      return sum - a(last, last);
    }
    if (routine == "geqrf") {
      for (int k = 0; k < n; k++) sum += double(column[k]) * column[k] - a(k, last) * a(k, last);
      return sum;
    }
    if (routine == "syev") {
      for (int k = 0; k < n; k++) sum += a(last, k) * column[k];
      return sum - double(steps.read(matrix * n + last, 1)[0]) * column[last];
    }
    const std::vector<int> swaps = pivots.read(matrix * n, n);
    std::vector<double> swapped(n);
    for (int k = 0; k < n; k++) swapped[k] = a(k, last);
    for (int k = 0; k < n; k++) std::swap(swapped[k], swapped[swaps[k] - 1]);
    for (size_t k = 0; k < last; k++) sum += double(row[k]) * column[k];
    return sum + column[last] - swapped[last];
  }
};

template <class T> Answer timeOf(const std::string& routine, int n, int count, int copies, bool inGraph) {
  constexpr int SAMPLES = 5;
  Problem<T> problem{routine, n, count, copies};
  const Work calls = count > 1 ? problem.batches() : problem.single();
  const auto secondsEach = [&](const Work& work) {
    const double seconds = medianSeconds(work, SAMPLES, [&] { problem.restore(); }) / copies;
    require(std::abs(problem.error()) <= (sizeof(T) == 4 ? 1e-3 : 1e-11), "The result is wrong.");
    return seconds;
  };
  Answer best{secondsEach(calls), "calls"};
  // The eigenvalue routines wait for the GPU, so no graph can hold them.
  if (const Work graph = inGraph && routine != "syev" ? graphOf(calls) : Work()) {
    const double seconds = secondsEach(graph);
    if (seconds < best.seconds) best = {seconds, "graph"};
  }
  return best;
}

}  // namespace

int main() {
  start();
  succeed(cusolverDnCreate(&solver));
  succeed(cusolverDnSetStream(solver, stream));
  succeed(cusolverDnCreateParams(&defaults));
  succeed(cublasCreate(&blas));
  succeed(cublasSetStream(blas, stream));
  serve([](std::istream& words) {
    std::string routine, dtype;
    int size, count, copies;
    bool inGraph;
    words >> routine >> dtype >> size >> count >> copies >> std::boolalpha >> inGraph;
    return (dtype == "f32" ? timeOf<float> : timeOf<double>)(routine, size, count, copies, inGraph);
  });
}
