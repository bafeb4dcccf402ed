// Modules and launches.
#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <filesystem>

#include "driver.h"

using namespace stand_in;

namespace {

struct Code {
  void* library;
  bool waits;
  std::atomic<bool> unloaded = false;
  ~Code() { dlclose(library); }
};

struct Module : Object {
  static constexpr auto KIND = "module";
  shared_ptr<Code> code;
};

struct Function : Object {
  static constexpr auto KIND = "function";
  shared_ptr<Code> code;
  const Kernel* kernel;
};

void* openImage(const ImageHeader* image) {
  require(memcmp(image->magic, ImageHeader().magic, 8) == 0, "the stand-in NVRTC did not make this", INVALID_IMAGE);
  // Kernels link to this library, which koffi keeps out of the global scope.
  [[maybe_unused]] static void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
  // The loader takes a name that it knows for the same library, so each has a number.
  static size_t count = 0;
  string path = std::filesystem::temp_directory_path() / ("stand-in-" + std::to_string(count++) + "-XXXXXX");
  int file = mkstemp(path.data());
  bool written = write(file, image + 1, image->bytes) == ssize_t(image->bytes);
  close(file);
  void* library = written ? dlopen(path.c_str(), RTLD_NOW) : nullptr;
  unlink(path.c_str());
  if (!library) throw Misuse{INVALID_IMAGE, written ? dlerror() : "cannot write " + path};
  return library;
}

// Aligned for any parameter.
struct alignas(64) Chunk { char bytes[64]; };

}  // namespace

unsigned long long stand_in::nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Work stand_in::kernelWork(const Launch& launch) {
  auto function = get<Function>(launch.function);
  const Kernel& kernel = *function->kernel;
  auto [blocks, gridY, gridZ] = launch.grid;
  auto [threads, blockY, blockZ] = launch.block;
  require(gridY == 1 && gridZ == 1 && blockY == 1 && blockZ == 1, "only one dimension is supported");
  require(!launch.sharedBytes && !launch.extra, "dynamic shared memory and `extra` are not supported");
  require(blocks >= 1 && blocks <= 0x7fffffff, "the grid's size is out of range");
  require(threads >= 1 && threads <= std::min(kernel.maxThreads, 1024u), "the block's size is out of range");

  vector<vector<Chunk>> values;
  vector<Span> pointers;
  for (size_t i = 0; kernel.parameters[i].bytes; i++) {
    auto [bytes, isPointer] = kernel.parameters[i];
    require(launch.arguments && launch.arguments[i], "an argument is missing");
    memcpy(values.emplace_back(bytes / sizeof(Chunk) + 1).data(), launch.arguments[i], bytes);
    Address address = isPointer ? *(Address*)launch.arguments[i] : 0;
    if (address) pointers.push_back({address, 0});
  }
  return touching(pointers, [function, values, blocks = blocks, threads = threads] {
    if (function->code->unloaded) fault("a kernel ran after its module was unloaded");
    vector<void*> arguments;
    for (auto& value : values) arguments.push_back((void*)value.data());
    runGrid(*function->kernel, function->code->waits, blocks, threads, arguments.data());
  });
}

extern "C" {

int cuModuleLoadData(Handle* handle, const ImageHeader* image) {
  CALL({
    auto module = make_shared<Module>();
    module->code = make_shared<Code>(openImage(image), image->waits);
    *handle = add(module);
  });
}

int cuModuleUnload(Handle module) {
  CALL({
    get<Module>(module)->code->unloaded = true;
    destroy<Module>(module);
  });
}

int cuModuleGetFunction(Handle* handle, Handle module, const char* name) {
  CALL({
    auto function = make_shared<Function>();
    function->code = get<Module>(module)->code;
    if (strcmp(name, "flow_main") != 0) throw NOT_FOUND;
    function->kernel = (Kernel*)dlsym(function->code->library, "stand_in_kernel");
    *handle = add(function, module);
  });
}

int cuLaunchKernel(Handle function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                   unsigned blockY, unsigned blockZ, unsigned sharedBytes, Handle stream,
                   void** arguments, void** extra) {
  Launch launch{function, {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes, arguments, extra};
  CALL({ submit(stream, kernelWork(launch)); });
}
}
