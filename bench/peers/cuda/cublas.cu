// Times cuBLAS on a lower triangle. A request is ROUTINE DTYPE SIZE BY_ROWS COPIES IN_GRAPH. Routines
// that work in place first copy their right-hand side, as ours do.
#include <cublas_v2.h>

#include "peer.cuh"

namespace {

cublasHandle_t handle;

template <class T> struct Blas;
#define BLAS(T, LETTER)                                   \
  template <> struct Blas<T> {                            \
    static constexpr auto trsm = cublas##LETTER##trsm_v2; \
    static constexpr auto syrk = cublas##LETTER##syrk_v2; \
    static constexpr auto symm = cublas##LETTER##symm_v2; \
    static constexpr auto symv = cublas##LETTER##symv_v2; \
    static constexpr auto trmv = cublas##LETTER##trmv_v2; \
    static constexpr auto trsv = cublas##LETTER##trsv_v2; \
  };
BLAS(float, S)
BLAS(double, D)

/** An element of A, whose heavy diagonal keeps it well conditioned, or of B. */
template <class T> __host__ __device__ T entryOf(bool isA, size_t n, size_t i, size_t j) {
  const double value = noise((i * n + j) * 2 + isA);
  return T(!isA ? value : i == j ? value + 3 : value / sqrt(double(n)));
}

template <class T> __global__ void fill(T* data, bool isA, size_t n, size_t length, bool byRows) {
  const size_t at = blockIdx.x * size_t(blockDim.x) + threadIdx.x, major = at / n, minor = at % n;
  if (at < length) data[at] = entryOf<T>(isA, n, byRows ? major : minor, byRows ? minor : major);
}

/** Checks some rows of the result's first column. */
template <class T> void check(const std::string& routine, size_t n, const std::vector<T>& result) {
  const auto a = [&](size_t i, size_t j) { return double(entryOf<T>(true, n, i, j)); };
  const auto b = [&](size_t i) { return double(entryOf<T>(false, n, i, 0)); };
  const bool solves = routine == "trsm" || routine == "trsv";
  for (const size_t i : {size_t(0), n / 3, n - 1}) {
    double sum = 0;
    for (size_t k = 0; k < (routine[0] == 't' ? i + 1 : n); k++) {
      if (routine == "syrk") sum += a(i, k) * a(0, k);
      else sum += a(std::max(i, k), std::min(i, k)) * (solves ? result[k] : b(k));
    }
    const double error = std::abs(sum - (solves ? b(i) : result[i]));
    require(error <= (sizeof(T) == 4 ? 1e-3 : 1e-11), "The result is wrong.");
  }
}

template <class T> Answer timeOf(const std::string& routine, int n, bool byRows, int copies, bool inGraph) {
  const bool onVector = routine.back() == 'v';
  DeviceArray<T> A(size_t(n) * n), B(onVector ? n : A.length), C(B.length);
  fill<<<(A.length + 255) / 256, 256, 0, stream>>>(A.data, true, n, A.length, byRows);
  fill<<<(B.length + 255) / 256, 256, 0, stream>>>(B.data, false, n, B.length, byRows && !onVector);
  C.clear();
  // Matrices by rows are their transposes by columns.
  const auto side = byRows ? CUBLAS_SIDE_RIGHT : CUBLAS_SIDE_LEFT;
  const auto half = byRows ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
  const auto form = byRows ? CUBLAS_OP_T : CUBLAS_OP_N;
  const auto diagonal = CUBLAS_DIAG_NON_UNIT;
  const T one = 1, zero = 0;
  const auto call = [&]() -> cublasStatus_t {
    if (routine == "syrk") return Blas<T>::syrk(handle, half, form, n, n, &one, A.data, n, &zero, C.data, n);
    if (routine == "symm") return Blas<T>::symm(handle, side, half, n, n, &one, A.data, n, B.data, n, &zero, C.data, n);
    if (routine == "symv") return Blas<T>::symv(handle, half, n, &one, A.data, n, B.data, 1, &zero, C.data, 1);
    require(cudaMemcpyAsync(C.data, B.data, B.length * sizeof(T), cudaMemcpyDeviceToDevice, stream));
    if (routine == "trmv") return Blas<T>::trmv(handle, half, form, diagonal, n, A.data, n, C.data, 1);
    if (routine == "trsv") return Blas<T>::trsv(handle, half, form, diagonal, n, A.data, n, C.data, 1);
    return Blas<T>::trsm(handle, side, half, CUBLAS_OP_N, diagonal, n, n, &one, A.data, n, C.data, n);
  };
  const Work calls = [&] {
    for (int copy = 0; copy < copies; copy++) require(call() == CUBLAS_STATUS_SUCCESS, "cuBLAS failed.");
  };
  constexpr int SAMPLES = 5;
  Answer best{medianSeconds(calls, SAMPLES) / copies, "calls"};
  if (const Work graph = inGraph ? graphOf(calls) : Work()) {
    const double seconds = medianSeconds(graph, SAMPLES) / copies;
    if (seconds < best.seconds) best = {seconds, "graph"};
  }
  std::vector<T> column(n);
  const size_t pitch = (byRows && !onVector ? n : 1) * sizeof(T);
  require(cudaMemcpy2D(column.data(), sizeof(T), C.data, pitch, sizeof(T), n, cudaMemcpyDeviceToHost));
  check(routine, n, column);
  return best;
}

}  // namespace

int main() {
  start();
  // What NVIDIA advises for its largest GPUs.
  DeviceArray<char> workspace(size_t(32) << 20);
  require(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS, "cuBLAS does not start.");
  cublasSetStream(handle, stream);
  cublasSetWorkspace(handle, workspace.data, workspace.length);
  serve([](std::istream& words) {
    std::string routine, dtype;
    int size, copies;
    bool byRows, inGraph;
    words >> routine >> dtype >> size >> std::boolalpha >> byRows >> copies >> inGraph;
    return (dtype == "f32" ? timeOf<float> : timeOf<double>)(routine, size, byRows, copies, inGraph);
  });
}
