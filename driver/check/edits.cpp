#include "driver/check/edits.hpp"

#include "driver/check/changes.hpp"
#include "support/process.hpp"

namespace fpmatrix::check {
namespace {

bool is_code(std::string_view line) {
  const bool comment = line.starts_with("//") || line.starts_with('!') ||
                       (line.starts_with("/*") && line.find("*/") >= line.size() - 2);
  return !comment && line.find_first_not_of("{}; ") != std::string_view::npos;
}

}  // namespace

std::vector<explain::BlamedLine> lines_of(const TextHunk& hunk, const std::string& file,
                                          const std::vector<std::string_view>& lines) {
  if (hunk.begin == hunk.end) {
    const std::size_t next = std::max<std::size_t>(1, std::min(hunk.begin + 1, lines.size()));
    return {{file, static_cast<int>(next),
             "(" + counted(hunk.old_end - hunk.old_begin, "line") + " removed here)"}};
  }
  std::vector<explain::BlamedLine> found;
  for (std::size_t i = hunk.begin; i < hunk.end; ++i) {
    found.push_back({file, static_cast<int>(i + 1), std::string(trim(lines[i]))});
  }
  return found;
}

std::vector<explain::BlamedLine> changed_lines(const Facts& recorded, const InputScanner& scanner) {
  const Facts& today = scanner.dependencies().sources;
  std::vector<explain::BlamedLine> found;
  for (const std::string& name : edited_sources(recorded, today)) {
    const std::string text = read_file(scanner.file_named(name));
    const auto lines = split_lines(text);
    for (const TextHunk& hunk : fingerprint_hunks(recorded.at(name), fingerprint(text))) {
      append(found, lines_of(hunk, name, lines));
    }
  }
  std::erase_if(found, [](const explain::BlamedLine& line) { return !is_code(line.text); });
  return found;
}

std::optional<std::string> text_from_git(const fs::path& file, const std::string& recorded) {
  if (!find_program("git") || !fs::exists(file)) return std::nullopt;
  const auto git = [&](const Strings& arguments) {
    Command command{.words = {"git", "--literal-pathspecs"}, .folder = file.parent_path()};
    append(command.words, arguments);
    return run_process(command).out;
  };
  const std::string name = "./" + file.filename().string();
  const std::string commits = git({"rev-list", "--max-count=100", "HEAD", "--", name});
  for (const std::string_view commit : split_lines(commits)) {
    std::string text = git({"cat-file", "blob", std::string(commit) + ":" + name});
    if (recorded.starts_with(text_digest(text))) return text;
  }
  return std::nullopt;
}

}  // namespace fpmatrix::check
