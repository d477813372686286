#include "driver/numerics/arrays/array.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "driver/numerics/arrays/readers.hpp"
#include "support/error.hpp"

namespace fpmatrix::arrays {
namespace {

constexpr std::string_view table_controls = "\t\n\v\f\r\x1a";
/// A log may also hold what a terminal understands: the bell, backspace and escape.
constexpr std::string_view log_controls = "\t\n\v\f\r\x1a\a\b\x1b";

bool is_binary(const fs::path& path, std::string_view bytes, std::string_view text_controls) {
  const std::string_view head = bytes.substr(0, 4096);
  return contains(Strings{".bin", ".raw"}, path.extension().string()) ||
         std::any_of(head.begin(), head.end(), [&](char byte) {
           return static_cast<unsigned char>(byte) < ' ' && !contains(text_controls, byte);
         });
}

void read_any(const fs::path& path, std::string_view bytes, const ReadOptions& options,
              Array& array) {
  if (bytes.empty()) throw Error("it is empty");
  if (bytes.starts_with("\x93NUMPY")) return read_npy(bytes, array);
  if (const auto container = container_of(bytes))
    throw Error("it is {}: {}", container->what, container->advice);
  if (path.extension() == ".npy") return read_npy(bytes, array);
  if (!is_binary(path, bytes, table_controls)) return read_text(bytes, options.flat_text, array);
  if (!options.raw_type) {
    throw Error("it is neither text nor .npy: for raw binary, state the type, as in --type f32");
  }
  read_raw(bytes, *options.raw_type, array);
}

}  // namespace

void mark_lossless_if_exact(linear::MatrixView& view) {
  for (std::size_t row = 0; row < view.rows; ++row) {
    for (std::size_t k = 0; k < view.columns * view.parts(); ++k) {
      const double value = view.at(row, k / view.parts(), static_cast<int>(k % view.parts()));
      if (view.digits.radius(value, view.scalar) > 0) return;
    }
  }
  view.digits = {};
}

std::size_t LongNumbers::add(std::string_view spelling) {
  const std::size_t start = spellings.size();
  spellings.append(spelling).push_back('\0');
  return start;
}

std::string_view Array::long_spelling(std::size_t offset) const {
  return long_numbers ? &long_numbers->spellings[long_numbers->starts[offset]] : "";
}

std::string Array::describe_shape() const {
  return is_vector() ? counted(view.size(), "element") : fmt::format("{}", fmt::join(shape, "×"));
}

void Array::reshape(std::size_t rows, std::size_t columns, linear::Order order) {
  if (rows == 0 || view.size() % rows != 0 || view.size() / rows != columns) {
    throw Error("{} has {}, which do not make a {}×{} matrix: is it cut off, or of another type?",
                name, counted(view.size(), "element"), rows, columns);
  }
  const std::ptrdiff_t step = view.columns == 1 ? view.row_stride : view.column_stride;
  const bool by_rows = order == linear::Order::row_major;
  view.rows = rows;
  view.columns = columns;
  view.row_stride = step * static_cast<std::ptrdiff_t>(by_rows ? columns : 1);
  view.column_stride = step * static_cast<std::ptrdiff_t>(by_rows ? 1 : rows);
  shape = {rows, columns};
  std::erase(shape, 1);
}

void Array::read_as_floats() {
  if (!fits_f32 || view.scalar == linear::Scalar::f32) return;
  const auto* doubles = static_cast<const double*>(view.data);
  const auto floats =
      std::make_shared<const std::vector<float>>(doubles, doubles + view.size() * view.parts());
  storage = floats;
  view.data = floats->data();
  view.scalar = linear::Scalar::f32;
  mark_lossless_if_exact(view);
}

ElementType element_type_named(const std::string& name) {
  using namespace host_ref;
  const std::vector<std::pair<Strings, ElementType>> types = {
      {{"f16", "float16", "half"}, {f16}},
      {{"bf16", "bfloat16"}, {bf16}},
      {{"f32", "float32", "float", "single"}, {f32}},
      {{"f64", "float64", "double"}, {f64}},
      {{"c64", "complex64"}, {f32, true}},
      {{"c128", "complex128"}, {f64, true}},
      {{"i32", "int32"}, {f32, false, 'i'}},
      {{"i64", "int64"}, {f64, false, 'i'}},
      {{"u32", "uint32"}, {f32, false, 'u'}},
      {{"u64", "uint64"}, {f64, false, 'u'}}};
  Strings known;
  for (const auto& [names, type] : types) {
    if (contains(names, lower_case(name))) return type;
    known.push_back(names.front());
  }
  throw Error("{}", unknown_name("type", name, known));
}

FileKind kind_of(const FileBytes& file) {
  if (file.bytes.starts_with("\x93NUMPY")) return FileKind::npy;
  if (const auto container = container_of(file.bytes)) return container->kind;
  if (fs::path(file.name).extension() == ".npy") return FileKind::npy;
  return is_binary(file.name, file.bytes, log_controls) ? FileKind::raw : FileKind::text;
}

Array read_array(const FileBytes& file, const ReadOptions& options) {
  Array array{.name = file.name, .storage = file.owner};
  try {
    read_any(file.name, file.bytes, options, array);
  } catch (const Error& error) {
    throw Error("{}: {}", array.name, error.what());
  }
  return array;
}

}  // namespace fpmatrix::arrays
