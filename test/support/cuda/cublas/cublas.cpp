// The stand-in cuBLAS: gemm, solves and updates as plain loops, queued through the stand-in driver.
#include <complex>

#include "../driver/driver.h"

using namespace stand_in;

namespace {

enum Type { F32 = 0, F64 = 1, F16 = 2, C64 = 4, C128 = 5 };
enum Operation { PLAIN, TRANSPOSED, CONJUGATED };

struct Blas : Object {
  static constexpr auto KIND = "cuBLAS handle";
  Handle stream = 0;
  bool hasWorkspace = false;
  Span workspace{};
};

// Column-major. `rows` and `columns` are those after the operation.
struct Matrix {
  Address start;
  int type, operation;
  int64_t rows, columns, leading, stride;

  template <class T> T& at(int64_t batch, int64_t row, int64_t column) const {
    if (operation != PLAIN) std::swap(row, column);
    return ((T*)start)[batch * stride + column * leading + row];
  }

  template <class T> void addSpan(int batches, vector<Span>& spans) const {
    require(operation >= PLAIN && operation <= CONJUGATED, "an operation is wrong");
    require(rows >= 0 && columns >= 0 && batches >= 0 && stride >= 0, "a size or stride is negative");
    require(leading >= std::max<int64_t>(1, operation == PLAIN ? rows : columns), "a leading dimension is too small");
    require(start % sizeof(T) == 0, "a matrix is misaligned");
    if (rows && columns && batches) spans.push_back({start, Address(&at<T>(batches - 1, rows - 1, columns - 1) + 1) - start});
  }
};

struct Product { Matrix a, b, c; int batches; const void *alpha, *beta; };

template <class T> T operated(T value, int) { return value; }
template <class T> std::complex<T> operated(std::complex<T> value, int operation) {
  return operation == CONJUGATED ? conj(value) : value;
}

template <class In, class Out, class Sum> Work multiplying(const Product& product, vector<Span> spans) {
  Matrix a = product.a, b = product.b, c = product.c;
  int batches = product.batches;
  a.addSpan<In>(batches, spans);
  b.addSpan<In>(batches, spans);
  c.addSpan<Out>(batches, spans);
  Sum alpha = *(Sum*)product.alpha, beta = *(Sum*)product.beta;
  int64_t depth = alpha == Sum(0) ? 0 : a.columns;
  return touching(spans, [=] {
    for (int batch = 0; batch < batches; batch++)
      for (int64_t j = 0; j < c.columns; j++)
        for (int64_t i = 0; i < c.rows; i++) {
          Sum sum = 0;
          for (int64_t k = 0; k < depth; k++) {
            sum += operated(Sum(a.at<In>(batch, i, k)), a.operation) * operated(Sum(b.at<In>(batch, k, j)), b.operation);
          }
          Out& out = c.at<Out>(batch, i, j);
          out = Out((depth ? alpha * sum : sum) + (beta == Sum(0) ? beta : beta * Sum(out)));
        }
  });
}

Work workFor(const Product& product, int compute, vector<Span> spans) {
  using Single = std::complex<float>;
  using Double = std::complex<double>;
  auto is = [&](Type in, Type out) { return product.a.type == in && product.b.type == in && product.c.type == out; };
  // CUBLAS_COMPUTE_32F and 64F, each also pedantic, and 32F's three fast forms.
  bool single = compute == 68 || compute == 69, wide = compute == 70 || compute == 71;
  bool fast = compute == 74 || compute == 75 || compute == 77;
  if (single && is(F16, F16)) return multiplying<_Float16, _Float16, float>(product, spans);
  if (single && is(F16, F32)) return multiplying<_Float16, float, float>(product, spans);
  if ((single || fast) && is(F32, F32)) return multiplying<float, float, float>(product, spans);
  if ((single || fast) && is(C64, C64)) return multiplying<Single, Single, Single>(product, spans);
  if (wide && is(F64, F64)) return multiplying<double, double, double>(product, spans);
  if (wide && is(C128, C128)) return multiplying<Double, Double, Double>(product, spans);
  throw Misuse{NOT_SUPPORTED, "these types do not go together"};
}

template <class T> T conjugateIf(bool conjugates, T value) { return operated(value, conjugates ? CONJUGATED : PLAIN); }

// `makeWork` takes the spans that the call touches besides its matrices.
void enqueue(Handle handle, const std::function<Work(vector<Span>)>& makeWork) {
  auto blas = get<Blas>(handle);
  // The real one would add allocation nodes, which child graphs and conditional bodies refuse.
  require(blas->hasWorkspace || !isCapturing(blas->stream), "a capture needs a workspace, set after the stream");
  vector<Span> spans;
  if (blas->workspace.bytes) spans.push_back(blas->workspace);
  submit(blas->stream, makeWork(spans), spans.empty() ? 0 : blas->workspace.start);
}

// b ← alpha·a⁻¹·b, or alpha·b·a⁻¹ on the right. `upper` is said of a as it is stored.
template <class T> void solve(Handle handle, int right, int upper, int unit, T alpha, Matrix a, Matrix b) {
  require(unsigned(right | upper | unit) <= 1, "a side, fill mode or diagonal type is wrong");
  enqueue(handle, [&](vector<Span> spans) {
    a.addSpan<T>(1, spans);
    b.addSpan<T>(1, spans);
    return touching(spans, [=] {
      auto factor = [&](int64_t i, int64_t j) { return operated(right ? a.at<T>(0, j, i) : a.at<T>(0, i, j), a.operation); };
      bool backwards = upper ^ (a.operation != PLAIN) ^ right;
      for (int64_t line = 0, n = a.rows; line < (right ? b.rows : b.columns); line++) {
        auto x = [&](int64_t i) -> T& { return right ? b.at<T>(0, line, i) : b.at<T>(0, i, line); };
        for (int64_t turn = 0; turn < n; turn++) {
          int64_t i = backwards ? n - 1 - turn : turn;
          T rest = alpha * x(i);
          for (int64_t j = backwards ? i + 1 : 0; j < (backwards ? n : i); j++) rest -= factor(i, j) * x(j);
          x(i) = unit ? rest : rest / factor(i, i);
        }
      }
    });
  });
}

// syrk and herk, or with `twice` syr2k and her2k.
template <class T> void update(Handle handle, bool hermitian, bool twice, int upper, T alpha, Matrix a, Matrix b, T beta, Matrix c) {
  require(unsigned(upper) <= 1, "the fill mode is wrong");
  require(std::is_floating_point_v<T> || a.operation != (hermitian ? TRANSPOSED : CONJUGATED), "the operation is wrong");
  enqueue(handle, [&](vector<Span> spans) {
    for (const Matrix& each : {a, b, c}) each.addSpan<T>(1, spans);
    return touching(spans, [=] {
      auto term = [&](int64_t i, int64_t j) {
        T sum = 0;
        for (int64_t k = 0; k < a.columns; k++) {
          sum += operated(a.at<T>(0, i, k), a.operation) * conjugateIf(hermitian, operated(b.at<T>(0, j, k), b.operation));
        }
        return alpha * sum;
      };
      for (int64_t j = 0; j < c.columns; j++)
        for (int64_t i = upper ? 0 : j; i < (upper ? j + 1 : c.rows); i++) {
          auto fitting = [&](T value) { return hermitian && i == j ? T(std::real(value)) : value; };
          T& out = c.at<T>(0, i, j);
          T sum = twice ? term(i, j) + conjugateIf(hermitian, term(j, i)) : term(i, j);
          out = fitting(beta == T(0) ? sum : sum + beta * fitting(out));
        }
    });
  });
}

void gemm(Handle handle, const Product& product, int compute, int algorithm) {
  require(algorithm == -1 || algorithm == 99, "only the default algorithms are supported", NOT_SUPPORTED);
  require(product.alpha && product.beta, "alpha or beta is missing");
  require(product.batches < 2 || product.c.stride || !product.c.rows || !product.c.columns, "the results overlap");
  enqueue(handle, [&](vector<Span> spans) { return workFor(product, compute, spans); });
}

int blasCall(const char* name, const std::function<void()>& body) {
  switch (call(name, Needs::CURRENT_CONTEXT, body)) {
    case SUCCESS: return 0;
    case INVALID_VALUE: return 7;
    case ILLEGAL_ADDRESS: return 13;  // EXECUTION_FAILED
    case NOT_SUPPORTED: return 15;
    default: return 1;  // NOT_INITIALIZED
  }
}

}  // namespace

extern "C" {

int cublasCreate_v2(Handle* handle) {
  return blasCall(__func__, [&] { *handle = add(make_shared<Blas>()); });
}

int cublasDestroy_v2(Handle handle) {
  return blasCall(__func__, [&] { destroy<Blas>(handle); });
}

// As the real one does, this forgets the workspace.
int cublasSetStream_v2(Handle handle, Handle stream) {
  return blasCall(__func__, [&] {
    auto blas = get<Blas>(handle);
    blas->stream = stream;
    blas->hasWorkspace = false;
    blas->workspace = {};
  });
}

int cublasSetWorkspace_v2(Handle handle, Address start, size_t bytes) {
  return blasCall(__func__, [&] {
    auto blas = get<Blas>(handle);
    require(start % 256 == 0, "the workspace is not aligned to 256 bytes");
    blas->hasWorkspace = true;
    blas->workspace = {start, bytes};
  });
}

int cublasSetMathMode(Handle handle, int mode) {
  return blasCall(__func__, [&] {
    get<Blas>(handle);
    // 16 is DISALLOW_REDUCED_PRECISION_REDUCTION, which goes with any mode.
    require(unsigned(mode & ~16) <= 3, "the mode is wrong");
  });
}

int cublasGemmEx(Handle handle, int opA, int opB, int m, int n, int k, const void* alpha, Address a,
                 int typeA, int lda, Address b, int typeB, int ldb, const void* beta, Address c,
                 int typeC, int ldc, int compute, int algorithm) {
  Product product{{a, typeA, opA, m, k, lda, 0}, {b, typeB, opB, k, n, ldb, 0},
                  {c, typeC, PLAIN, m, n, ldc, 0}, 1, alpha, beta};
  return blasCall(__func__, [&] { gemm(handle, product, compute, algorithm); });
}

int cublasGemmStridedBatchedEx(Handle handle, int opA, int opB, int m, int n, int k, const void* alpha,
                               Address a, int typeA, int lda, int64_t strideA, Address b, int typeB,
                               int ldb, int64_t strideB, const void* beta, Address c, int typeC,
                               int ldc, int64_t strideC, int batches, int compute, int algorithm) {
  Product product{{a, typeA, opA, m, k, lda, strideA}, {b, typeB, opB, k, n, ldb, strideB},
                  {c, typeC, PLAIN, m, n, ldc, strideC}, batches, alpha, beta};
  return blasCall(__func__, [&] { gemm(handle, product, compute, algorithm); });
}

#define SOLVES(LETTER, T) \
  int cublas##LETTER##trsm_v2(Handle handle, int side, int fill, int op, int diagonal, int m, int n, \
                              const T* alpha, Address a, int lda, Address b, int ldb) { \
    Matrix A{a, 0, op, side ? n : m, side ? n : m, lda, 0}, B{b, 0, PLAIN, m, n, ldb, 0}; \
    return blasCall(__func__, [&] { solve<T>(handle, side, fill, diagonal, *alpha, A, B); }); \
  } \
  int cublas##LETTER##trsv_v2(Handle handle, int fill, int op, int diagonal, int n, Address a, int lda, \
                              Address x, int incx) { \
    Matrix A{a, 0, op, n, n, lda, 0}, X{x, 0, TRANSPOSED, n, 1, incx, 0}; \
    return blasCall(__func__, [&] { solve<T>(handle, 0, fill, diagonal, T(1), A, X); }); \
  }

#define UPDATES(NAME, T, Factor, hermitian) \
  int cublas##NAME##k_v2(Handle handle, int fill, int op, int n, int k, const Factor* alpha, Address a, \
                         int lda, const Factor* beta, Address c, int ldc) { \
    Matrix A{a, 0, op, n, k, lda, 0}, C{c, 0, PLAIN, n, n, ldc, 0}; \
    return blasCall(__func__, [&] { update<T>(handle, hermitian, false, fill, *alpha, A, A, *beta, C); }); \
  } \
  int cublas##NAME##2k_v2(Handle handle, int fill, int op, int n, int k, const T* alpha, Address a, \
                          int lda, Address b, int ldb, const Factor* beta, Address c, int ldc) { \
    Matrix A{a, 0, op, n, k, lda, 0}, B{b, 0, op, n, k, ldb, 0}, C{c, 0, PLAIN, n, n, ldc, 0}; \
    return blasCall(__func__, [&] { update<T>(handle, hermitian, true, fill, *alpha, A, B, *beta, C); }); \
  }

SOLVES(S, float)
SOLVES(D, double)
SOLVES(C, std::complex<float>)
SOLVES(Z, std::complex<double>)
UPDATES(Ssyr, float, float, false)
UPDATES(Dsyr, double, double, false)
UPDATES(Csyr, std::complex<float>, std::complex<float>, false)
UPDATES(Zsyr, std::complex<double>, std::complex<double>, false)
UPDATES(Cher, std::complex<float>, float, true)
UPDATES(Zher, std::complex<double>, double, true)
}
