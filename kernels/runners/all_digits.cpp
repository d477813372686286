// This library is preloaded into a user's program to print real numbers with all their digits,
// whatever the formats say. FPMATRIX_DIGITS is "streams", or "strings" if snprintf and its users,
// such as iostreams, are to do so too. sprintf never does, as the size of its buffer is not known.
#include <dlfcn.h>
#include <printf.h>

#include <cctype>
#include <cfloat>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

/// glibc formats a number as usual if a handler returns this.
constexpr int not_handled = -2;

bool widens_strings = false;
[[gnu::tls_model("initial-exec")]] thread_local bool is_off = false;
/// iostreams pad a number after it is formatted, and no room is left for that padding.
[[gnu::tls_model("initial-exec")]] thread_local bool is_for_iostream = false;

template <class Call>
int as_written(const Call& call) {
  const bool was_off = is_off;
  is_off = true;
  const int length = call();
  is_off = was_off;
  return length;
}

int print_number(FILE* stream, const printf_info* format, const void* const* arguments) {
  if (is_off || format->wide != 0) return not_handled;
  // A space replaces the padding, so that neighbouring columns stay apart.
  const char* gap = format->width > 0 || format->space != 0 || is_for_iostream ? " " : "";
  const char* end = format->left != 0 ? gap : "";
  return as_written([&] {
    if (format->is_long_double != 0) {
      return fprintf(stream, format->showsign != 0 ? "%s%+#.*Lg%s" : "%s%#.*Lg%s", gap, DECIMAL_DIG,
                     *static_cast<const long double*>(arguments[0]), end);
    }
    return fprintf(stream, format->showsign != 0 ? "%s%+#.17g%s" : "%s%#.17g%s", gap,
                   *static_cast<const double*>(arguments[0]), end);
  });
}

int describe_argument(const printf_info* format, size_t room, int* types, int* /*sizes*/) {
  if (room > 0) types[0] = PA_DOUBLE | (format->is_long_double != 0 ? PA_FLAG_LONG_DOUBLE : 0);
  return 1;
}

[[gnu::constructor]] void take_over_conversions() {
  const char* mode = getenv("FPMATRIX_DIGITS");
  widens_strings = mode != nullptr && strcmp(mode, "strings") == 0;
  for (const char* letter = "eEfFgG"; *letter != 0; ++letter)
    register_printf_specifier(*letter, print_number, describe_argument);
}

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

/// Formats with all digits if they fit, and otherwise as the format says.
int format_bounded(char* text, size_t size, const char* format, va_list arguments) {
  using Formatter = int(char*, size_t, const char*, va_list);
  static Formatter* real = nullptr;
  if (real == nullptr) real = original<Formatter>("vsnprintf");
  // libgfortran gets the digits for its own formatting with these flags.
  if (widens_strings && strncmp(format, "%+-#", 4) != 0) {
    va_list copy;
    va_copy(copy, arguments);
    is_for_iostream = format[0] == '%' && strstr(format, ".*") == format + strspn(format, "%+#");
    const int length = real(text, size, format, copy);
    is_for_iostream = false;
    va_end(copy);
    if (size == 0 || static_cast<size_t>(length) < size) return length;
  }
  return as_written([&] { return real(text, size, format, arguments); });
}

int format_unbounded(char* text, const char* format, va_list arguments) {
  using Formatter = int(char*, const char*, va_list);
  static Formatter* real = nullptr;
  if (real == nullptr) real = original<Formatter>("vsprintf");
  return as_written([&] { return real(text, format, arguments); });
}

/// The start of the block that gfortran 8 and later pass to libgfortran for each statement of I/O.
struct FortranTransfer {
  static constexpr int has_format = 1 << 12;
  static constexpr int has_internal_unit = 1 << 14;

  int flags;
  int unit;
  const char* file;
  int line;
  size_t message_length;
  char* message;
  int* status;
  long record;
  long* size;
  long* length;
  void* internal_unit_descriptor;
  const char* format;
  size_t format_length;
};

/// Returns the length of the edit descriptor for a real that the text starts with, or 0.
size_t real_descriptor_length(const char* text) {
  size_t at = strchr("FEDG", toupper(text[0])) != nullptr ? 1 : 0;
  if (at == 0) return 0;
  if (toupper(text[0]) == 'E' && (toupper(text[1]) == 'S' || toupper(text[1]) == 'N')) ++at;
  at += strspn(text + at, "0123456789 ");
  if (text[at] != '.') return 0;
  at += 1 + strspn(text + at + 1, "0123456789 ");
  if (toupper(text[at]) == 'E' && isdigit(text[at + 1]) != 0)
    at += 1 + strspn(text + at + 1, "0123456789");
  return at;
}

/// Copies a Fortran format to `wide`, with 17 digits for each real. Returns the new length.
size_t widen_format(const char* format, char* wide) {
  char* end = wide;
  char quote = 0;
  while (*format != 0) {
    const size_t length = quote == 0 ? real_descriptor_length(format) : 0;
    if (length > 0) {
      // G also takes values that are not real.
      end = stpcpy(end, toupper(*format) == 'G' ? "G27.17E3" : "ES26.16E3");
      format += length;
      continue;
    }
    if (*format == quote) {
      quote = 0;
    } else if (quote == 0 && (*format == '"' || *format == '\'')) {
      quote = *format;
    }
    *end++ = *format++;
  }
  return end - wide;
}

}  // namespace

// The names come from asm labels, because the C library's headers declare some of them.
#define FPMATRIX_REPLACE(name, variadic_name, last, call, ...)     \
  int with_list_##name(__VA_ARGS__, va_list arguments) asm(#name); \
  int with_list_##name(__VA_ARGS__, va_list arguments) {           \
    return call;                                                   \
  }                                                                \
  int with_dots_##name(__VA_ARGS__, ...) asm(#variadic_name);      \
  int with_dots_##name(__VA_ARGS__, ...) {                         \
    va_list arguments;                                             \
    va_start(arguments, last);                                     \
    const int length = call;                                       \
    va_end(arguments);                                             \
    return length;                                                 \
  }
FPMATRIX_REPLACE(vsnprintf, snprintf, format, format_bounded(text, size, format, arguments),
                 char* text, size_t size, const char* format)
FPMATRIX_REPLACE(__vsnprintf_chk, __snprintf_chk, format,
                 format_bounded(text, size, format, arguments), char* text, size_t size, int,
                 size_t, const char* format)
FPMATRIX_REPLACE(vsprintf, sprintf, format, format_unbounded(text, format, arguments), char* text,
                 const char* format)
FPMATRIX_REPLACE(__vsprintf_chk, __sprintf_chk, format, format_unbounded(text, format, arguments),
                 char* text, int, size_t, const char* format)

void begin_fortran_write(void* statement) asm("_gfortran_st_write");
void begin_fortran_write(void* statement) {
  constexpr size_t longest_format = 2000;
  constexpr int most_nested = 4;
  // A function that is called from a WRITE may write too, and libgfortran keeps the pointer.
  static thread_local char formats[most_nested][3 * longest_format + 1];
  static thread_local unsigned count = 0;
  auto* transfer = static_cast<FortranTransfer*>(statement);
  const int kind = FortranTransfer::has_format | FortranTransfer::has_internal_unit;
  if ((transfer->flags & kind) == FortranTransfer::has_format &&
      transfer->format_length < longest_format) {
    char terminated[longest_format] = {};
    memcpy(terminated, transfer->format, transfer->format_length);
    char* wide = formats[count++ % most_nested];
    transfer->format_length = widen_format(terminated, wide);
    transfer->format = wide;
  }
  original<void(void*)>("_gfortran_st_write")(statement);
}
