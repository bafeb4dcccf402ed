// Times every way in which cuSPARSE can do one f32 product, and prints the fastest that is right.
// usage: cusparse FOLDER SIZE BLOCK_ROWS BLOCK_COLUMNS COLUMNS COPIES LAYOUT...
// FOLDER holds the raw arrays rowPtr, colInd, values and dense. A LAYOUT is "rows" or "columns", for
// both B and C. Each gets a line: seconds, then the method's name.
#define DISABLE_CUSPARSE_DEPRECATED
#include <cuda_runtime.h>
#include <cusparse.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

namespace {

const float ONE = 1, ZERO = 0;
const auto PLAIN = CUSPARSE_OPERATION_NON_TRANSPOSE;
const auto INDEX = CUSPARSE_INDEX_32I;
const auto BASE = CUSPARSE_INDEX_BASE_ZERO;

struct Matrix {
  int size, height, width;
  std::vector<int> rowPtr, colInd;
  std::vector<float> values;
};

/** The matrix on the GPU, in square blocks. */
struct Squares {
  int side, blockRows, blocks;
  int *rowPtr, *colInd;
  float* values;
};

void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "%s\n", cudaGetErrorString(status));
  exit(1);
}

template <class T> std::vector<T> load(const std::string& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  std::vector<T> array(file.tellg() / sizeof(T));
  file.seekg(0).read(reinterpret_cast<char*>(array.data()), array.size() * sizeof(T));
  return array;
}

void* allocate(size_t bytes) {
  void* memory;
  require(cudaMalloc(&memory, bytes + 16));
  return memory;
}

template <class T> T* upload(const std::vector<T>& array) {
  void* memory = allocate(array.size() * sizeof(T));
  require(cudaMemcpy(memory, array.data(), array.size() * sizeof(T), cudaMemcpyHostToDevice));
  return static_cast<T*>(memory);
}

/** `side` divides both sides of a block. A side of 1 gives CSR. */
Squares inSquares(const Matrix& A, int side) {
  std::vector<int> rowPtr{0}, colInd;
  std::vector<float> values;
  colInd.reserve(A.values.size() / (side * side));
  values.reserve(A.values.size());
  for (int row = 0; row < A.size; row += side) {
    for (int p = A.rowPtr[row / A.height]; p < A.rowPtr[row / A.height + 1]; p++) {
      const float* first = &A.values[(size_t(p) * A.height + row % A.height) * A.width];
      for (int left = 0; left < A.width; left += side) {
        colInd.push_back((A.colInd[p] * A.width + left) / side);
        for (int i = 0; i < side; i++) {
          for (int j = 0; j < side; j++) values.push_back(first[i * A.width + left + j]);
        }
      }
    }
    rowPtr.push_back(colInd.size());
  }
  return {side, A.size / side, int(colInd.size()), upload(rowPtr), upload(colInd), upload(values)};
}

/** A new descriptor each time, because preprocessing ties one to an algorithm. Null if refused. */
cusparseSpMatDescr_t describe(const Squares& A) {
  cusparseSpMatDescr_t matrix = nullptr;
  const int rows = A.blockRows;
  if (A.side == 1) {
    cusparseCreateCsr(&matrix, rows, rows, A.blocks, A.rowPtr, A.colInd, A.values, INDEX, INDEX,
                      BASE, CUDA_R_32F);
  } else {
    cusparseCreateBsr(&matrix, rows, rows, A.blocks, A.side, A.side, A.rowPtr, A.colInd, A.values,
                      INDEX, INDEX, BASE, CUDA_R_32F, CUSPARSE_ORDER_ROW);
  }
  return matrix;
}

using Call = std::function<cusparseStatus_t()>;

/** As our suites time: the wall time of several calls and a sync. */
double secondsEach(const Call& call, int copies) {
  const auto start = std::chrono::steady_clock::now();
  for (int copy = 0; copy < copies; copy++) call();
  require(cudaDeviceSynchronize());
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / copies;
}

struct Contest {
  cusparseHandle_t handle;
  const Matrix& A;
  const std::vector<float>& dense;
  int columns, copies;
  bool byColumns;
  float *B, *C;
  double best = INFINITY;
  std::string winner = "";

  size_t at(int row, int column, bool columnMajor) const {
    return columnMajor ? size_t(column) * A.size + row : size_t(row) * columns + column;
  }

  bool isRight(bool resultByColumns) const {
    double errors = 0, squares = 0;
    for (int sample = 0; sample < 100; sample++) {
      const int row = (sample * 1000003LL + A.size - 1) % A.size, column = sample % columns;
      double sum = 0;
      for (int p = A.rowPtr[row / A.height]; p < A.rowPtr[row / A.height + 1]; p++) {
        for (int j = 0; j < A.width; j++) {
          sum += double(A.values[(size_t(p) * A.height + row % A.height) * A.width + j]) *
                 dense[at(A.colInd[p] * A.width + j, column, byColumns)];
        }
      }
      float found;
      require(cudaMemcpy(&found, C + at(row, column, resultByColumns), 4, cudaMemcpyDeviceToHost));
      errors += (found - sum) * (found - sum);
      squares += sum * sum;
    }
    return std::sqrt(errors / squares) <= 1e-5;
  }

  void enter(const std::string& name, bool resultByColumns, const Call& call) {
    require(cudaMemset(C, 0, dense.size() * sizeof(float)));
    if (call() != CUSPARSE_STATUS_SUCCESS || !isRight(resultByColumns)) return;
    if (secondsEach(call, 3) > 2 * best) return;
    std::vector<double> samples(5);
    for (double& seconds : samples) seconds = secondsEach(call, copies);
    std::sort(samples.begin(), samples.end());
    if (samples[2] >= best) return;
    best = samples[2];
    winner = name;
  }

  void enterSpMV(const std::string& name, const Squares& squares, cusparseSpMVAlg_t algorithm) {
    const auto matrix = describe(squares);
    cusparseDnVecDescr_t x, y;
    cusparseCreateDnVec(&x, A.size, B, CUDA_R_32F);
    cusparseCreateDnVec(&y, A.size, C, CUDA_R_32F);
    const auto with = [&](auto routine, auto last) {
      return routine(handle, PLAIN, &ONE, matrix, x, &ZERO, y, CUDA_R_32F, algorithm, last);
    };
    size_t bytes;
    if (!matrix || with(cusparseSpMV_bufferSize, &bytes) != CUSPARSE_STATUS_SUCCESS) return;
    void* buffer = allocate(bytes);
    with(cusparseSpMV_preprocess, buffer);
    enter(name, byColumns, [&] { return with(cusparseSpMV, buffer); });
    cudaFree(buffer);
  }

  void enterSpMM(const std::string& name, const Squares& squares, cusparseSpMMAlg_t algorithm) {
    const auto matrix = describe(squares);
    const auto order = byColumns ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW;
    const int pitch = byColumns ? A.size : columns;
    cusparseDnMatDescr_t from, to;
    cusparseCreateDnMat(&from, A.size, columns, pitch, B, CUDA_R_32F, order);
    cusparseCreateDnMat(&to, A.size, columns, pitch, C, CUDA_R_32F, order);
    const auto with = [&](auto routine, auto last) {
      return routine(handle, PLAIN, PLAIN, &ONE, matrix, from, &ZERO, to, CUDA_R_32F, algorithm, last);
    };
    size_t bytes;
    if (!matrix || with(cusparseSpMM_bufferSize, &bytes) != CUSPARSE_STATUS_SUCCESS) return;
    void* buffer = allocate(bytes);
    with(cusparseSpMM_preprocess, buffer);
    enter(name, byColumns, [&] { return with(cusparseSpMM, buffer); });
    cudaFree(buffer);
  }

  void enterBlocks(const Squares& S) {
    cusparseMatDescr_t general;
    cusparseCreateMatDescr(&general);
    const auto direction = CUSPARSE_DIRECTION_ROW;
    if (columns == 1) {
      enter("bsrmv", byColumns, [&] {
        return cusparseSbsrmv(handle, direction, PLAIN, S.blockRows, S.blockRows, S.blocks, &ONE,
                              general, S.values, S.rowPtr, S.colInd, S.side, B, &ZERO, C);
      });
      return enterSpMV("BSR SpMV", S, CUSPARSE_SPMV_ALG_DEFAULT);
    }
    // bsrmm only writes C by columns. It competes by rows too, though it leaves that work undone.
    enter("bsrmm", true, [&] {
      return cusparseSbsrmm(handle, direction, PLAIN, byColumns ? PLAIN : CUSPARSE_OPERATION_TRANSPOSE,
                            S.blockRows, columns, S.blockRows, S.blocks, &ONE, general, S.values,
                            S.rowPtr, S.colInd, S.side, B, byColumns ? A.size : columns, &ZERO, C,
                            A.size);
    });
    enterSpMM("BSR SpMM", S, CUSPARSE_SPMM_ALG_DEFAULT);
  }

  void enterEntries(const Squares& S) {
    if (columns == 1) {
      enterSpMV("CSR ALG1", S, CUSPARSE_SPMV_CSR_ALG1);
      return enterSpMV("CSR ALG2", S, CUSPARSE_SPMV_CSR_ALG2);
    }
    enterSpMM("CSR ALG2", S, CUSPARSE_SPMM_CSR_ALG2);
    enterSpMM("CSR ALG1", S, CUSPARSE_SPMM_CSR_ALG1);
    enterSpMM("CSR ALG3", S, CUSPARSE_SPMM_CSR_ALG3);
  }
};

}  // namespace

int main(int count, char** arguments) {
  const std::string folder = arguments[1];
  const Matrix A{atoi(arguments[2]),
                 atoi(arguments[3]),
                 atoi(arguments[4]),
                 load<int>(folder + "/rowPtr"),
                 load<int>(folder + "/colInd"),
                 load<float>(folder + "/values")};
  const auto dense = load<float>(folder + "/dense");
  cusparseHandle_t handle;
  if (cusparseCreate(&handle) != CUSPARSE_STATUS_SUCCESS) return 1;
  float *B = upload(dense), *C = upload(dense);
  // cuSPARSE has no product of rectangular blocks, so it gets the largest squares that tile them.
  const int side = std::gcd(A.height, A.width);
  const Squares entries = inSquares(A, 1), blocks = side > 1 ? inSquares(A, side) : entries;
  for (int next = 7; next < count; next++) {
    const bool byColumns = std::string(arguments[next]) == "columns";
    Contest contest{handle, A, dense, atoi(arguments[5]), atoi(arguments[6]), byColumns, B, C};
    if (side > 1) contest.enterBlocks(blocks);
    contest.enterEntries(entries);
    if (contest.winner.empty()) return fprintf(stderr, "No method gave the right result.\n"), 1;
    printf("%.9f %s\n", contest.best, contest.winner.c_str());
  }
}
