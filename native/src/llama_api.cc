#include "llama_api.h"

#include <cstdio>
#include <cstdlib>
#include <mutex>

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>

#include <filesystem>
#else
#include <dlfcn.h>
#endif

LlamaApi api;

namespace {

thread_local std::string first_error;

void Log(ggml_log_level level, const char* text, void*) {
  static const bool verbose = std::getenv("KEVGATE_LLAMA_LOG") != nullptr;
  if (verbose) std::fputs(text, stderr);
  if (level == GGML_LOG_LEVEL_ERROR && first_error.empty()) first_error = text;
}

void* FindIn(const std::string& path, const char* name) {
#ifdef _WIN32
  HMODULE library = GetModuleHandleW(std::filesystem::path(std::u8string(path.begin(), path.end())).c_str());
  return library ? reinterpret_cast<void*>(GetProcAddress(library, name)) : nullptr;
#else
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  return library ? dlsym(library, name) : nullptr;
#endif
}

void* Find(const std::vector<std::string>& paths, const char* name) {
  for (const auto& path : paths) {
    if (void* symbol = FindIn(path, name)) return symbol;
  }
  throw std::runtime_error(std::string("the loaded llama.cpp has no function ") + name);
}

// Node unloads an addon with the last worker thread that uses it, and llama.cpp would then log into freed code.
void StayLoaded() {
#ifdef _WIN32
  HMODULE self;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<LPCWSTR>(&api), &self);
#else
  Dl_info self;
  if (dladdr(&api, &self)) dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
#endif
}

}  // namespace

void BindLlama(const std::vector<std::string>& library_paths) {
  // Worker threads share `api`, and one may be using it while another binds.
  static std::mutex mutex;
  const std::lock_guard<std::mutex> lock(mutex);
  if (!api.llama_decode) {
    LlamaApi found;
#define X(name) found.name = reinterpret_cast<decltype(found.name)>(Find(library_paths, #name));
    KEVGATE_LLAMA_FUNCTIONS(X)
#undef X
    api = found;
    StayLoaded();
  }
  api.llama_log_set(Log, nullptr);
}

void ShareAttention() {
#ifdef _WIN32
  _putenv_s("LLAMA_KV_ROWS_DISABLE", "1");
#else
  setenv("LLAMA_KV_ROWS_DISABLE", "1", /*overwrite=*/0);
#endif
}

void ClearLlamaErrors() { first_error.clear(); }

std::runtime_error LlamaError(const std::string& what) {
  const std::string reason = first_error.substr(0, first_error.find('\n'));
  return std::runtime_error(reason.empty() ? what : what + " (" + reason + ")");
}
