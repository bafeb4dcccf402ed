// Kernels written by hand, and replayed as CUDA graphs. The requests are:
//   axpys LENGTH LINKS           seconds for one of a chain of tiny axpys
//   cg DTYPE SIDE ITERATIONS     seconds for an iteration of conjugate gradients on a Poisson grid
#include "peer.cuh"

namespace {

template <class T> std::vector<T> randomVector(int length, uint64_t seed) {
  std::vector<T> values(length);
  for (int i = 0; i < length; i++) values[i] = noise(seed << 32 | i);
  return values;
}

__global__ void axpy(int n, const float* __restrict__ x, float* __restrict__ y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += 0.5f * x[i];
}

double axpyChain(int n, int links) {
  constexpr int SAMPLES = 15, THREADS = 256;
  auto xs = randomVector<float>(n, 1), ys = randomVector<float>(n, 2);
  DeviceArray<float> x(xs), y(ys);
  const Work chain = graphOf([&] {
    for (int link = 0; link < links; link++) {
      axpy<<<(n + THREADS - 1) / THREADS, THREADS, 0, stream>>>(n, x.data, y.data);
    }
  });
  const double seconds = medianSeconds(chain, SAMPLES);
  for (int call = 0; call < links * (SAMPLES + 1); call++) {
    for (int i = 0; i < n; i++) ys[i] += 0.5f * xs[i];
  }
  require(y.read(0, n) == ys, "The chain of axpys is wrong.");
  return seconds / links;
}

// An iteration is three kernels, the fewest that its two dot products allow. A kernel leaves one
// partial sum for each block, and every block of the next kernel adds them up for itself. There is
// no stopping test.

constexpr int WARP = 32, THREADS = WARP * WARP, BLOCKS_ON_A_CORE = 2;

#define STEP template <class T> __global__ void __launch_bounds__(THREADS, BLOCKS_ON_A_CORE)
#define FOR_EACH(i, n) for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS)

template <class T> __device__ T sumOfWarp(T value) {
  for (int distance = WARP / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(~0u, value, distance);
  }
  return value;
}

template <class T> __device__ void storeSumOfBlock(T value, T* partials) {
  __shared__ T ofWarps[WARP];
  value = sumOfWarp(value);
  if (threadIdx.x % WARP == 0) ofWarps[threadIdx.x / WARP] = value;
  __syncthreads();
  if (threadIdx.x >= WARP) return;
  value = sumOfWarp(ofWarps[threadIdx.x]);
  if (threadIdx.x == 0) partials[blockIdx.x] = value;
}

template <class T> __device__ T totalOf(const T* partials) {
  __shared__ T total;
  if (threadIdx.x < WARP) {
    T value = 0;
    for (int block = threadIdx.x; block < gridDim.x; block += WARP) value += partials[block];
    value = sumOfWarp(value);
    if (threadIdx.x == 0) total = value;
  }
  __syncthreads();
  return total;
}

/** q = A·p, and the parts of p·q. */
STEP multiply(int n, const int* __restrict__ rowPtr, const int* __restrict__ colInd,
              const T* __restrict__ values, const T* __restrict__ p, T* __restrict__ q, T* pqParts) {
  T pq = 0;
  FOR_EACH(i, n) {
    T sum = 0;
    for (int k = rowPtr[i], end = rowPtr[i + 1]; k < end; k++) sum += values[k] * p[colInd[k]];
    q[i] = sum;
    pq += sum * p[i];
  }
  storeSumOfBlock(pq, pqParts);
}

/** x += α·p and r −= α·q, and the parts of the new r·r. */
STEP advance(int n, const T* rr, const T* pqParts, const T* __restrict__ p, const T* __restrict__ q,
             T* __restrict__ x, T* __restrict__ r, T* rrParts) {
  const T alpha = *rr / totalOf(pqParts);
  T squares = 0;
  FOR_EACH(i, n) {
    const T moved = x[i] + alpha * p[i], left = r[i] - alpha * q[i];
    x[i] = moved;
    r[i] = left;
    squares += left * left;
  }
  storeSumOfBlock(squares, rrParts);
}

/** p = r + β·p. The new r·r goes to another place than the old, which other blocks still read. */
STEP turn(int n, const T* rr, const T* rrParts, const T* __restrict__ r, T* __restrict__ p, T* nextRr) {
  const T next = totalOf(rrParts), beta = next / *rr;
  FOR_EACH(i, n) p[i] = r[i] + beta * p[i];
  if (blockIdx.x == 0 && threadIdx.x == 0) *nextRr = next;
}

template <class T> struct Poisson {
  std::vector<int> rowPtr{0}, colInd;
  std::vector<T> values;

  explicit Poisson(int side) {
    const int n = side * side;
    colInd.reserve(5 * n);
    values.reserve(5 * n);
    for (int i = 0; i < n; i++) {
      const int left = i % side > 0 ? i - 1 : -1, right = i % side < side - 1 ? i + 1 : -1;
      for (const int j : {i - side, left, i, right, i + side}) {
        if (j < 0 || j >= n) continue;
        colInd.push_back(j);
        values.push_back(j == i ? 4 : -1);
      }
      rowPtr.push_back(colInd.size());
    }
  }

  /** The recurrence's residual must be the true one, and smaller than at the start. */
  void check(const std::vector<T>& b, const std::vector<T>& x, const std::vector<T>& r) const {
    double gap = 0, left = 0, whole = 0;
    for (size_t i = 0; i < b.size(); i++) {
      double residual = b[i];
      for (int k = rowPtr[i]; k < rowPtr[i + 1]; k++) residual -= double(values[k]) * x[colInd[k]];
      gap += (residual - r[i]) * (residual - r[i]);
      left += residual * residual;
      whole += double(b[i]) * b[i];
    }
    require(std::sqrt(gap / whole) <= (sizeof(T) == 4 ? 2e-3 : 1e-10), "The residual has drifted.");
    require(std::sqrt(left / whole) <= 0.5, "The residual has not fallen.");
  }
};

template <class T> double conjugateGradients(int side, int iterations) {
  int cores;
  require(cudaDeviceGetAttribute(&cores, cudaDevAttrMultiProcessorCount, 0));
  const int n = side * side, blocks = std::min(BLOCKS_ON_A_CORE * cores, (n + THREADS - 1) / THREADS);
  const Poisson<T> A(side);
  const auto b = randomVector<T>(n, 3);
  double bb = 0;
  for (const double value : b) bb += value * value;

  DeviceArray<int> rowPtr(A.rowPtr), colInd(A.colInd);
  DeviceArray<T> values(A.values), x(n), r(n), p(n), q(n), pqParts(blocks), rrParts(blocks), rrs(2);
  const Work solve = graphOf([&] {
    for (int iteration = 0; iteration < iterations; iteration++) {
      T *rr = rrs.data + iteration % 2, *nextRr = rrs.data + (iteration + 1) % 2;
      multiply<T><<<blocks, THREADS, 0, stream>>>(n, rowPtr.data, colInd.data, values.data, p.data,
                                                  q.data, pqParts.data);
      advance<T><<<blocks, THREADS, 0, stream>>>(n, rr, pqParts.data, p.data, q.data, x.data, r.data,
                                                 rrParts.data);
      turn<T><<<blocks, THREADS, 0, stream>>>(n, rr, rrParts.data, r.data, p.data, nextRr);
    }
  });
  const double seconds = medianSeconds(solve, 5, [&] {
    x.clear();
    r.write(b);
    p.write(b);
    rrs.write({T(bb), T(0)});
  });
  A.check(b, x.read(0, n), r.read(0, n));
  return seconds / iterations;
}

}  // namespace

int main() {
  start();
  serve([](std::istream& words) -> Answer {
    std::string routine, dtype;
    int size, count;
    words >> routine;
    if (routine == "cg") words >> dtype;
    words >> size >> count;
    if (routine == "axpys") return {axpyChain(size, count)};
    return {(dtype == "f32" ? conjugateGradients<float> : conjugateGradients<double>)(size, count)};
  });
}
