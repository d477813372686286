#include "driver/intervene/source/pin/source_copy.hpp"

#include <fmt/format.h>

namespace fpmatrix::pin {
namespace {

fs::path path_in_copy(const fs::path& folder, const fs::path& path) {
  return folder / path.lexically_normal().relative_path();
}

std::string under_own_name(std::string_view text, const std::string& name) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const std::string escaped =
      replace_all(replace_all(replace_all(name, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n");
  return fmt::format("#line 1 \"{}\"\n{}", escaped, text);
}

/// Creates the copy of a folder. For a path with "..", it also creates the folders on the way.
void make_folders_along(const fs::path& folder, const fs::path& path) {
  fs::path so_far;
  for (const fs::path& part : path) {
    if (part == "..") fs::create_directories(path_in_copy(folder, so_far));
    so_far /= part;
  }
  fs::create_directories(path_in_copy(folder, path));
}

void link(const fs::path& target, const fs::path& name) {
  if (!fs::exists(fs::symlink_status(name))) fs::create_symlink(target, name);
}

Strings include_flags(const Unit& unit, const fs::path& folder, bool is_nvcc) {
  Strings flags{"-w"};
  for (const auto& [name, value] : preprocessor_options(unit.flags)) {
    if (name != "-I" && name != "-iquote") continue;
    make_folders_along(folder, unit.folder / value);
    append(flags, {name, path_in_copy(folder, unit.folder / value)});
  }
  // This finds a header that only the real compiler includes, which libclang has not seen.
  if (!is_nvcc) append(flags, {"-idirafter", (unit.folder / unit.source).parent_path()});
  return flags;
}

}  // namespace

SourceCopy write_source_copy(const ScannedProgram& program, const fs::path& folder,
                             const std::map<fs::path, std::string>& texts,
                             const Strings& preambles) {
  const fs::path root = fs::absolute(folder);
  const auto text_of = [&](const fs::path& path) -> const std::string& {
    return texts.contains(path) ? texts.at(path) : program.files.at(path).original;
  };
  for (const auto& [path, file] : program.files) {
    const fs::path copy = path_in_copy(root, path);
    if (file.forced) {
      fs::create_directories(copy.parent_path());
      link(path, copy);
    } else {
      write_if_changed(copy, under_own_name(text_of(path), file.name));
    }
  }
  for (const auto& [path, file] : program.files) {
    for (const fs::path& alias : file.aliases) {
      make_folders_along(root, alias.parent_path());
      link(path_in_copy(root, path), path_in_copy(root, alias));
    }
  }
  const bool has_cuda =
      std::any_of(program.units.begin(), program.units.end(),
                  [](const Unit& unit) { return unit.language == Language::cuda; });
  SourceCopy source_copy;
  for (const Unit& unit : program.units) {
    const std::size_t index = source_copy.units.size();
    fs::path source = path_in_copy(root, unit.folder / unit.source);
    source.replace_filename(fmt::format("fpmatrix-{}-{}", index, source.filename().string()));
    write_if_changed(source,
                     preambles.at(index) + under_own_name(text_of(real_source(unit)), unit.source));
    source_copy.units.push_back(
        {source, unit.language, include_flags(unit, root, has_cuda), unit.folder});
  }
  return source_copy;
}

}  // namespace fpmatrix::pin
