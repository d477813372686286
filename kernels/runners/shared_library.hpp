// Loads a library with dlopen, so that a runner builds without the library's headers.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace fpmatrix::runner {

using Handle = void*;

class SharedLibrary {
 public:
  /// Loads the library. On failure, throws with the message `if_missing`, or dlerror's if that is
  /// null.
  explicit SharedLibrary(const std::string& name, const char* if_missing = nullptr)
      : name_(name), handle_(dlopen(name.c_str(), RTLD_NOW)) {
    if (handle_ == nullptr)
      throw std::runtime_error(if_missing != nullptr ? if_missing : dlerror());
  }

  [[nodiscard]] bool has(const std::string& symbol) const {
    return dlsym(handle_, symbol.c_str()) != nullptr;
  }

  /// Calls a function by name. The arguments' types must match its declaration exactly.
  template <class Result, class... Arguments>
  Result call(const std::string& symbol, Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(address(symbol))(arguments...);
  }

  /// Calls a function that returns 0 on success, and throws if it fails.
  template <class... Arguments>
  void check(const std::string& symbol, Arguments... arguments) const {
    const int status = call<int>(symbol, arguments...);
    if (status != 0) throw std::runtime_error(symbol + " gave status " + std::to_string(status));
  }

  /// Returns the file in which the loader found the symbol.
  [[nodiscard]] std::string file_of(const std::string& symbol) const {
    Dl_info info{};
    dladdr(address(symbol), &info);
    return info.dli_fname;
  }

 private:
  [[nodiscard]] void* address(const std::string& symbol) const {
    void* found = dlsym(handle_, symbol.c_str());
    if (found == nullptr) throw std::runtime_error(name_ + " has no " + symbol);
    return found;
  }

  std::string name_;
  void* handle_;
};

}  // namespace fpmatrix::runner
