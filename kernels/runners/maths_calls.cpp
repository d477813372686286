// Replaces the functions of libm and libmvec with ones that record or compare. See maths_calls.hpp.
// Each is exported by an assembler label, so that it need not match the system's declaration.
#include "kernels/runners/maths_calls.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstdio>

#include "kernels/runners/loader.hpp"

namespace fpmatrix::maths_calls {
namespace {

Table* table;

[[gnu::constructor]] void open_table() {
  const int file = open(std::getenv(table_variable), O_RDWR | O_CLOEXEC);
  void* memory = mmap(nullptr, sizeof(Table), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory != MAP_FAILED) table = static_cast<Table*>(memory);
  close(file);
}

std::uint64_t mixed(std::uint64_t state, std::uint64_t word) {
  state = (state ^ word) * 0x9e3779b97f4a7c15;
  state = (state ^ (state >> 32)) * 0xd6e8feb86659fd93;
  return state ^ (state >> 29);
}

/// Returns the call's entry, or null. While recording, it adds the entry.
const Table::Entry* entry_of(const Call& call) {
  std::uint64_t key = mixed(1, call.index());
  for (const double argument : call.arguments)
    key = mixed(key, std::bit_cast<std::uint64_t>(argument));
  for (std::size_t slot = key;; ++slot) {
    Table::Entry& entry = table->entries[slot % table->entries.size()];
    std::uint64_t found = entry.key;
    if (found == 0 && (!table->is_recording || table->calls >= Table::most_calls)) return nullptr;
    if (found == 0 && entry.key.compare_exchange_strong(found, key)) {
      entry.result = call.result;
      ++table->calls;
      Samples& samples = table->samples[call.index()];
      if (const std::size_t next = samples.count++; next < samples.calls.size())
        samples.calls[next] = call;
      return &entry;
    }
    if (found == key) return &entry;
  }
}

/// Notes where a call differed, and returns whether it is to keep its own result.
bool keeps_own(const Call& call, double recorded, const char* symbol, void* caller) {
  Dl_info unused;
  link_map* binary = nullptr;
  if (dladdr1(caller, &unused, reinterpret_cast<void**>(&binary), RTLD_DL_LINKMAP) == 0)
    return true;
  const std::uint64_t address = reinterpret_cast<std::uintptr_t>(caller) - binary->l_addr;
  const std::uint64_t id = mixed(address, call.index()) | 1;
  for (Site& site : table->sites) {
    std::uint64_t found = site.id;
    if (found == 0 && site.id.compare_exchange_strong(found, id)) {
      const int error = errno;
      loader::PathText path;
      std::snprintf(site.binary.data(), site.binary.size(), "%s", loader::path_of(*binary, path));
      std::snprintf(site.symbol.data(), site.symbol.size(), "%s", symbol);
      errno = error;
      site.return_address = address;
      site.first = call;
      site.recorded = recorded;
      return site.keeps_own = table->new_sites_keep_own;
    }
    if (found == id) return site.keeps_own;
  }
  return true;
}

/// Takes the library's results for all lanes of a call, and may replace them. `y` may be null.
template <class Real>
[[gnu::noinline]] void observe(Function function, const char* symbol, void* caller, int lanes,
                               const Real* x, const Real* y, Real* results) {
  for (int lane = 0; lane < lanes && table != nullptr; ++lane) {
    const Call call{
        function, sizeof(Real) == 4, {x[lane], y != nullptr ? y[lane] : 0}, results[lane]};
    const Table::Entry* entry = entry_of(call);
    if (table->is_recording || entry == nullptr ||
        std::bit_cast<std::uint64_t>(entry->result) == std::bit_cast<std::uint64_t>(call.result) ||
        (__builtin_isnan(entry->result) && __builtin_isnan(call.result)))
      continue;
    if (!keeps_own(call, entry->result, symbol, caller))
      results[lane] = static_cast<Real>(entry->result);
  }
}

/// Returns the function that this library hides. A plugin's libmvec is not in the global scope.
[[gnu::noinline]] void* hidden(const char* symbol, void*& known) {
  if (known == nullptr) known = dlsym(RTLD_NEXT, symbol);
  if (known == nullptr) known = dlsym(dlopen("libmvec.so.1", RTLD_LAZY), symbol);
  return known;
}

template <class Real>
void observe_sincos(const char* symbol, void* caller, Real x, Real* sine, Real* cosine) {
  static void* known;
  reinterpret_cast<void (*)(Real, Real*, Real*)>(hidden(symbol, known))(x, sine, cosine);
  observe<Real>(Function::sin, symbol, caller, 1, &x, nullptr, sine);
  observe<Real>(Function::cos, symbol, caller, 1, &x, nullptr, cosine);
}

template <class Real, int bytes>
using Vector [[gnu::vector_size(bytes)]] = Real;

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
// A function of one argument ignores the register of the second.
#define REPLACE(attributes, symbol, name, is_binary, Real, ...)                                \
  attributes __VA_ARGS__ replaced##symbol(__VA_ARGS__ x, __VA_ARGS__ y) __asm__(#symbol);      \
  attributes __VA_ARGS__ replaced##symbol(__VA_ARGS__ x, __VA_ARGS__ y) {                      \
    static void* known;                                                                        \
    auto result = reinterpret_cast<decltype(&replaced##symbol)>(hidden(#symbol, known))(x, y); \
    observe<Real>(Function::name, #symbol, __builtin_return_address(0),                        \
                  std::array{sizeof x}[0] / sizeof(Real), reinterpret_cast<Real*>(&x),         \
                  is_binary ? reinterpret_cast<Real*>(&y) : nullptr,                           \
                  reinterpret_cast<Real*>(&result));                                           \
    return result;                                                                             \
  }

#ifdef __x86_64__
#define REPLACE_VECTORS(name, is_binary, v, isa, letter, bytes, doubles, floats)                \
  REPLACE([[gnu::target(isa)]], _ZGV##letter##N##doubles##v##_##name, name, is_binary, double,  \
          Vector<double, bytes>)                                                                \
  REPLACE([[gnu::target(isa)]], _ZGV##letter##N##floats##v##_##name##f, name, is_binary, float, \
          Vector<float, bytes>)
#else
#define REPLACE_VECTORS(...)
#endif

#define REPLACE_ALL(name, is_binary, v)                    \
  REPLACE(, name, name, is_binary, double, double)         \
  REPLACE(, name##f, name, is_binary, float, float)        \
  REPLACE_VECTORS(name, is_binary, v, "sse2", b, 16, 2, 4) \
  REPLACE_VECTORS(name, is_binary, v, "avx", c, 32, 4, 8)  \
  REPLACE_VECTORS(name, is_binary, v, "avx2", d, 32, 4, 8) \
  REPLACE_VECTORS(name, is_binary, v, "avx512f", e, 64, 8, 16)
#define REPLACE_UNARY(name) REPLACE_ALL(name, false, v)
#define REPLACE_BINARY(name) REPLACE_ALL(name, true, vv)

#define REPLACE_SINCOS(symbol, Real)                                        \
  void replaced##symbol(Real x, Real* sine, Real* cosine) __asm__(#symbol); \
  void replaced##symbol(Real x, Real* sine, Real* cosine) {                 \
    observe_sincos(#symbol, __builtin_return_address(0), x, sine, cosine);  \
  }
// NOLINTEND(bugprone-macro-parentheses)

FPMATRIX_MATHS_FUNCTIONS(REPLACE_UNARY, REPLACE_BINARY)
REPLACE_SINCOS(sincos, double)
REPLACE_SINCOS(sincosf, float)

}  // namespace fpmatrix::maths_calls
