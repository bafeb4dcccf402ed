// Ends the device's work at a fault, whether a check finds it or the processor does.
#include <csetjmp>
#include <csignal>

#include "driver.h"

using namespace stand_in;

static sigjmp_buf recovery;
static const char* lastFault;
static pthread_t device;
static struct sigaction earlier[NSIG];

void stand_in::fault(const char* what) {
  lastFault = what;
  siglongjmp(recovery, 1);
}

const char* stand_in::faultOf(const std::function<void()>& action) {
  if (sigsetjmp(recovery, 0)) return lastFault;
  action();
  return nullptr;
}

static void onSignal(int signal, siginfo_t* details, void* context) {
  if (pthread_equal(pthread_self(), device)) {
    fault(signal == SIGFPE ? "an integer division has no result" : "an access went outside every allocation");
  }
  // Node handles some of these itself, for WebAssembly.
  if (earlier[signal].sa_flags & SA_SIGINFO) return earlier[signal].sa_sigaction(signal, details, context);
  sigaction(signal, &earlier[signal], nullptr);
  raise(signal);
}

void stand_in::catchSignals() {
  device = pthread_self();
  static char spare[1 << 16];
  stack_t stack{spare, 0, sizeof spare};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_sigaction = onSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (int signal : {SIGSEGV, SIGBUS, SIGFPE}) sigaction(signal, &action, &earlier[signal]);
}

// Kernels are compiled with two of g++'s sanitizers, which call these.
extern "C" void __ubsan_handle_type_mismatch_v1_abort() { fault("an access is misaligned"); }
extern "C" void __ubsan_handle_out_of_bounds_abort() { fault("an index is outside a shared or local array"); }
