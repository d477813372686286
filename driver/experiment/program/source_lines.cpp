#include "driver/experiment/program/source_lines.hpp"

#include "driver/build/depfile.hpp"
#include "driver/subject/program/drivers.hpp"

namespace fpmatrix::experiment {

bool is_system_file(const fs::path& file) {
  const std::string path = file;
  return path.starts_with("/usr/include/") || path.starts_with("/usr/lib") ||
         has_text(path, "/include/c++/") || has_text(path, "/lib/gcc/") ||
         has_text(path, "/lib/clang/") || has_text(path, "-linux/include/") ||
         !fs::is_regular_file(file);
}

std::string shown_path(const fs::path& file, const fs::path& folder) {
  const fs::path original = original_path(file);
  const fs::path relative = original.lexically_relative(folder);
  return relative.empty() || *relative.begin() == ".." ? original : relative;
}

std::set<fs::path> users_files_of(const program::Program& program, const program::Built& built,
                                  std::size_t source) {
  std::set<fs::path> files{fs::canonical(program.sources.at(source).path())};
  if (source >= built.depfiles.size() || !fs::exists(built.depfiles[source])) return files;
  for (const std::string& name : build::read_depfile(built.depfiles[source])) {
    const fs::path file = built.depfiles[source].parent_path() / name;
    if (is_system_file(file) || contains(Strings{".gch", ".pch"}, file.extension())) continue;
    if (const fs::path real = fs::canonical(file); !is_system_file(real)) files.insert(real);
  }
  return files;
}

fortran::PinnableSource read_fortran(const program::Source& source, const program::Build& build) {
  return {read_file(source.path()),
          fortran::source_form(source.file, program::for_source(build, source).flags)};
}

SourceLines::SourceLines(const program::Program& program, const program::Build& build)
    : folder_(program.folder) {
  for (const program::Source& source : program.sources) {
    if (source.language != program::Language::fortran) continue;
    fortran_.emplace(fs::canonical(source.path()), read_fortran(source, build));
  }
}

std::optional<pin::Line> SourceLines::user_line(const code::SourceLine& place,
                                                const fs::path& folder) {
  const std::string name = place.file.starts_with('/')
                               ? place.file
                               : ((folder.empty() ? folder_ : folder) / place.file).string();
  const auto [entry, fresh] = resolved_.try_emplace(name);
  if (fresh) {
    const fs::path path = fs::weakly_canonical(name);
    if (!is_system_file(path)) entry->second = path;
  }
  if (entry->second.empty() || place.line <= 0) return std::nullopt;
  const auto source = fortran_.find(entry->second);
  return pin::Line{entry->second,
                   source == fortran_.end() ? place.line : source->second.statement_at(place.line)};
}

}  // namespace fpmatrix::experiment
