// Chooses how two saved outputs are read.

#include "driver/numerics/saved/saved_outputs.hpp"

#include "driver/numerics/saved/log_detection.hpp"
#include "driver/numerics/saved/variable_files.hpp"

namespace fpmatrix::compare {
namespace {

using arrays::FileBytes;
using arrays::FileKind;

bool holds_variables(const FileBytes& file) {
  return kind_of(file) == FileKind::hdf5 || kind_of(file) == FileKind::netcdf;
}

bool are_texts(const FilePair& files) {
  return kind_of(files[0]) == FileKind::text && kind_of(files[1]) == FileKind::text;
}

/// Returns the first option given that needs two single arrays, or "" if there is none.
std::string_view array_option(const CompareRequest& request) {
  if (!request.operation.empty()) return "--op";
  if (!request.threshold.empty()) return "--threshold";
  return request.shape.empty() ? "" : "--shape";
}

void refuse_array_options(const CompareRequest& request, std::string_view what) {
  if (const std::string_view option = array_option(request); !option.empty())
    throw Error("{} is for two files of one array each, not for {}", option, what);
}

/// Returns whether two tables differ in their titles or labels, or differ and have labels. Such
/// files may as well be logs.
bool may_be_logs(const ArrayComparison& tables) {
  return tables.text.differing.count > tables.text.numbers ||
         (tables.differs() && !tables.sides[0].array.labels.empty());
}

/// Compares two texts as tables if they are, and else as logs. `is_log` says whether texts that are
/// no tables are compared all the same.
std::variant<ArrayComparison, Part> compare_texts(const FilePair& files,
                                                  const CompareRequest& request,
                                                  const std::function<bool()>& is_log) {
  if (!request.ignore.empty() || is_large_log(files[0]) || is_large_log(files[1]))
    return compare_logs(files, request);
  std::optional<ArrayComparison> tables;
  try {
    tables = compare_files(request, files);
  } catch (const ReorderedColumns&) {
    throw;
  } catch (const Error& error) {
    if (!is_log()) throw;
    Part log = compare_logs(files, request);
    if (log.differs() && (is_named_as_table(files[0]) || is_named_as_table(files[1])))
      log.notes.push_back(
          fmt::format("compared as lines, not as tables: {}", split(error.what(), '\n').front()));
    return log;
  }
  if (!may_be_logs(*tables)) return *tables;
  Part log = compare_logs(files, request);
  // A table's titles are compared as text, so only a log's tolerance reaches their numbers.
  if (request.tolerance > 0 && tables->text.differing.count > 0) return log;
  if (!log.worst.empty()) {
    tables->notes.push_back(fmt::format("read as logs, they differ most at {}: {}",
                                        log.worst.front().place, number_words(log.worst.front())));
  }
  return *tables;
}

DifferingNumber worst_of(const ArrayComparison& arrays) {
  const auto [row, column, part] = arrays.difference.worst;
  const arrays::Array& first = arrays.sides[0].array;
  DifferingNumber worst{place_words(first.view, arrays.difference.worst)};
  if (first.shape.size() > 2) {
    worst.place = variables::index_words(row * first.view.columns + column, first.shape) +
                  worst.place.substr(worst.place.find(']') + 1);
  }
  std::array<double, 2> values{};
  for (const int side : {0, 1}) {
    const linear::MatrixView& view = arrays.sides[side].array.view;
    values[side] = view.at(row, column, part);
    worst.values[side] = value_words(view, values[side]);
  }
  if (!std::isfinite(values[0]) || !std::isfinite(values[1])) return worst;
  worst.relative = relative_gap(values[0], values[1]);
  if (arrays.difference.max_ulp == 0 || !first.format) return worst;
  worst.ulps = arrays.difference.max_ulp;
  worst.precision = arrays.precision().name;
  worst.ulps_are_estimated = first.view.digits.is_lossy();
  return worst;
}

Part part_of(const ArrayComparison& arrays) {
  Part part{.numbers = arrays.difference.numbers,
            .differing = arrays.difference.differing,
            .tolerated = arrays.difference.tolerated,
            .other = arrays.text.differing,
            .has_lost_digits = std::string_view(arrays.agreement()) == "same-digits",
            .notes = arrays.notes};
  if (part.differing > arrays.text.numbers) part.worst = {worst_of(arrays)};
  for (const verdict::Pattern& pattern : arrays.patterns) part.notes.push_back(pattern.description);
  if (const TextDifferences& ignored = arrays.text.ignored; ignored.count > 0) {
    const std::string more =
        ignored.count > 1 ? fmt::format(", and {} more", ignored.count - 1) : "";
    part.notes.push_back("ignored: " + text_difference_words(ignored.first.front()) + more);
  }
  return part;
}

/// Returns why the file has no reader, or "" if it has one.
std::string lack_of_reader(const FileBytes& file, const CompareRequest& request) {
  if (file.bytes.empty()) return "one is empty";
  if (const auto format = arrays::container_of(file.bytes))
    return fmt::format("its numbers were not read, as it is {}", format->what);
  const bool has_type = !request.types.empty() || !request.precision.empty();
  return kind_of(file) == FileKind::raw && !has_type ? "if it holds raw numbers, --type reads them"
                                                     : "";
}

Part compare_bytes(const FilePair& files, std::string note) {
  const auto& [a, b] = files;
  const auto offset = arrays::first_difference(a.bytes, b.bytes);
  if (!offset) return {};
  return {.other = {1,
                    {{"bytes",
                      fmt::format("offset {}", *offset),
                      {counted(a.bytes.size(), "byte"), counted(b.bytes.size(), "byte")}}}},
          .notes = {std::move(note)}};
}

}  // namespace

Parts compare_as_parts(const FilePair& files, const CompareRequest& request) {
  const auto& [a, b] = files;
  // Equal bytes do not make HDF5 files equal, because they may refer to other files.
  if (kind_of(a) != FileKind::hdf5 && !arrays::first_difference(a.bytes, b.bytes)) return {Part()};
  if (holds_variables(a) && holds_variables(b)) return compare_variable_files(files, request);
  try {
    if (are_texts(files)) {
      const auto compared = compare_texts(files, request, [] { return true; });
      const Part* log = std::get_if<Part>(&compared);
      return {log != nullptr ? *log : part_of(std::get<ArrayComparison>(compared))};
    }
    for (const FileBytes& file : files) {
      if (std::string lack = lack_of_reader(file, request); !lack.empty())
        return {compare_bytes(files, std::move(lack))};
    }
    Part part = part_of(compare_files(request, files));
    // A folder may hold raw files of other types, whose unequal values may all be read as NaNs.
    if (kind_of(a) == FileKind::raw && a.bytes.size() == b.bytes.size() &&
        kind_of(b) == FileKind::raw && !part.differs() && part.tolerated == 0)
      return {compare_bytes(files, "read with this --type, the numbers are equal")};
    return {part};
  } catch (const UnlikeArrays& unlike) {
    Part part;
    part.add_difference("shape", unlike.shapes[0], unlike.shapes[1]);
    return {part};
  }
}

SavedComparison compare_saved_outputs(const CompareRequest& request) {
  check_operands(request);
  // A mistake in an option must not be taken for a file that is no table.
  ignore_patterns(request.ignore);
  stated_types(request);
  stated_precision(request);
  const std::array names = {request.files[0], request.files[1]};
  const auto of_parts = [&](PartsOf kind, Parts parts) {
    sort_worst_first(parts);
    return PartsComparison{kind, names, std::move(parts)};
  };
  if (fs::is_directory(names[0]) && fs::is_directory(names[1])) {
    refuse_array_options(request, "folders");
    return of_parts(PartsOf::folders, compare_folders(request));
  }
  const FilePair files = {arrays::load_bytes(names[0]), arrays::load_bytes(names[1])};
  if (holds_variables(files[0]) && holds_variables(files[1])) {
    refuse_array_options(request, "HDF5 or netCDF files");
    return of_parts(PartsOf::variables, compare_variable_files(files, request));
  }
  if (!request.ignore.empty()) {
    refuse_array_options(request, "the logs that --ignore takes");
    if (!are_texts(files))
      throw Error("--ignore is for two text, HDF5 or netCDF files, or two folders");
  }
  if (!are_texts(files) || !array_option(request).empty() || files[0].bytes.empty() ||
      files[1].bytes.empty())
    return compare_files(request, files);
  auto compared =
      compare_texts(files, request, [&] { return is_log(files[0]) || is_log(files[1]); });
  if (Part* log = std::get_if<Part>(&compared)) return of_parts(PartsOf::logs, {std::move(*log)});
  return std::get<ArrayComparison>(std::move(compared));
}

}  // namespace fpmatrix::compare
