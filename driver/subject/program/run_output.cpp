#include "driver/subject/program/run_output.hpp"

#include <fstream>

#include "driver/build/write_guard.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::program {
namespace {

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

  std::set<fs::path> written = folder.written_files();
  for (std::size_t i = 0; i < program.output_files.size(); ++i) {
    const fs::path copy = folder.copy_of(program.folder / program.output_files[i]);
    run.streams[i + 1] =
        folder.was_written(copy) ? comparable(without_root(read_file(copy))) : unwritten_file;
    written.erase(copy);
  }
  std::size_t room = output_limit;
  for (const fs::path& copy : written) {
    if (is_profile(copy)) continue;
    std::string name = name_of_written(folder.original_of(copy), program, process_ids);
    while (run.other_files.contains(name)) name += "'";
    const bool fits = fs::file_size(copy) <= room;
    const std::string& text = run.other_files[name] =
        fits ? comparable(without_root(read_file(copy))) : summary_of(copy);
    room -= std::min(room, text.size());
  }
  return run;
}

}  // namespace fpmatrix::program
