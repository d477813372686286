#include "driver/numerics/saved/variable_files.hpp"

#include "driver/numerics/variables/listing.hpp"
#include "support/process.hpp"
#include "support/resources.hpp"

namespace fpmatrix::compare {
namespace {

using arrays::FileBytes;
using arrays::FileKind;

const std::string variables_helper = "fpmatrix-variables";

const FormatLibrary& library_for(FileKind kind) {
  static const FormatLibrary hdf5{"HDF5", "apt install libhdf5-dev, and build again"};
  static const FormatLibrary netcdf{"netCDF", "apt install libnetcdf-dev, and build again"};
  return kind == FileKind::hdf5 ? hdf5 : netcdf;
}

/// Runs the helper, and returns what it prints. `files` are those that it is to read.
std::string ask_helper(Strings words, const std::vector<FileBytes>& files) {
  const auto helper = find_helper(variables_helper);
  Strings names;
  for (const FileBytes& file : files) {
    const auto format = *arrays::container_of(file.bytes);
    if (!fs::is_regular_file(file.name))
      throw Error("{}: it is {}, which cannot be read from a pipe", file.name, format.what);
    if (const FormatLibrary& library = library_for(format.kind); !helper) {
      throw Error("{}: it is {}, and this fpmatrix was built without {}: {}", file.name,
                  format.what, library.name, library.remedy);
    }
    names.push_back(file.name);
  }
  words.insert(words.begin(), *helper);
  const Finished finished = run_process({.words = words, .output_limit = SIZE_MAX});
  if (finished.ok()) return finished.out;
  const std::string said = terminal_text(trim(finished.err));
  if (finished.ending == Ending::exited && finished.code == 2) throw Error("{}", said);
  throw Error("cannot read {}: {} failed ({}) {}", join(names, " or "), variables_helper,
              finished.describe(), said);
}

variables::Variables npy_variables(const FileBytes& file) {
  return variables::variables_of(arrays::read_array(file, {}));
}

}  // namespace

Parts compare_variable_files(const FilePair& files, const CompareRequest& request) {
  const auto& [a, b] = files;
  if (kind_of(a) == FileKind::npy || kind_of(b) == FileKind::npy)
    return compare_variables(npy_variables(a), npy_variables(b), request);
  Strings words = {"compare", a.name, b.name, fmt::to_string(request.tolerance)};
  append(words, request.ignore);
  return parts_from_json(Json::parse(ask_helper(words, {a, b})));
}

std::string list_variable_file(const FileBytes& file, std::size_t most_values) {
  if (kind_of(file) == FileKind::npy)
    return variables::listing_of(npy_variables(file), most_values);
  return ask_helper({"list", file.name, std::to_string(most_values)}, {file});
}

std::vector<FormatLibrary> format_libraries() {
  std::vector libraries = {library_for(FileKind::hdf5), library_for(FileKind::netcdf)};
  const auto helper = find_helper(variables_helper);
  const Finished finished = helper ? run_process({.words = {*helper, "versions"}}) : Finished();
  if (!helper || !finished.ok()) return libraries;
  const Json versions = Json::parse(finished.out);
  for (FormatLibrary& library : libraries) library.version = versions.value(library.name, "");
  return libraries;
}

}  // namespace fpmatrix::compare
