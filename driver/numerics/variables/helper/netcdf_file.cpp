// Lists the groups, dimensions, variables and attributes of a netCDF file, and reads their values.

#include <netcdf.h>

#include <array>
#include <set>

#include "driver/numerics/variables/helper/files.hpp"
#include "support/error.hpp"

namespace fpmatrix::variables {
namespace {

using NetcdfName = std::array<char, NC_MAX_NAME + 1>;

void require_success(int status) {
  if (status != NC_NOERR) throw Error("{}", nc_strerror(status));
}

/// Returns the identifiers that a function such as nc_inq_varids lists for a group.
template <class List>
std::vector<int> identifiers(const List& list, int group) {
  int count = 0;
  require_success(list(group, &count, nullptr));
  std::vector<int> ids(count);
  require_success(list(group, &count, ids.data()));
  return ids;
}

struct AtomicType {
  const char* name;
  ValueKind kind;
  std::size_t bytes;
};

/// The types from NC_BYTE to NC_STRING, under the names that HDF5's have.
const AtomicType& atomic_type(nc_type type) {
  using enum ValueKind;
  static constexpr std::array<AtomicType, NC_STRING> types = {{{"i8", i64, 1},
                                                               {"string", text, 1},
                                                               {"i16", i64, 2},
                                                               {"i32", i64, 4},
                                                               {"f32", f32, 4},
                                                               {"f64", f64, 8},
                                                               {"u8", u64, 1},
                                                               {"u16", u64, 2},
                                                               {"u32", u64, 4},
                                                               {"i64", i64, 8},
                                                               {"u64", u64, 8},
                                                               {"string", text, 8}}};
  return types.at(type - NC_BYTE);
}

/// Reads the values of a variable, or of one of its attributes.
struct NetcdfValues {
  int group;
  int variable;
  std::optional<std::string> attribute;
  nc_type type;
  std::size_t string_length = 1;  ///< For characters, the last dimension, which makes one string.

  void operator()(Slab slab, ValueKind kind, Block& block) const {
    const std::size_t size = slab.size();
    slab.start.push_back(0);
    slab.count.push_back(string_length);
    const auto get = [&]<class T>(int (*of_attribute)(int, int, const char*, T*), auto of_variable,
                                  void* values) {
      require_success(
          attribute ? of_attribute(group, variable, attribute->c_str(), static_cast<T*>(values))
                    : of_variable(group, variable, slab.start.data(), slab.count.data(),
                                  static_cast<T*>(values)));
    };
    void* numbers = block.reserve_numbers(size);
    if (kind == ValueKind::f32) return get(nc_get_att_float, nc_get_vara_float, numbers);
    if (kind == ValueKind::f64) return get(nc_get_att_double, nc_get_vara_double, numbers);
    if (kind == ValueKind::i64) return get(nc_get_att_longlong, nc_get_vara_longlong, numbers);
    if (kind == ValueKind::u64) return get(nc_get_att_ulonglong, nc_get_vara_ulonglong, numbers);
    block.texts.clear();
    if (type == NC_STRING) {
      std::vector<char*> strings(size);
      get(nc_get_att_string, nc_get_vara_string, strings.data());
      for (const char* text : strings) block.texts.emplace_back(text != nullptr ? text : "");
      nc_free_string(size, strings.data());
      return;
    }
    std::string characters(size * string_length, '\0');
    get(nc_get_att_text, nc_get_vara_text, characters.data());
    for (std::size_t k = 0; k < size; ++k) {
      std::string& text = block.texts.emplace_back(characters, k * string_length, string_length);
      text.erase(text.find_last_not_of('\0') + 1);
    }
  }
};

/// Adds up the least size that a classic file with these contents can have. The library reads what
/// is missing from a shorter file as zeros, and reports nothing.
class ClassicSize {
 public:
  explicit ClassicSize(int format)
      : count_(format == NC_FORMAT_CDF5 ? 8 : 4),
        offset_(format == NC_FORMAT_CLASSIC ? 4 : 8),
        bytes_(4 + count_ + 3 * (4 + count_)) {}

  void add_dimension(std::string_view name) { bytes_ += 2 * count_ + padded(name.size()); }
  void add_attribute(std::string_view name, std::size_t bytes) {
    bytes_ += 2 * count_ + padded(name.size()) + 4 + padded(bytes);
  }
  /// `records` is unset for a variable without the unlimited dimension, and `bytes` are of one
  /// record.
  void add_variable(std::string_view name, std::size_t rank, std::size_t bytes,
                    std::optional<std::size_t> records) {
    bytes_ += (4 + rank) * count_ + padded(name.size()) + 8 + offset_ + bytes * records.value_or(1);
    if (!records) return;
    ++record_variables_;
    record_padding_ += (padded(bytes) - bytes) * (*records - std::min<std::size_t>(*records, 1));
  }
  /// Records are padded only if several variables have them.
  [[nodiscard]] std::size_t bytes() const {
    return bytes_ + (record_variables_ > 1 ? record_padding_ : 0);
  }

 private:
  static std::size_t padded(std::size_t bytes) { return (bytes + 3) / 4 * 4; }

  std::size_t count_;
  std::size_t offset_;
  std::size_t bytes_;
  std::size_t record_variables_ = 0;
  std::size_t record_padding_ = 0;
};

class NetcdfWalk {
 public:
  NetcdfWalk(int file, int format) : classic_size(format) { add_group(file, ""); }

  Variables variables;
  ClassicSize classic_size;
  std::set<std::string> dimensions;  ///< Their paths.

 private:
  void add_group(int group, const std::string& path) {
    const std::string prefix = path.empty() ? "" : path + "/";
    if (!path.empty()) add_variable(variables, path, {"group"});
    add_attributes(group, NC_GLOBAL, path);
    NetcdfName name{};
    const auto own_dimensions = [](int id, int* count, int* ids) {
      return nc_inq_dimids(id, count, ids, 0);
    };
    for (const int dimension : identifiers(own_dimensions, group)) {
      std::size_t length = 0;
      require_success(nc_inq_dim(group, dimension, name.data(), &length));
      dimensions.insert(prefix + name.data());
      classic_size.add_dimension(name.data());
      add_variable(variables, fmt::format("{}({})", prefix, name.data()),
                   {fmt::format("dimension of {}", length)});
    }
    for (const int variable : identifiers(nc_inq_varids, group)) add_array(group, variable, prefix);
    for (const int child : identifiers(nc_inq_grps, group)) {
      require_success(nc_inq_grpname(child, name.data()));
      add_group(child, prefix + name.data());
    }
  }

  void add_array(int group, int id, const std::string& prefix) {
    NetcdfName name{};
    nc_type type = NC_NAT;
    int rank = 0;
    std::array<int, NC_MAX_VAR_DIMS> dimension_ids{};
    require_success(
        nc_inq_var(group, id, name.data(), &type, &rank, dimension_ids.data(), nullptr));
    add_attributes(group, id, prefix + name.data());
    if (type > NC_STRING) return;
    Shape shape(rank);
    Strings axes;
    for (NetcdfName axis{}; std::ssize(axes) < rank; axes.emplace_back(axis.data()))
      require_success(
          nc_inq_dim(group, dimension_ids[axes.size()], axis.data(), &shape[axes.size()]));
    int unlimited = -1;
    nc_inq_unlimdim(group, &unlimited);
    const bool has_records = rank > 0 && dimension_ids[0] == unlimited;
    classic_size.add_variable(
        name.data(), rank,
        Slab{{}, {shape.begin() + (has_records ? 1 : 0), shape.end()}}.size() *
            atomic_type(type).bytes,
        has_records ? std::optional(shape[0]) : std::nullopt);
    Variable variable = described({group, id, std::nullopt, type}, shape);
    if (rank > 0) variable.type += '(' + join(axes, ", ") + ')';
    add_storage(group, id, type, rank, variable);
    add_variable(variables, prefix + name.data(), std::move(variable));
  }

  /// Sets the variable's fill value and chunks.
  static void add_storage(int group, int id, nc_type type, int rank, Variable& variable) {
    if (type == NC_FLOAT || type == NC_DOUBLE) {
      variable.fill_value = type == NC_FLOAT ? NC_FILL_FLOAT : NC_FILL_DOUBLE;
      std::size_t length = 0;
      if (nc_inq_attlen(group, id, "_FillValue", &length) == NC_NOERR && length == 1)
        nc_get_att_double(group, id, "_FillValue", &variable.fill_value);
    }
    int layout = NC_CONTIGUOUS;
    Shape chunk(rank);
    if (nc_inq_var_chunking(group, id, &layout, chunk.data()) != NC_NOERR || layout != NC_CHUNKED)
      return;
    variable.chunk = chunk;
    const std::size_t cache =
        std::max<std::size_t>(Slab{{}, chunk}.size() * atomic_type(type).bytes, 8 << 20);
    variable.open = [=, open = variable.open]() -> Reader {
      require_success(nc_set_var_chunk_cache(group, id, cache, 10007, 1));
      // The library would otherwise keep each variable's cache until the file is closed.
      const std::shared_ptr<void> release(
          nullptr, [=](void*) { nc_set_var_chunk_cache(group, id, 1, 1, 1); });
      return [release, read = open()](const Slab& slab, ValueKind kind, Block& block) {
        read(slab, kind, block);
      };
    };
  }

  void add_attributes(int group, int id, const std::string& owner) {
    int count = 0;
    require_success(nc_inq_varnatts(group, id, &count));
    for (int k = 0; k < count; ++k) {
      NetcdfName name{};
      nc_type type = NC_NAT;
      std::size_t length = 0;
      require_success(nc_inq_attname(group, id, k, name.data()));
      require_success(nc_inq_att(group, id, name.data(), &type, &length));
      if (type > NC_STRING) continue;
      classic_size.add_attribute(name.data(), length * atomic_type(type).bytes);
      Variable attribute =
          described({group, id, name.data(), type}, length == 1 ? Shape() : Shape{length});
      attribute.whole_from = 0;
      add_variable(variables, owner + "@" + name.data(), std::move(attribute));
    }
  }

  static Variable described(NetcdfValues values, Shape shape) {
    if (values.type == NC_CHAR && !shape.empty()) {
      values.string_length = shape.back();
      shape.pop_back();
    }
    const AtomicType& type = atomic_type(values.type);
    return {.type = type.name,
            .kind = type.kind,
            .format = type.kind == ValueKind::f32 ? host_ref::f32 : host_ref::f64,
            .shape = std::move(shape),
            .open = [values] { return Reader(values); }};
  }
};

/// Returns whether an object of the HDF5 file only serves to store netCDF's dimensions and history.
bool is_bookkeeping(const std::string& name, const std::set<std::string>& dimensions) {
  const std::size_t mark = name.rfind('@');
  if (mark == std::string::npos) return dimensions.contains(name);
  const std::string attribute = name.substr(mark + 1);
  if (attribute == "CLASS" || attribute == "NAME" || attribute.starts_with("REFERENCE_LIST."))
    return dimensions.contains(name.substr(0, mark));
  return contains(
      split("DIMENSION_LIST _NCProperties _Netcdf4Coordinates _Netcdf4Dimid _nc3_strict", ' '),
      attribute);
}

}  // namespace

Variables read_netcdf(const fs::path& file, bool is_classic) {
  int id = 0;
  int format = 0;
  std::size_t buffer_size = 1 << 18;
  require_success(nc__open(file.c_str(), NC_NOWRITE, &buffer_size, &id));
  require_success(nc_inq_format(id, &format));
  NetcdfWalk walk(id, format);
  if (is_classic) {
    if (const std::size_t size = fs::file_size(file), least = walk.classic_size.bytes();
        size < least)
      throw Error("it is cut off: it has {} bytes of at least {}", size, least);
    return walk.variables;
  }
  // The netCDF library passes over what it does not understand. That, and values of user-defined
  // types, are read as HDF5.
  for (auto& [name, variable] : read_hdf5(file)) {
    // A variable gets this prefix if it shares its name with a dimension.
    const std::string plain = replace_all(name, "_nc4_non_coord_", "");
    const bool is_renamed = plain != name && name.find('@') == std::string::npos;
    if (is_renamed || !is_bookkeeping(plain, walk.dimensions))
      walk.variables.try_emplace(plain, std::move(variable));
  }
  return walk.variables;
}

std::string netcdf_version() {
  return std::string(split(nc_inq_libvers(), ' ').front());
}

}  // namespace fpmatrix::variables
