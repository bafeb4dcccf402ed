// What a compiled kernel and the stand-in driver know of each other.
#pragma once

struct uint3 { unsigned x, y, z; };

namespace stand_in {

// An image is this header, and then a shared object that exports a Kernel as stand_in_kernel.
struct ImageHeader {
  char magic[8] = {'s', 't', 'a', 'n', 'd', '-', 'i', 'n'};
  unsigned long long bytes = 0;
  bool waits = false;  // its threads wait for each other, so they need fibers
};

struct Parameter { unsigned bytes; bool isPointer; };

struct Kernel {
  void (*run)(void** arguments);
  const Parameter* parameters;  // ends with one of no bytes
  unsigned maxThreads;
  char *sharedStart, *sharedEnd;
};

struct Position { uint3 thread, block, blockSize, gridSize; };

constexpr int BALLOT = -1;

// The driver defines these, and the loader links each kernel to them.
extern Position position;
void waitForBlock();
// Gives the value of the lane `source`, or for BALLOT a bit for each lane whose value is not 0.
unsigned long long exchangeInWarp(unsigned mask, unsigned long long value, int source);
void setCondition(unsigned long long handle, unsigned value);
unsigned long long nanoseconds();
[[noreturn]] void fault(const char* what);

}  // namespace stand_in
