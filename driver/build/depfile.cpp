#include "driver/build/depfile.hpp"

#include <algorithm>
#include <cctype>

#include "support/digest.hpp"

namespace fpmatrix::build {
namespace {

constexpr std::string_view link_folder = ".fpmatrix-depends/";

bool is_plain(const std::string& name) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("/_.+-").find(c) != std::string_view::npos;
  };
  return (name.starts_with('/') || name.starts_with(link_folder)) &&
         std::all_of(name.begin(), name.end(), plain);
}

}  // namespace

Strings read_depfile(const fs::path& depfile) {
  const std::string rule = replace_all(read_file(depfile), "\\\n", " ");
  Strings names(1);
  for (std::size_t at = std::min(rule.find(':'), rule.size()) + 1; at < rule.size(); ++at) {
    const std::string_view next = std::string_view(rule).substr(at, 2);
    const bool escaped = next == "\\ " || next == "\\#" || next == "$$";
    if (rule[at] == '\n') break;
    if (rule[at] == ' ') {
      names.emplace_back();
    } else {
      names.back() += rule[escaped ? ++at : at];
    }
  }
  std::erase(names, "");
  return names;
}

Strings make_depfile_plain(const fs::path& depfile, const fs::path& folder) {
  Strings names = read_depfile(depfile);
  if (std::all_of(names.begin(), names.end(), is_plain)) return names;
  fs::create_directories(depfile.parent_path() / link_folder);
  for (std::string& name : names) {
    if (is_plain(name)) continue;
    const fs::path file = folder / name;
    name = std::string(link_folder) + Digest().add(file.string()).hex();
    const fs::path link = depfile.parent_path() / name;
    if (!fs::is_symlink(link)) fs::create_symlink(file, link);
  }
  write_file(depfile, depfile.stem().string() + ": " + join(names, " ") + "\n");
  return names;
}

}  // namespace fpmatrix::build
