// Lists the groups, datasets, attributes and links of an HDF5 file, and reads their values.

#include <array>
#include <cstring>

#include "driver/numerics/variables/helper/files.hpp"
#include "driver/numerics/variables/helper/hdf5_handle.hpp"
#include "support/error.hpp"

namespace fpmatrix::variables {
namespace {

using Extent = std::vector<hsize_t>;

/// Where values are stored: in a dataset, or in one of an object's attributes.
struct Storage {
  Handle file;
  std::string path;
  std::optional<std::string> attribute;
  std::size_t rank = 0;
  std::size_t chunk_bytes = 0;

  [[nodiscard]] Handle open() const {
    if (attribute)
      return Handle(
          H5Aopen_by_name(file, path.c_str(), attribute->c_str(), H5P_DEFAULT, H5P_DEFAULT));
    const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
    // A compressed chunk that does not fit in the cache is decompressed for every slab in it.
    checked(H5Pset_chunk_cache(access, 10007, std::max<std::size_t>(chunk_bytes, 8 << 20), 1));
    return Handle(H5Dopen2(file, path.c_str(), access));
  }

  void read(hid_t object, const Slab& slab, hid_t type, void* values) const {
    if (attribute) return void(checked(H5Aread(object, type, values)));
    const Extent start(slab.start.begin(), slab.start.end());
    const Extent count(slab.count.begin(), slab.count.end());
    const Handle in_file(H5Dget_space(object));
    const Handle in_memory(H5Screate_simple(static_cast<int>(rank), count.data(), nullptr));
    if (rank > 0)
      checked(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, count.data(),
                                  nullptr));
    checked(H5Dread(object, type, in_memory, in_file, H5P_DEFAULT, values));
  }
};

/// Takes the type that is wanted for one member of a compound type, however deep it lies. Returns
/// the type that reads this member alone.
using SelectMember = std::function<Handle(hid_t)>;

hid_t memory_type(ValueKind kind) {
  if (kind == ValueKind::f32) return H5T_NATIVE_FLOAT;
  if (kind == ValueKind::f64) return H5T_NATIVE_DOUBLE;
  return kind == ValueKind::i64 ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64;
}

void read_texts(const Storage& storage, hid_t object, const Slab& slab, hid_t type, hid_t selected,
                Strings& texts) {
  const std::size_t size = H5Tget_size(type);
  std::vector<char> bytes(slab.size() * size);
  storage.read(object, slab, selected, bytes.data());
  texts.clear();
  for (std::size_t at = 0; at < bytes.size(); at += size)
    texts.push_back(value_text(type, &bytes[at], object));
  const hsize_t count = slab.size();
  H5Dvlen_reclaim(type, Handle(H5Screate_simple(1, &count, nullptr)), H5P_DEFAULT, bytes.data());
}

Reader hdf5_reader(const Storage& storage, const Handle& type, const SelectMember& select) {
  return [=, object = storage.open()](const Slab& slab, ValueKind kind, Block& block) {
    if (kind == ValueKind::text)
      return read_texts(storage, object, slab, type, select(type), block.texts);
    void* numbers = block.reserve_numbers(slab.size());
    // The library may leave the memory as it is where nothing was ever written.
    std::memset(numbers, 0, slab.size() * H5Tget_size(memory_type(kind)));
    storage.read(object, slab, select(memory_type(kind)), numbers);
  };
}

void set_kind(hid_t type, Variable& variable) {
  variable.type = type_words(type);
  variable.kind = ValueKind::text;
  const H5T_class_t type_class = H5Tget_class(type);
  if ((type_class == H5T_INTEGER || type_class == H5T_ENUM) && H5Tget_size(type) <= 8) {
    variable.kind = H5Tget_sign(type) == H5T_SGN_NONE ? ValueKind::u64 : ValueKind::i64;
  } else if (type_class == H5T_FLOAT && FloatFields(type).fits_double()) {
    variable.kind = FloatFields(type).fits_float() ? ValueKind::f32 : ValueKind::f64;
    for (const host_ref::Format& format : {host_ref::f16, host_ref::bf16, host_ref::f32}) {
      if (variable.type == format.name) variable.format = format;
    }
  }
}

Shape shape_of(hid_t space) {
  if (H5Sget_simple_extent_type(space) == H5S_NULL) return {0};
  Extent extent(checked(H5Sget_simple_extent_ndims(space)));
  checked(H5Sget_simple_extent_dims(space, extent.data(), nullptr));
  return {extent.begin(), extent.end()};
}

/// The callback for the library's iterations over links and over attributes.
constexpr auto collect_name = [](hid_t, const char* name, const auto*, void* names) -> herr_t {
  static_cast<Strings*>(names)->emplace_back(name);
  return 0;
};

/// Returns the value of a dataset's _FillValue attribute, or NaN if it has none.
double fill_value_of(hid_t dataset) {
  double value = NAN;
  if (H5Aexists(dataset, "_FillValue") <= 0) return value;
  const Handle attribute(H5Aopen(dataset, "_FillValue", H5P_DEFAULT));
  const bool is_single = H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) == 1;
  return is_single && H5Aread(attribute, H5T_NATIVE_DOUBLE, &value) >= 0 ? value : NAN;
}

class Hdf5Walk {
 public:
  explicit Hdf5Walk(const Handle& file) : file_(file) { add_object(""); }

  Variables variables;

 private:
  void add_object(const std::string& name) {
    const std::string path = "/" + name;
    const Handle object(H5Oopen(file_, path.c_str(), H5P_DEFAULT));
    const H5I_type_t kind = H5Iget_type(object);
    if (kind == H5I_DATASET) add_dataset(name, object);
    if (kind == H5I_DATATYPE) add_variable(variables, name, {"named type " + type_words(object)});
    if (kind == H5I_GROUP && !add_group(name, object)) return;
    Strings attributes;
    checked(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, collect_name, &attributes));
    for (const std::string& attribute : attributes) {
      const Storage storage{file_, path, attribute};
      const Handle opened = storage.open();
      add_values(fmt::format("{}@{}", name, attribute), storage, Handle(H5Aget_type(opened)),
                 {.shape = shape_of(Handle(H5Aget_space(opened))), .whole_from = 0});
    }
  }

  /// Returns false if the group has been added under another name, as it has if links form a loop.
  bool add_group(const std::string& name, hid_t group) {
    H5G_stat_t status{};
    checked(H5Gget_objinfo(group, ".", true, &status));
    const auto [known, is_new] =
        groups_.try_emplace({status.fileno[0], status.objno[0], status.objno[1]}, name,
                            Handle(H5Gopen2(group, ".", H5P_DEFAULT)));
    if (!is_new) add_variable(variables, name, {"link to /" + known->second.first});
    if (!is_new) return false;
    if (!name.empty()) add_variable(variables, name, {"group"});
    Strings links;
    checked(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_name, &links));
    for (const std::string& link : links)
      add_link(name.empty() ? link : fmt::format("{}/{}", name, link), group, link);
    return true;
  }

  /// A soft link's target is compared under its own name. An external link is followed.
  void add_link(const std::string& name, hid_t group, const std::string& link) {
    H5L_info_t info{};
    checked(H5Lget_info(group, link.c_str(), &info, H5P_DEFAULT));
    if (info.type == H5L_TYPE_SOFT) {
      std::vector<char> target(info.u.val_size + 1);
      checked(H5Lget_val(group, link.c_str(), target.data(), target.size(), H5P_DEFAULT));
      return add_variable(variables, name, {std::string("link to ") + target.data()});
    }
    if (info.type != H5L_TYPE_HARD && H5Oexists_by_name(group, link.c_str(), H5P_DEFAULT) <= 0)
      throw Error("{} is a link to another file, and its target is missing", name);
    add_object(name);
  }

  void add_dataset(const std::string& name, hid_t dataset) {
    const Handle type(H5Dget_type(dataset));
    const Handle creation(H5Dget_create_plist(dataset));
    Variable variable{.shape = shape_of(Handle(H5Dget_space(dataset))),
                      .fill_value = fill_value_of(dataset)};
    const std::size_t rank = variable.whole_from = variable.shape.size();
    if (H5Pget_layout(creation) == H5D_CHUNKED) {
      Extent chunk(rank);
      checked(H5Pget_chunk(creation, static_cast<int>(rank), chunk.data()));
      variable.chunk.assign(chunk.begin(), chunk.end());
    }
    if (H5Pget_layout(creation) == H5D_VIRTUAL) require_sources(name, dataset, creation);
    add_values(name,
               {file_, "/" + name, std::nullopt, rank,
                Slab{{}, variable.chunk}.size() * H5Tget_size(type)},
               type, variable);
  }

  /// The library reads a virtual dataset's missing source as fill values, and reports nothing.
  static void require_sources(const std::string& name, hid_t dataset, hid_t creation) {
    std::array<char, 4096> text{};
    checked(H5Fget_name(dataset, text.data(), text.size()));
    const fs::path folder = fs::path(text.data()).parent_path();
    std::size_t count = 0;
    checked(H5Pget_virtual_count(creation, &count));
    for (std::size_t k = 0; k < count; ++k) {
      checked(H5Pget_virtual_filename(creation, k, text.data(), text.size()));
      const fs::path source = text.data();
      const bool is_pattern = has_text(text.data(), "%");
      if (!is_pattern && !fs::exists(folder / source) && !fs::exists(folder / source.filename()))
        throw Error("{} takes its values from {}, which is missing", name, source.string());
    }
  }

  /// Adds a variable for the values, or one for each member of a compound type. An array type adds
  /// its dimensions to the variable's.
  void add_values(
      const std::string& name, const Storage& storage, const Handle& type, Variable variable,
      const SelectMember& select = [](hid_t whole) { return Handle(H5Tcopy(whole)); }) {
    if (H5Tget_class(type) == H5T_COMPOUND) {
      for (int k = 0; k < checked(H5Tget_nmembers(type)); ++k) {
        const std::string member = member_name(type, k);
        add_values(fmt::format("{}.{}", name, member), storage, Handle(H5Tget_member_type(type, k)),
                   variable, [=](hid_t wanted) {
                     const Handle compound(H5Tcreate(H5T_COMPOUND, H5Tget_size(wanted)));
                     checked(H5Tinsert(compound, member.c_str(), 0, wanted));
                     return select(compound);
                   });
      }
    } else if (H5Tget_class(type) == H5T_ARRAY) {
      const Extent extent = array_dimensions(type);
      variable.shape.insert(variable.shape.end(), extent.begin(), extent.end());
      add_values(name, storage, Handle(H5Tget_super(type)), variable, [=](hid_t wanted) {
        return select(Handle(H5Tarray_create2(wanted, extent.size(), extent.data())));
      });
    } else {
      set_kind(type, variable);
      variable.open = [=] { return hdf5_reader(storage, type, select); };
      add_variable(variables, name, std::move(variable));
    }
  }

  Handle file_;
  /// The first name of each group, by its file and address. It is kept open, because a file that is
  /// opened again gets a new number.
  std::map<std::array<unsigned long, 3>, std::pair<std::string, Handle>> groups_;
};

Handle open_hdf5(const fs::path& file) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return Handle(H5Fopen(file.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
}

}  // namespace

bool is_netcdf4(const fs::path& file) {
  try {
    return H5Aexists(open_hdf5(file), "_NCProperties") > 0 ||
           contains(Strings{".nc", ".nc4"}, file.extension());
  } catch (const Error&) {
    return false;
  }
}

Variables read_hdf5(const fs::path& file) {
  return Hdf5Walk(open_hdf5(file)).variables;
}

std::string hdf5_version() {
  std::array<unsigned, 3> version{};
  H5get_libversion(&version[0], &version[1], &version[2]);
  return fmt::format("{}.{}.{}", version[0], version[1], version[2]);
}

}  // namespace fpmatrix::variables
