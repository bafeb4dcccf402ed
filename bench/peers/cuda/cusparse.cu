// Times every way in which cuSPARSE can do one product, and gives the fastest that is right.
// A request is DTYPE SIZE BLOCK_ROWS BLOCK_COLUMNS COLUMNS BY_COLUMNS COPIES IN_GRAPH, and then the
// bytes of rowPtr and colInd. The values, which can fill a gigabyte, are made up on the GPU.
#define DISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>

#include <complex>
#include <numeric>

#include "peer.cuh"

namespace {

const auto PLAIN = CUSPARSE_OPERATION_NON_TRANSPOSE;
const auto INDEX = CUSPARSE_INDEX_32I;
const auto BASE = CUSPARSE_INDEX_BASE_ZERO;

cusparseHandle_t handle;

template <class T> struct Type;
template <> struct Type<float> {
  static constexpr auto code = CUDA_R_32F;
  static constexpr auto bsrmv = cusparseSbsrmv;
  static constexpr auto bsrmm = cusparseSbsrmm;
};
template <> struct Type<double> {
  static constexpr auto code = CUDA_R_64F;
  static constexpr auto bsrmv = cusparseDbsrmv;
  static constexpr auto bsrmm = cusparseDbsrmm;
};
template <> struct Type<cuDoubleComplex> {
  static constexpr auto code = CUDA_C_64F;
  static constexpr auto bsrmv = cusparseZbsrmv;
  static constexpr auto bsrmm = cusparseZbsrmm;
};

std::complex<double> widen(double value) { return value; }
std::complex<double> widen(cuDoubleComplex value) { return {value.x, value.y}; }

template <class T> __host__ __device__ T numberOf(uint64_t key) {
  if constexpr (sizeof(T) == 16) return {noise(2 * key), noise(2 * key + 1)};
  else return T(noise(key));
}

/** A's element, if it has one there. The elements of B are numberOf their positions. */
template <class T> __host__ __device__ T entryAt(int row, int column) {
  return numberOf<T>(uint64_t(row + 1) << 32 | column);
}

struct Request {
  int size, height, width, columns, copies;
  bool byColumns, inGraph;
  std::vector<int> rowPtr, colInd;
};

template <class T> __global__ void fillDense(size_t length, T* B) {
  const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < length) B[i] = numberOf<T>(i);
}

/** Cuts each block into `down` × `across` squares. A block of threads fills one row of squares. */
template <class T>
__global__ void fillSquares(const int* blockPtr, const int* blockInd, int down, int across, int side,
                            int* rowPtr, int* colInd, T* values) {
  const int row = blockIdx.x, first = blockPtr[row / down], area = side * side;
  const int length = (blockPtr[row / down + 1] - first) * across;
  const int start = first * down * across + row % down * length;
  if (threadIdx.x == 0) rowPtr[row + 1] = start + length;
  for (int k = threadIdx.x; k < length * area; k += blockDim.x) {
    const int square = k / area, within = k % area;
    const int column = blockInd[first + square / across] * across + square % across;
    if (within == 0) colInd[start + square] = column;
    values[size_t(start) * area + k] = entryAt<T>(row * side + within / side, column * side + within % side);
  }
}

/** The matrix in square blocks, whose side divides both sides of its own. A side of 1 gives CSR. */
template <class T> struct Squares {
  const int side, rows, count;
  DeviceArray<int> rowPtr, colInd;
  DeviceArray<T> values;

  Squares(const Request& A, int side)
      : side(side),
        rows(A.size / side),
        count(A.colInd.size() * (A.height / side) * (A.width / side)),
        rowPtr(rows + 1),
        colInd(count),
        values(size_t(count) * side * side) {
    const DeviceArray<int> blockPtr(A.rowPtr), blockInd(A.colInd);
    rowPtr.clear();
    fillSquares<<<rows, 128>>>(blockPtr.data, blockInd.data, A.height / side, A.width / side, side,
                               rowPtr.data, colInd.data, values.data);
    require(cudaGetLastError());
    require(cudaDeviceSynchronize());
  }

  /** A new descriptor each time, because preprocessing ties one to an algorithm. Null if refused. */
  cusparseSpMatDescr_t describe() const {
    cusparseSpMatDescr_t matrix = nullptr;
    if (side == 1) {
      cusparseCreateCsr(&matrix, rows, rows, count, rowPtr.data, colInd.data, values.data, INDEX,
                        INDEX, BASE, Type<T>::code);
    } else {
      cusparseCreateBsr(&matrix, rows, rows, count, side, side, rowPtr.data, colInd.data,
                        values.data, INDEX, INDEX, BASE, Type<T>::code, CUSPARSE_ORDER_ROW);
    }
    return matrix;
  }
};

template <class T> struct Contest {
  using Call = std::function<cusparseStatus_t()>;
  static constexpr auto TYPE = Type<T>::code;

  const Request& A;
  const T one{1}, zero{0};
  DeviceArray<T> B, C;
  Answer best{INFINITY, ""};

  explicit Contest(const Request& A) : A(A), B(size_t(A.size) * A.columns), C(B.length) {
    fillDense<<<(B.length + 255) / 256, 256>>>(B.length, B.data);
  }

  size_t at(int row, int column, bool columnMajor) const {
    return columnMajor ? size_t(column) * A.size + row : size_t(row) * A.columns + column;
  }

  bool isRight(bool resultByColumns) const {
    double errors = 0, squares = 0;
    for (int sample = 0; sample < 100; sample++) {
      const int row = (sample * 1000003LL + A.size - 1) % A.size, column = sample % A.columns;
      std::complex<double> sum = 0;
      for (int p = A.rowPtr[row / A.height]; p < A.rowPtr[row / A.height + 1]; p++) {
        for (int k = A.colInd[p] * A.width; k < (A.colInd[p] + 1) * A.width; k++) {
          sum += widen(entryAt<T>(row, k)) * widen(numberOf<T>(at(k, column, A.byColumns)));
        }
      }
      errors += std::norm(widen(C.read(at(row, column, resultByColumns), 1)[0]) - sum);
      squares += std::norm(sum);
    }
    return std::sqrt(errors / squares) <= (sizeof(T) == 4 ? 1e-5 : 1e-12);
  }

  void enter(const std::string& name, bool resultByColumns, const Call& call) {
    const auto calls = [&](int count) -> Work {
      return [&call, count] {
        for (int copy = 0; copy < count; copy++) call();
      };
    };
    if (call() != CUSPARSE_STATUS_SUCCESS || secondsOf(calls(3)) / 3 > 1.5 * best.seconds) return;
    for (const Work& work : {calls(A.copies), A.inGraph ? graphOf(calls(A.copies)) : Work()}) {
      if (!work) continue;
      C.clear();
      const double seconds = medianSeconds(work, 5) / A.copies;
      if (seconds < best.seconds && isRight(resultByColumns)) best = {seconds, name};
    }
  }

  void enterSpMV(const std::string& name, const Squares<T>& S, cusparseSpMVAlg_t algorithm) {
    const auto matrix = S.describe();
    cusparseDnVecDescr_t x, y;
    cusparseCreateDnVec(&x, A.size, B.data, TYPE);
    cusparseCreateDnVec(&y, A.size, C.data, TYPE);
    const auto with = [&](auto routine, auto last) {
      return routine(handle, PLAIN, &one, matrix, x, &zero, y, TYPE, algorithm, last);
    };
    size_t bytes;
    if (!matrix || with(cusparseSpMV_bufferSize, &bytes) != CUSPARSE_STATUS_SUCCESS) return;
    const DeviceArray<char> buffer(bytes);
    with(cusparseSpMV_preprocess, buffer.data);
    enter(name, A.byColumns, [&] { return with(cusparseSpMV, buffer.data); });
  }

  void enterSpMM(const std::string& name, const Squares<T>& S, cusparseSpMMAlg_t algorithm) {
    const auto matrix = S.describe();
    const auto order = A.byColumns ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW;
    const int pitch = A.byColumns ? A.size : A.columns;
    cusparseDnMatDescr_t from, to;
    cusparseCreateDnMat(&from, A.size, A.columns, pitch, B.data, TYPE, order);
    cusparseCreateDnMat(&to, A.size, A.columns, pitch, C.data, TYPE, order);
    const auto with = [&](auto routine, auto last) {
      return routine(handle, PLAIN, PLAIN, &one, matrix, from, &zero, to, TYPE, algorithm, last);
    };
    size_t bytes;
    if (!matrix || with(cusparseSpMM_bufferSize, &bytes) != CUSPARSE_STATUS_SUCCESS) return;
    const DeviceArray<char> buffer(bytes);
    with(cusparseSpMM_preprocess, buffer.data);
    enter(name, A.byColumns, [&] { return with(cusparseSpMM, buffer.data); });
  }

  void enterBlocks(const Squares<T>& S) {
    cusparseMatDescr_t general;
    cusparseCreateMatDescr(&general);
    const auto direction = CUSPARSE_DIRECTION_ROW;
    if (A.columns == 1) {
      enter("bsrmv", A.byColumns, [&] {
        return Type<T>::bsrmv(handle, direction, PLAIN, S.rows, S.rows, S.count, &one, general,
                              S.values.data, S.rowPtr.data, S.colInd.data, S.side, B.data, &zero, C.data);
      });
      return enterSpMV("BSR SpMV", S, CUSPARSE_SPMV_ALG_DEFAULT);
    }
    enterSpMM("BSR SpMM", S, CUSPARSE_SPMM_ALG_DEFAULT);
    // bsrmm only writes C by columns. It competes by rows too, though it leaves that work undone.
    enter("bsrmm", true, [&] {
      return Type<T>::bsrmm(handle, direction, PLAIN, A.byColumns ? PLAIN : CUSPARSE_OPERATION_TRANSPOSE,
                            S.rows, A.columns, S.rows, S.count, &one, general, S.values.data,
                            S.rowPtr.data, S.colInd.data, S.side, B.data,
                            A.byColumns ? A.size : A.columns, &zero, C.data, A.size);
    });
  }

  void enterEntries(const Squares<T>& S) {
    if (A.columns == 1) {
      enterSpMV("CSR ALG1", S, CUSPARSE_SPMV_CSR_ALG1);
      return enterSpMV("CSR ALG2", S, CUSPARSE_SPMV_CSR_ALG2);
    }
    enterSpMM("CSR ALG3", S, CUSPARSE_SPMM_CSR_ALG3);
    enterSpMM("CSR ALG1", S, CUSPARSE_SPMM_CSR_ALG1);
    enterSpMM("CSR ALG2", S, CUSPARSE_SPMM_CSR_ALG2);
  }
};

template <class T> Answer fastest(const Request& A) {
  Contest<T> contest(A);
  // cuSPARSE has no product of rectangular blocks, so it gets the largest squares that tile them.
  const int side = std::gcd(A.height, A.width);
  if (side > 1) contest.enterBlocks(Squares<T>(A, side));
  contest.enterEntries(Squares<T>(A, 1));
  require(!contest.best.method.empty(), "No method gave the right result.");
  return contest.best;
}

std::vector<int> readIndices(int count) {
  std::vector<int> indices(count);
  std::cin.read(reinterpret_cast<char*>(indices.data()), count * sizeof(int));
  return indices;
}

}  // namespace

int main() {
  start();
  require(cusparseCreate(&handle) == CUSPARSE_STATUS_SUCCESS, "cuSPARSE cannot start.");
  cusparseSetStream(handle, stream);
  serve([](std::istream& words) {
    std::string dtype;
    Request A;
    words >> dtype >> A.size >> A.height >> A.width >> A.columns;
    words >> std::boolalpha >> A.byColumns >> A.copies >> A.inGraph;
    A.rowPtr = readIndices(A.size / A.height + 1);
    A.colInd = readIndices(A.rowPtr.back());
    if (dtype == "c128") return fastest<cuDoubleComplex>(A);
    return dtype == "f64" ? fastest<double>(A) : fastest<float>(A);
  });
}
