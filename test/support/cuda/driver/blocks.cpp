// Runs a kernel's threads. Blocks go last first. Within one, each warp and each lane runs as far as
// it can before the next starts, upwards and downwards by turns, so that a missing barrier shows.
#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>

#include "driver.h"

using namespace stand_in;

Position stand_in::position;

namespace {

constexpr size_t STACK_BYTES = 256 << 10;

// For __builtin_setjmp, which unlike swapcontext makes no system call.
using Place = void* [5];

enum State { READY, AT_WARP, AT_BLOCK, DONE };

struct Fiber {
  Place place;
  bool started;
  State state;
  unsigned mask;
  int source;
  uint64_t given, received;
};

Fiber fibers[1024];
Place scheduler;
const Kernel* kernel;
void** arguments;

[[gnu::noipa]] void jumpTo(Place place) { __builtin_longjmp(place, 1); }

[[gnu::noipa]] void pauseAs(State state) {
  Fiber& fiber = fibers[position.thread.x];
  fiber.state = state;
  if (!__builtin_setjmp(fiber.place)) jumpTo(scheduler);
}

void fiberMain() {
  for (;; pauseAs(DONE)) kernel->run(arguments);
}

void start(unsigned thread) {
  static ucontext_t context;
  getcontext(&context);
  void* stack = mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(stack, 1, PROT_NONE);
  // Stacks whose tops are aligned alike would share a few lines of the cache.
  context.uc_stack = {stack, 0, STACK_BYTES - thread % 64 * 320};
  makecontext(&context, fiberMain, 0);
  fibers[thread].started = true;
  setcontext(&context);
}

[[gnu::noipa]] void resume(unsigned thread) {
  position.thread.x = thread;
  if (__builtin_setjmp(scheduler)) return;
  if (!fibers[thread].started) start(thread);
  jumpTo(fibers[thread].place);
}

// Lets the lanes of `mask` go on, if all of them that still run wait with that mask.
bool exchange(Fiber* lanes, unsigned count, unsigned mask) {
  unsigned present = 0, ballot = 0;
  for (unsigned i = 0; i < count; i++) {
    if (!(mask >> i & 1) || lanes[i].state == DONE) continue;
    if (lanes[i].state != AT_WARP || lanes[i].mask != mask) return false;
    present |= 1u << i;
    ballot |= unsigned(lanes[i].given != 0) << i;
  }
  for (unsigned i = 0; i < count; i++) {
    if (!(present >> i & 1)) continue;
    int source = lanes[i].source;
    lanes[i].received = source == BALLOT ? ballot : present >> source & 1 ? lanes[source].given : ~0ull;
    lanes[i].state = READY;
  }
  return true;
}

unsigned nth(unsigned i, unsigned count, bool downwards) { return downwards ? count - 1 - i : i; }

void runWarp(unsigned first, unsigned count, bool downwards) {
  Fiber* lanes = fibers + first;
  for (bool waiting = true; waiting;) {
    for (unsigned i = 0; i < count; i++) {
      unsigned lane = nth(i, count, downwards);
      if (lanes[lane].state == READY) resume(first + lane);
    }
    bool released = waiting = false;
    for (unsigned i = 0; i < count; i++) {
      if (lanes[i].state != AT_WARP) continue;
      waiting = true;
      released |= exchange(lanes, count, lanes[i].mask);
    }
    if (waiting && !released) fault("the lanes of a warp wait for each other at different places");
  }
}

void runFibers(unsigned threads, bool downwards) {
  unsigned warps = (threads + 31) / 32;
  std::for_each_n(fibers, threads, [](Fiber& fiber) { fiber.state = READY; });
  for (bool waiting = true; waiting;) {
    for (unsigned i = 0; i < warps; i++) {
      unsigned first = 32 * nth(i, warps, downwards);
      runWarp(first, std::min(32u, threads - first), downwards);
    }
    waiting = false;
    std::for_each_n(fibers, threads, [&](Fiber& fiber) {
      if (fiber.state == AT_BLOCK) fiber.state = READY, waiting = true;
    });
  }
}

}  // namespace

void stand_in::waitForBlock() { pauseAs(AT_BLOCK); }

unsigned long long stand_in::exchangeInWarp(unsigned mask, unsigned long long value, int source) {
  if (!(mask >> position.thread.x % 32 & 1)) fault("a lane is not in its own mask");
  Fiber& fiber = fibers[position.thread.x];
  fiber.mask = mask;
  fiber.given = value;
  fiber.source = source;
  pauseAs(AT_WARP);
  return fiber.received;
}

void stand_in::runGrid(const Kernel& launched, bool waits, unsigned blocks, unsigned threads, void** given) {
  static unsigned launches = 0;
  launches++;
  kernel = &launched;
  arguments = given;
  position = {{}, {}, {threads, 1, 1}, {blocks, 1, 1}};
  while (blocks-- > 0) {
    position.block.x = blocks;
    std::fill(kernel->sharedStart, kernel->sharedEnd, POISON);
    bool downwards = (launches + blocks) % 2;
    if (waits) {
      runFibers(threads, downwards);
      continue;
    }
    for (unsigned i = 0; i < threads; i++) {
      position.thread.x = nth(i, threads, downwards);
      kernel->run(arguments);
    }
  }
}
