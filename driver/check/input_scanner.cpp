#include "driver/check/input_scanner.hpp"

#include <cstdlib>

#include "driver/build/depfile.hpp"
#include "driver/check/fingerprint.hpp"
#include "support/error.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::check {
namespace {

/// Replaces `folder` with `name` where it is a whole path or the start of one. For example, /src
/// matches in /src/a.c, but not in /srcs or a/src.
void rename_folder(std::string& text, const fs::path& folder, const std::string& name) {
  if (!folder.has_relative_path()) return;
  const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  for (std::size_t at = 0; (at = text.find(folder.native(), at)) != std::string::npos; ++at) {
    const std::size_t end = at + folder.native().size();
    const bool after_flag = at >= 2 && text[at - 2] == '-';
    if (at > 0 && (in_name(text[at - 1]) || text[at - 1] == '.') && !after_flag) continue;
    if (in_name(text[end]) || text[end] == '-' || (text[end] == '.' && in_name(text[end + 1])))
      continue;
    text.replace(at, folder.native().size(), name);
  }
}

}  // namespace

fs::path checkout_top() {
  for (fs::path folder = fs::current_path(); folder.has_relative_path();) {
    if (fs::exists(folder / ".git")) return folder;
    folder = folder.parent_path();
  }
  return fs::current_path();
}

InputScanner::InputScanner(const fs::path& scratch)
    : home_(fs::current_path()), scratch_(fs::canonical(scratch)) {
  add_user_folder(home_);
  add_user_folder(scratch_);
}

std::string InputScanner::portable(std::string_view text) const {
  std::string result(text);
  if (!has_text(text, "/")) return result;
  // The sources of a CMake project may have been copied, under their own absolute path.
  result = replace_all(result, scratch_copy_path(scratch_ / "project", "/").string(), "/");
  rename_folder(result, copy_, ".");
  rename_folder(result, build_, "<build>");
  rename_folder(result, scratch_, "<scratch>");
  rename_folder(result, home_, ".");
  rename_folder(result, top_, top_.lexically_relative(home_));
  return result;
}

Strings InputScanner::portable(Strings words) const {
  for (std::string& word : words) word = storable(portable(word));
  return words;
}

bool InputScanner::is_scratch(const fs::path& file) const {
  return lies_in(file, scratch_);
}

std::string InputScanner::name_of(const fs::path& file) const {
  const fs::path real = original_path(fs::weakly_canonical(fs::absolute(file)));
  if (lies_in(real, copy_)) return real.lexically_relative(copy_);
  return is_scratch(real) ? portable(real.string()) : real.lexically_relative(home_).string();
}

void InputScanner::add_user_folder(const fs::path& folder) {
  const fs::path real = fs::weakly_canonical(folder);
  if (real.has_relative_path()) user_folders_.insert(real);
}

void InputScanner::add_source(const fs::path& file) {
  const std::string name = name_of(file);
  if (!files_.emplace(name, file).second) return;
  // Generated files may contain the paths of the folders that they were made in.
  const std::string text = read_file(file);
  dependencies_.sources[name] = fingerprint(is_scratch(file) ? portable(text) : text);
}

std::string InputScanner::add_headers(const std::vector<fs::path>& depfiles) {
  std::set<fs::path> listed;
  for (const fs::path& depfile : depfiles) {
    if (!fs::exists(depfile)) continue;
    for (const std::string& name : build::read_depfile(depfile)) {
      listed.insert(depfile.parent_path() / name);
    }
  }
  std::set<std::string> others;
  for (const fs::path& path : listed) {
    if (!fs::is_regular_file(path)) continue;
    const fs::path file = fs::canonical(path);
    const auto holds = [&](const fs::path& folder) { return lies_in(file, folder); };
    if (std::any_of(excluded_folders_.begin(), excluded_folders_.end(), holds)) continue;
    if (std::any_of(user_folders_.begin(), user_folders_.end(), holds)) {
      add_source(file);
    } else {
      others.insert(text_digest(read_file(file)));
    }
  }
  return StoredDigest().add(Strings(others.begin(), others.end())).hex();
}

void InputScanner::add_input(const fs::path& path, const std::set<fs::path>& except) {
  std::error_code no_path;
  if (fs::is_directory(path, no_path)) {
    for (const auto& entry : fs::recursive_directory_iterator(path)) {
      if (entry.is_regular_file()) add_input(entry.path(), except);
    }
  } else if (fs::is_regular_file(path, no_path) && !except.contains(fs::canonical(path))) {
    const fs::path file = fs::canonical(path);
    // The relative path to a file outside the checkout varies, so only its file name is recorded.
    const bool near = lies_in(file, home_) || lies_in(file, top_) || is_scratch(file);
    add_fact("file " + (near ? name_of(file) : file.filename().string()),
             text_digest(read_file(file)));
  }
}

void InputScanner::add_fact(const std::string& input, const std::string& value) {
  dependencies_.inputs[storable(input)] = storable(value);
}

void InputScanner::add_machine(const toolchain::Machine& machine, bool uses_gpu,
                               bool uses_threads) {
  Facts& facts = dependencies_.machine;
  facts.insert({{"cpu", machine.cpu}, {"system", machine.system}, {"libc", machine.libc}});
  if (uses_gpu) {
    if (!machine.gpu) throw Error("CUDA code needs a GPU to be checked: {}", machine.why_no_gpu);
    facts["gpu"] = fmt::format("{}, CUDA {}", machine.gpu->name, machine.gpu->driver);
  }
  if (uses_threads) {
    const char* chosen = std::getenv("OMP_NUM_THREADS");
    facts["threads"] = chosen != nullptr ? chosen : std::to_string(machine.cores);
  }
  if (const char* tunables = std::getenv("GLIBC_TUNABLES")) facts["GLIBC_TUNABLES"] = tunables;
}

}  // namespace fpmatrix::check
