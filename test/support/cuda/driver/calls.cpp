// Handles, and what becomes of a call that is wrong.
#include <unistd.h>

#include "driver.h"

namespace stand_in {

std::mutex& lock = *new std::mutex;
string& brokenBy = *new string;

static auto& objects = *new std::map<Handle, shared_ptr<Object>>;

void report(const string& misuse) {
  fprintf(stderr, "CUDA stand-in: %s\n", misuse.c_str());
  [[maybe_unused]] static int once = atexit([] { _exit(70); });
  // A test runner ignores how its workers end, so with-stand-in.mjs reads this file.
  const char* path = getenv("FLOW_STAND_IN_LOG");
  if (FILE* log = path ? fopen(path, "a") : nullptr) {
    fprintf(log, "%s\n", misuse.c_str());
    fclose(log);
  }
}

int call(const char* name, Needs needs, const std::function<void()>& body) {
  std::lock_guard held(lock);
  try {
    requireState(needs);
    body();
    return SUCCESS;
  } catch (Status status) {
    return status;
  } catch (const Misuse& misuse) {
    report(name + (": " + misuse.what));
    return misuse.status;
  }
}

Handle add(shared_ptr<Object> object, const char* kind, Handle owner) {
  // As wide as a pointer, so that a handle cut to 32 bits is unknown.
  static Handle last = 0x5a00'0000'0000;
  object->kind = kind;
  object->owner = owner;
  objects[last += 16] = object;
  if (owner) objects.at(owner)->parts.push_back(last);
  return last;
}

shared_ptr<Object> lookUp(Handle handle, const char* kind) {
  auto found = objects.find(handle);
  if (found != objects.end() && strcmp(found->second->kind, kind) == 0) return found->second;
  throw Misuse{INVALID_HANDLE, string("the ") + kind + " is unknown or destroyed"};
}

static void erase(Handle handle) {
  for (Handle part : objects.at(handle)->parts) erase(part);
  objects.erase(handle);
}

void destroy(Handle handle, const char* kind) {
  require(!lookUp(handle, kind)->owner, "it belongs to another object");
  erase(handle);
}

std::map<string, size_t> dropObjects() {
  std::map<string, size_t> counts;
  for (auto& [handle, object] : objects) {
    if (!object->owner) counts[object->kind]++;
  }
  objects.clear();
  return counts;
}

}  // namespace stand_in
