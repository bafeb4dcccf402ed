// The stand-in cuSOLVER: the system's LAPACK, queued through the stand-in driver.
#include <dlfcn.h>

#include "../driver/driver.h"

using namespace stand_in;

namespace {

struct Solver : Object {
  static constexpr auto KIND = "cuSOLVER handle";
  Handle stream = 0;
};

constexpr int EXECUTION_FAILED = 6;

template <class... Pointers> void fortran(const char* name, Pointers... pointers) {
  static void* lapack = dlopen("liblapack.so.3", RTLD_NOW);
  // The last is the length of a string, for the routines that take one.
  ((void (*)(Pointers..., size_t))dlsym(lapack, name))(pointers..., 1);
}

int solverCall(const char* name, const std::function<void()>& body) {
  return call(name, Needs::CURRENT_CONTEXT, body) == SUCCESS ? 0 : EXECUTION_FAILED;
}

int workLength(int n) { return 3 * n; }

int queue(const char* name, Handle handle, int m, int lda, Address work, size_t bytes, Work run) {
  return solverCall(name, [&] {
    Handle stream = get<Solver>(handle)->stream;
    require(lda >= m, "the leading dimension is too small");
    // The handle stands for the memory that the real one's calls share.
    submit(stream, [=] { memset((void*)work, POISON, bytes); run(); }, handle);
  });
}

}  // namespace

extern "C" {

int cusolverDnCreate(Handle* handle) {
  return solverCall(__func__, [&] { *handle = add(make_shared<Solver>()); });
}

int cusolverDnDestroy(Handle handle) {
  return solverCall(__func__, [&] { destroy<Solver>(handle); });
}

int cusolverDnSetStream(Handle handle, Handle stream) {
  return solverCall(__func__, [&] { get<Solver>(handle)->stream = stream; });
}

#define QUERY(NAME) \
  int cusolverDn##NAME##_bufferSize(Handle handle, int, int n, Address, int, int* length) { \
    return solverCall(__func__, [&] { get<Solver>(handle); *length = workLength(n); }); \
  }

#define ROUTINES(LETTER, letter, BYTES) \
  QUERY(LETTER##potrf) QUERY(LETTER##getrf) QUERY(LETTER##geqrf) \
  int cusolverDn##LETTER##potrf(Handle handle, int fill, int n, void* a, int lda, Address work, \
                                int length, int* info) { \
    return queue(__func__, handle, n, lda, work, length * BYTES, \
                 [=] { fortran(#letter "potrf_", fill ? "U" : "L", &n, a, &lda, info); }); \
  } \
  int cusolverDn##LETTER##getrf(Handle handle, int m, int n, void* a, int lda, Address work, \
                                int* pivots, int* info) { \
    return queue(__func__, handle, m, lda, work, workLength(n) * BYTES, \
                 [=] { fortran(#letter "getrf_", &m, &n, a, &lda, pivots, info); }); \
  } \
  int cusolverDn##LETTER##geqrf(Handle handle, int m, int n, void* a, int lda, void* tau, Address work, \
                                int length, int* info) { \
    return queue(__func__, handle, m, lda, work, length * BYTES, \
                 [=] { fortran(#letter "geqrf_", &m, &n, a, &lda, tau, work, &length, info); }); \
  }

ROUTINES(S, s, 4)
ROUTINES(D, d, 8)
ROUTINES(C, c, 8)
ROUTINES(Z, z, 16)
}
