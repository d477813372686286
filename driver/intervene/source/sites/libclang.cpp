#include "driver/intervene/source/sites/libclang.hpp"

#include <dlfcn.h>

#include "support/error.hpp"

namespace fpmatrix::sites {

void load_libclang(const std::string& file) {
  void* library = dlopen(file.c_str(), RTLD_LAZY);
  if (library == nullptr) throw Error("{}", dlerror());
  const auto find = [&]<class Function>(Function*& pointer, const char* name) {
    pointer = reinterpret_cast<Function*>(dlsym(library, name));
    if (pointer == nullptr) throw Error("it has no function {}", name);
  };
#define FPMATRIX_FIND(name, signature) find(name, #name);
  FPMATRIX_LIBCLANG_FUNCTIONS(FPMATRIX_FIND)
#undef FPMATRIX_FIND
}

}  // namespace fpmatrix::sites
