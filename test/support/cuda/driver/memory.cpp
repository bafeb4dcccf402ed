// Allocations and copies. No address is used twice, and each allocation lies between guard bytes
// and forbidden pages. Memory from a pool exists from its turn in a stream to that of its release.
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <set>

#include "driver.h"

using namespace stand_in;

namespace {

constexpr size_t ARENA = 1ull << 43, GAP = 1 << 20, PAGE = 1 << 16, ALIGNMENT = 256;
constexpr size_t MOST_POISONED = 64 << 20;
constexpr char GUARD = '\xfe';

struct Pool : Object { static constexpr auto KIND = "memory pool"; };

struct Allocation {
  Address start;
  size_t bytes;
  bool onHost, freed = false, mapped = false;
};

auto& allocations = *new std::map<Address, Allocation>;
auto& registered = *new std::set<char*>;
size_t deviceBytes = 0;

size_t roundUp(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

// An allocation ends as near to the forbidden pages as its alignment allows.
Span pagesOf(const Allocation& allocation) {
  size_t bytes = roundUp(allocation.bytes + ALIGNMENT, PAGE);
  return {roundUp(allocation.start + allocation.bytes, ALIGNMENT) - bytes, bytes};
}

std::array<Span, 2> guardsOf(const Allocation& allocation) {
  Address end = allocation.start + allocation.bytes;
  return {{{allocation.start - ALIGNMENT, ALIGNMENT}, {end, roundUp(end, ALIGNMENT) - end}}};
}

Address forbid(Address start, size_t bytes) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (start ? MAP_FIXED : 0);
  return Address(mmap((void*)start, bytes, PROT_NONE, flags, -1, 0));
}

Allocation& reserve(size_t bytes, bool onHost) {
  static Address next = roundUp(forbid(0, ARENA), PAGE), end = next + ARENA - GAP;
  require(bytes > 0, "the size is 0");
  if (bytes > ARENA || next + bytes + 2 * GAP > end) throw OUT_OF_MEMORY;
  next += GAP + roundUp(bytes, PAGE);
  Address start = next - roundUp(bytes, ALIGNMENT);
  return allocations[start] = {start, bytes, onHost};
}

Allocation& reserveOnDevice(size_t bytes) {
  const char* given = getenv("FLOW_STAND_IN_MEMORY");
  size_t limit = given ? strtod(given, nullptr) : 8ull << 30;
  if (bytes > limit || deviceBytes + bytes > limit) throw OUT_OF_MEMORY;
  deviceBytes += bytes;
  return reserve(bytes, false);
}

void map(Allocation& allocation) {
  Span pages = pagesOf(allocation);
  if (mprotect((void*)pages.start, pages.bytes, PROT_READ | PROT_WRITE) != 0) {
    report("the system has no room for another allocation");
    abort();
  }
  memset((void*)allocation.start, POISON, std::min(allocation.bytes, MOST_POISONED));
  for (Span guard : guardsOf(allocation)) memset((void*)guard.start, GUARD, guard.bytes);
  allocation.mapped = true;
}

void unmap(Address start) {
  Span pages = pagesOf(allocations.at(start));
  forbid(pages.start, pages.bytes);
  allocations.erase(start);
}

Allocation* holderOf(Span span) {
  auto after = allocations.upper_bound(span.start);
  if (after == allocations.begin()) return nullptr;
  Allocation& found = std::prev(after)->second;
  bool inside = span.bytes <= found.bytes && span.start - found.start <= found.bytes - span.bytes;
  return inside ? &found : nullptr;
}

const char* problemWith(Span span) {
  std::lock_guard held(lock);
  Allocation* allocation = holderOf(span);
  if (!allocation || !allocation->mapped) return "memory was used before its allocation or after its release";
  for (Span guard : guardsOf(*allocation)) {
    char* start = (char*)guard.start;
    if (size_t(std::count(start, start + guard.bytes, GUARD)) != guard.bytes) return "a write went outside its allocation";
  }
  return nullptr;
}

void inspect(const vector<Span>& spans) {
  for (Span span : spans) {
    if (const char* problem = problemWith(span)) fault(problem);
  }
}

Allocation& markFreed(Address start, bool onHost) {
  auto found = allocations.find(start);
  bool live = found != allocations.end() && !found->second.freed && found->second.onHost == onHost;
  require(live, "this is not the start of a live allocation of that kind");
  found->second.freed = true;
  return found->second;
}

bool isPinned(const void* host) {
  Allocation* allocation = holderOf({Address(host), 0});
  require(!allocation || allocation->onHost, "the host pointer is to device memory");
  return allocation;
}

Work copying(Address to, Address from, size_t bytes, vector<Span> spans) {
  return touching(spans, [=] { memcpy((void*)to, (void*)from, bytes); });
}

Job once(Work work) {
  return [=] { return work(), true; };
}

}  // namespace

Work stand_in::touching(vector<Span> spans, Work work) {
  for (Span span : spans) {
    Allocation* allocation = holderOf(span);
    require(allocation && !allocation->freed, "a pointer or range is outside every live allocation");
  }
  return [=] {
    inspect(spans);
    work();
    inspect(spans);
  };
}

size_t stand_in::dropAllocations() {
  size_t count = allocations.size();
  while (!allocations.empty()) unmap(allocations.begin()->first);
  deviceBytes = 0;
  return count;
}

extern "C" {

int cuMemPoolCreate(Handle* pool, const int* properties) {
  CALL({
    require(properties[0] == 1, "allocType must be PINNED");
    require(properties[2] == 1 && properties[3] == 0, "the location must be device 0");
    *pool = add(make_shared<Pool>());
  });
}

int cuMemPoolDestroy(Handle pool) { CALL({ destroy<Pool>(pool); }); }

int cuMemPoolSetAttribute(Handle pool, int attribute, void* value) {
  CALL({
    get<Pool>(pool);
    require(attribute >= 1 && attribute <= 4 && value, "the attribute or its value is wrong");
  });
}

int cuMemAllocFromPoolAsync(Address* start, size_t bytes, Handle pool, Handle stream) {
  CALL({
    get<Pool>(pool);
    require(!isCapturing(stream), "the stream is capturing", STREAM_CAPTURE_UNSUPPORTED);
    *start = reserveOnDevice(bytes).start;
    enqueue(stream, once([start = *start] {
      std::lock_guard held(lock);
      map(allocations.at(start));
    }));
  });
}

int cuMemFreeAsync(Address start, Handle stream) {
  CALL({
    require(!isCapturing(stream), "the stream is capturing", STREAM_CAPTURE_UNSUPPORTED);
    deviceBytes -= markFreed(start, false).bytes;
    enqueue(stream, once([=] {
      inspect({{start, 0}});
      std::lock_guard held(lock);
      unmap(start);
    }));
  });
}

int cuMemAlloc_v2(Address* start, size_t bytes) {
  CALL({
    Allocation& allocation = reserveOnDevice(bytes);
    map(allocation);
    *start = allocation.start;
  });
}

int cuMemFree_v2(Address start) {
  CALL({
    waitForAllStreams();
    deviceBytes -= markFreed(start, false).bytes;
    unmap(start);
  });
}

int cuMemHostAlloc(Address* start, size_t bytes, unsigned flags) {
  CALL({
    require(flags < 8, "the flags are wrong");
    Allocation& allocation = reserve(bytes, true);
    map(allocation);
    *start = allocation.start;
  });
}

int cuMemHostRegister_v2(char* host, size_t bytes, unsigned flags) {
  CALL({ require(bytes > 0 && flags == 0 && registered.insert(host).second, "the range or the flags are wrong"); });
}

int cuMemHostUnregister(char* host) { CALL({ require(registered.erase(host), "this was not registered"); }); }

int cuMemFreeHost(Address start) { CALL({ unmap(markFreed(start, true).start); }); }

int cuMemsetD8Async(Address start, unsigned char value, size_t bytes, Handle stream) {
  CALL({ submit(stream, touching({{start, bytes}}, [=] { memset((void*)start, value, bytes); })); });
}

int cuMemcpyHtoDAsync_v2(Address to, const char* host, size_t bytes, Handle stream) {
  CALL({
    Address from = Address(host);
    if (isPinned(host)) return submit(stream, copying(to, from, bytes, {{to, bytes}, {from, bytes}}));
    auto staged = make_shared<string>();
    Work work = touching({{to, bytes}}, [=] { staged->copy((char*)to, bytes); });
    staged->assign(host, bytes);
    enqueue(stream, once(work));
  });
}

int cuMemcpyDtoHAsync_v2(char* host, Address from, size_t bytes, Handle stream) {
  CALL({
    Address to = Address(host);
    if (isPinned(host)) return submit(stream, copying(to, from, bytes, {{to, bytes}, {from, bytes}}));
    waitFor(enqueue(stream, once(copying(to, from, bytes, {{from, bytes}}))));
  });
}
}
