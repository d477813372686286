#include "driver/subject/program/run_output.hpp"

#include <fstream>
#include <regex>

#include "driver/build/write_guard.hpp"
#include "driver/numerics/saved/variable_files.hpp"
#include "driver/numerics/variables/listing.hpp"
#include "driver/subject/program/large_variables.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::program {
namespace {

/// A variable with more values than this is compared through a copy of its file.
constexpr std::size_t most_listed_values = 1 << 16;

std::string summary_of(std::uintmax_t bytes, const StoredDigest& digest) {
  return fmt::format("({} bytes, digest_{})", bytes, digest.hex());
}

/// Returns the content, or only its size and digest if it is binary or too large.
std::string comparable(std::string content) {
  content.shrink_to_fit();
  if (content.size() <= output_limit && content.find('\0') == std::string::npos) return content;
  return summary_of(content.size(), StoredDigest().add(content));
}

/// Returns the size and digest of a file, which is read a piece at a time.
std::string summary_of(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string piece(1 << 20, '\0');
  StoredDigest digest;
  while (stream.read(piece.data(), std::ssize(piece)).gcount() > 0)
    digest.add(std::string_view(piece.data(), stream.gcount()));
  return summary_of(fs::file_size(file), digest);
}

/// Returns what `comparable` does for the file's content without the root. It holds a large file in
/// memory only in pieces.
std::string comparable_file(const fs::path& file, const std::string& root) {
  if (!fs::is_regular_file(file) || fs::file_size(file) <= 2 * output_limit)
    return comparable(replace_all(read_file(file), root, ""));
  const arrays::FileBytes mapped = arrays::load_bytes(file);
  StoredDigest digest;
  std::size_t size = 0;
  for (std::string_view rest = mapped.bytes; !rest.empty(); arrays::limit_resident_pages()) {
    constexpr std::size_t piece = 1 << 20;
    const std::size_t found = rest.substr(0, piece + root.size()).find(root);
    const bool has_root = found != std::string_view::npos;
    const std::string_view kept = rest.substr(0, has_root ? found : piece);
    digest.add_piece(kept);
    size += kept.size();
    rest.remove_prefix(kept.size() + (has_root ? root.size() : 0));
  }
  return summary_of(size, digest.end_pieces(size));
}

/// Returns whether the file is .npy, HDF5 or netCDF, and is to be compared by its values.
bool has_variables(const fs::path& file, const Program& program) {
  using enum arrays::FileKind;
  if (!fs::is_regular_file(file) || contains(program.files_as_bytes, file.filename())) return false;
  const arrays::FileBytes bytes = arrays::load_bytes(file);
  // A program may write text to a file whose name ends in .npy.
  return contains(std::array{npy, hdf5, netcdf}, arrays::kind_of({"", bytes.bytes}));
}

/// Returns the listing of such a file. If it cannot be read, returns its digest and the reason.
std::string listing_of(const fs::path& file, std::size_t most_values, const std::string& root,
                       Run& run) {
  try {
    std::string listing =
        replace_all(compare::list_variable_file(arrays::load_bytes(file), most_values), root, "");
    if (const auto copy = variables::has_digests(listing) ? keep_copy(file, listing) : std::nullopt)
      run.kept_files[listing_key(listing)] = *copy;
    return listing;
  } catch (const Error& error) {
    return fmt::format("{} {}", summary_of(file),
                       replace_all(replace_all(error.what(), file.string() + ": ", ""), root, ""));
  }
}

template <class Test>
std::string without_lines(const std::string& text, const Test& is_left_out) {
  std::string kept;
  for (const std::string_view line : split_lines(text)) {
    if (!is_left_out(line)) (kept += line) += '\n';
  }
  return kept;
}

/// Returns whether a line of stderr comes from a launcher, the loader or Fortran's run-time
/// library. Such lines differ between builds that compute the same.
bool is_from_a_tool(std::string_view line) {
  return build::is_preload_error(line) || line.starts_with("srun: ") ||
         line.starts_with("slurmstepd") ||
         line.starts_with("Note: The following floating-point exceptions are signalling");
}

/// Returns whether instrumentation wrote the file, as -pg and --coverage do.
bool is_profile(const fs::path& file) {
  return file.filename() == "gmon.out" || contains(Strings{".gcda", ".profraw"}, file.extension());
}

/// Returns the name by which a written file is known: relative to the user's folder if it lies
/// there, and with no process id in it.
std::string name_of_written(const fs::path& original, const Program& program,
                            const Strings& process_ids) {
  const bool is_near = lies_in(original, program.folder);
  std::string name = original.filename();
  // A small id, as in a container, is more likely to be a number of the program's own.
  for (const std::string& id : process_ids) {
    if (id.size() > 3) name = replace_all(name, id, "<pid>");
  }
  return ((is_near ? original.lexically_relative(program.folder) : original).parent_path() / name);
}

}  // namespace

bool is_digest_of_bytes(std::string_view text) {
  static const std::regex summary(R"(\(\d+ bytes, digest_[0-9a-f]{16}\))");
  return text.size() < 100 && std::regex_match(text.begin(), text.end(), summary);
}

Run collect_output(Finished finished, const Program& program, const RunFolder& folder,
                   const Strings& process_ids) {
  // The run folder's path is removed, because it is not part of the result.
  const auto without_root = [&](std::string text) {
    return replace_all(std::move(text), folder.root().string(), "");
  };
  Run run{.finished = finished.ending == Ending::exited || finished.ending == Ending::signalled,
          .succeeded = finished.ok(),
          .ending = finished.describe(),
          .streams = Strings(1 + program.output_files.size()),
          .errors = without_lines(finished.err.substr(0, 1 << 18), build::is_preload_error),
          .seconds = finished.seconds,
          .cpu_seconds = finished.cpu_seconds,
          .timed_out = finished.ending == Ending::timed_out,
          .crashed = finished.ending == Ending::signalled,
          .stopped_early = finished.ending == Ending::stopped,
          .left_process = finished.left_process};
  if (run.stopped_early) run.streams[0] = without_root(finished.out);
  if (!run.finished) return run;
  if (has_text(finished.out, "ERROR: ld.so"))
    finished.out = without_lines(finished.out, build::is_preload_error);
  run.streams[0] = comparable(without_root(std::move(finished.out)));
  // A backtrace holds addresses, which differ between any two builds.
  finished.err.resize(
      std::min({finished.err.size(), finished.err.find("\nBacktrace for this error"),
                finished.err.find("Error termination. Backtrace")}));
  run.standard_error = comparable(without_root(without_lines(finished.err, is_from_a_tool)));

  // The files that were not named share one allowance of values.
  const auto listed = [&](const fs::path& copy, std::size_t files) {
    return listing_of(copy, most_listed_values / files, folder.root(), run);
  };
  std::set<fs::path> written = folder.written_files();
  for (std::size_t i = 0; i < program.output_files.size(); ++i) {
    const fs::path copy = folder.copy_of(program.folder / program.output_files[i]);
    run.streams[i + 1] = !folder.was_written(copy)      ? unwritten_file
                         : has_variables(copy, program) ? listed(copy, 1)
                                                        : comparable_file(copy, folder.root());
    written.erase(copy);
  }
  std::set<fs::path> binary = written;
  std::erase_if(binary, [&](const fs::path& copy) { return !has_variables(copy, program); });
  std::size_t room = output_limit;
  for (const fs::path& copy : written) {
    if (is_profile(copy)) continue;
    std::string name = name_of_written(folder.original_of(copy), program, process_ids);
    while (run.other_files.contains(name)) name += "'";
    const bool fits = fs::file_size(copy) <= room;
    const std::string& text = run.other_files[name] = binary.contains(copy)
                                                          ? listed(copy, binary.size())
                                                      : fits ? comparable_file(copy, folder.root())
                                                             : summary_of(copy);
    if (!binary.contains(copy)) room -= std::min(room, text.size());
  }
  return run;
}

}  // namespace fpmatrix::program
