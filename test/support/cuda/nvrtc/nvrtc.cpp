// The stand-in NVRTC: its "cubin" is a shared object from g++.
#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <vector>

#include "kernel.h"
#include "source.h"

namespace {

enum { SUCCESS = 0, INVALID_PROGRAM = 4, COMPILATION = 6, INTERNAL_ERROR = 11 };

struct Program { string source, log, image; };

using Words = std::vector<string>;

const Words COMPILER = {
    "g++", "-std=c++17", "-O1", "-march=native", "-pipe", "-w", "-fmax-errors=5", "-Wno-narrowing",
    "-ffp-contract=off", "-fno-math-errno", "-fno-strict-aliasing", "-fwrapv", "-fno-exceptions",
    "-fno-asynchronous-unwind-tables", "-fno-threadsafe-statics", "-fvisibility-inlines-hidden",
    // Kernels have types of the same name, and the loader would share what is made from them.
    "-fno-gnu-unique",
    // Only __shared__ variables then lie in .bss, which the driver poisons.
    "-fno-zero-initialized-in-bss",
    // A GPU faults on a misaligned access. The driver has the handlers.
    "-fsanitize=alignment,bounds", "-fno-sanitize-recover=all", "-fPIC"};
const Words LINKING = {"-shared", "-nostdlib", "-s", "-Wl,-Bsymbolic,-z,noseparate-code,-z,norelro", "-lgcc"};

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::vector<char*> pointersTo(Words& words) {
  std::vector<char*> pointers;
  for (string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

string contentsOf(const string& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

string ownFolder() {
  Dl_info library;
  dladdr((void*)ownFolder, &library);
  return std::filesystem::path(library.dli_fname).parent_path();
}

bool execute(Words command, const string& logPath) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Node closes its own on exec, and without them g++'s pipes hang.
  for (int file : {0, 1}) posix_spawn_file_actions_addopen(&actions, file, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_addopen(&actions, 2, logPath.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  pid_t child;
  int status = -1;
  if (posix_spawnp(&child, command[0].c_str(), &actions, 0, pointersTo(command).data(), environ) == 0) {
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {}
  }
  posix_spawn_file_actions_destroy(&actions);
  return status == 0;
}

// The path of a header with device.h and `text`, precompiled once for all processes.
string headerWith(const string& text, const Words& compiler) {
  string key = text;
  for (const string& word : compiler) key += word;
  string folder = ownFolder() + "/" + std::to_string(std::hash<string>()(key));
  string draft = folder + "-XXXXXX";
  if (!std::filesystem::exists(folder) && mkdtemp(draft.data())) {
    std::ofstream(draft + "/all.h") << "#include \"../device.h\"\n" << text;
    // If this fails, so does the kernel, with the same complaints.
    execute(compiler + Words{"-x", "c++-header", draft + "/all.h"}, "/dev/null");
    if (rename(draft.c_str(), folder.c_str()) != 0) std::filesystem::remove_all(draft);
  }
  return folder + "/all.h";
}

int compileForHost(Program& program, const Words& options) {
  string folder = std::filesystem::temp_directory_path() / "stand-in-XXXXXX";
  if (!mkdtemp(folder.data())) return INTERNAL_ERROR;
  auto [header, code] = hostSource(program.source);
  std::ofstream(folder + "/in.cpp") << code;
  Words command = COMPILER;
  for (const string& option : options) {
    if (option.starts_with("-D") || option.starts_with("-std=")) command.push_back(option);
    if (option.starts_with("--std=")) command.push_back(option.substr(1));
  }
  Words files = {"-include", headerWith(header, command), folder + "/in.cpp", "-o", folder + "/out.so"};
  bool compiled = execute(command + files + LINKING, folder + "/log");
  program.log = contentsOf(folder + "/log");
  string object = contentsOf(folder + "/out.so");
  bool waits = object.find("waitForBlock") != string::npos || object.find("exchangeInWarp") != string::npos;
  stand_in::ImageHeader start{.bytes = object.size(), .waits = waits};
  if (compiled) program.image = string((char*)&start, sizeof start) + object;
  std::filesystem::remove_all(folder);
  return compiled ? SUCCESS : COMPILATION;
}

int compileForGpu(Program& program, Words options, const char* libraryPath) {
  static void* library = dlopen(libraryPath, RTLD_NOW | RTLD_NODELETE);
  if (!library) {
    program.log = string(libraryPath) + " does not load";
    return INTERNAL_ERROR;
  }
  auto call = [](const char* name, auto... arguments) {
    return ((int (*)(decltype(arguments)...))dlsym(library, name))(arguments...);
  };
  std::erase_if(options, [](const string& option) { return option.starts_with("--gpu-arch"); });
  // Its own cache lives in the driver.
  options.insert(options.end(), {"--gpu-architecture=sm_90", "--no-cache"});
  void* real;
  size_t logBytes;
  call("nvrtcCreateProgram", &real, program.source.c_str(), "kernel.cu", 0, nullptr, nullptr);
  int status = call("nvrtcCompileProgram", real, int(options.size()), pointersTo(options).data());
  call("nvrtcGetProgramLogSize", real, &logBytes);
  program.log.resize(logBytes - 1);
  call("nvrtcGetProgramLog", real, program.log.data());
  call("nvrtcDestroyProgram", &real);
  return status;
}

}  // namespace

extern "C" {

int nvrtcGetNumSupportedArchs(int* count) { return *count = 1, SUCCESS; }
int nvrtcGetSupportedArchs(int* architectures) { return *architectures = 75, SUCCESS; }

int nvrtcCreateProgram(Program** program, const char* source, const char*, int, void*, void*) {
  *program = new Program{source, "", ""};
  return SUCCESS;
}

int nvrtcDestroyProgram(Program** program) {
  delete *program;
  *program = nullptr;
  return SUCCESS;
}

int nvrtcCompileProgram(Program* program, int count, const char** given) {
  Words options(given, given + count);
  const char* real = getenv("FLOW_STAND_IN_REAL_NVRTC");
  int status = real && *real ? compileForGpu(*program, options, real) : SUCCESS;
  return status == SUCCESS ? compileForHost(*program, options) : status;
}

int nvrtcGetProgramLogSize(Program* program, size_t* bytes) {
  return *bytes = program->log.size() + 1, SUCCESS;
}
int nvrtcGetProgramLog(Program* program, char* log) {
  return strcpy(log, program->log.c_str()), SUCCESS;
}
int nvrtcGetCUBINSize(Program* program, size_t* bytes) {
  return *bytes = program->image.size(), SUCCESS;
}
int nvrtcGetCUBIN(Program* program, char* image) {
  return program->image.copy(image, string::npos), SUCCESS;
}

// It makes no PTX.
int nvrtcGetPTXSize(Program*, size_t*) { return INVALID_PROGRAM; }
int nvrtcGetPTX(Program*, char*) { return INVALID_PROGRAM; }
}
