#include "driver/check/edit_search.hpp"

#include <fmt/format.h>

#include <deque>

#include "driver/check/changes.hpp"
#include "driver/check/edits.hpp"
#include "driver/subject/program/fields.hpp"
#include "support/minimise.hpp"

namespace fpmatrix::check {
namespace {

/// A file's recorded and current text. It cannot be copied or moved, because the lines point into
/// its strings.
struct EditedFile {
  EditedFile(std::string name, fs::path path, const std::string& old)
      : name(std::move(name)),
        path(std::move(path)),
        old_text(replace_all(old, "\r\n", "\n")),
        text(replace_all(read_file(this->path), "\r\n", "\n")) {}
  EditedFile(const EditedFile&) = delete;

  std::string name;
  fs::path path;
  std::string old_text;
  std::string text;
  std::vector<std::string_view> old_lines = split_lines(old_text);
  std::vector<std::string_view> lines = split_lines(text);
};

struct SourceEdit {
  const EditedFile* file;
  TextHunk hunk;
};

/// Adds one edit for each hunk. A hunk that keeps its number of lines gives one edit for each line.
void add_edits(const EditedFile& file, std::vector<SourceEdit>& edits) {
  for (const TextHunk& hunk : find_hunks(file.old_lines, file.lines)) {
    const std::size_t length = hunk.end - hunk.begin;
    if (length != hunk.old_end - hunk.old_begin) {
      edits.push_back({&file, hunk});
      continue;
    }
    for (std::size_t i = 0; i < length; ++i) {
      edits.push_back(
          {&file,
           {hunk.old_begin + i, hunk.old_begin + i + 1, hunk.begin + i, hunk.begin + i + 1}});
    }
  }
}

pin::Patch undoing(const std::vector<SourceEdit>& edits) {
  std::map<fs::path, std::vector<std::string_view>> texts;
  // Undo the last edit first, so that the line numbers of earlier edits stay valid.
  for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) {
    const auto& [file, hunk] = *edit;
    auto& lines = texts.try_emplace(file->path, file->lines).first->second;
    const auto at = lines.erase(lines.begin() + hunk.begin, lines.begin() + hunk.end);
    lines.insert(at, file->old_lines.begin() + hunk.old_begin,
                 file->old_lines.begin() + hunk.old_end);
  }
  pin::Patch patch;
  for (const auto& [path, lines] : texts) {
    patch.files[path] = fmt::format("{}\n", fmt::join(lines, "\n"));
  }
  return patch;
}

}  // namespace

std::vector<explain::BlamedLine> EditSearch::prove(
    const Facts& recorded, const InputScanner& scanner,
    const std::function<bool(const program::Run&)>& restores, Strings& notes) {
  std::deque<EditedFile> files;
  std::vector<SourceEdit> edits;
  for (const std::string& name : edited_sources(recorded, scanner.dependencies().sources)) {
    if (const auto old = text_from_git(fs::absolute(name), recorded.at(name))) {
      add_edits(files.emplace_back(name, scanner.file_named(name), *old), edits);
    }
  }
  if (edits.empty()) {
    notes.emplace_back("edits can be proved only if git's history has the recorded source");
    return {};
  }
  if (edited_sources_.pinner() == nullptr) {
    append(notes, edited_sources_.notes());
    return {};
  }
  const auto passes = [&](const std::vector<SourceEdit>& undone, const std::vector<SourceEdit>*) {
    experiments_.progress().begin_stage("undoing edits");
    const program::Recipe recipe = edited_sources_.patched(experiments_.b(), undoing(undone));
    return experiments_.built(recipe).ok() && restores(experiments_.run_of(recipe));
  };
  const auto needed = passes(edits, nullptr) ? minimal_items(edits, passes) : std::nullopt;
  if (!needed) {
    notes.emplace_back("undoing the edits in a scratch copy did not bring the baseline back");
    return {};
  }
  std::vector<explain::BlamedLine> lines;
  for (const auto& [file, hunk] : *needed) append(lines, lines_of(hunk, file->name, file->lines));
  for (explain::BlamedLine& line : lines) line.confirmed = true;
  return lines;
}

void EditSearch::keep_floating_point(std::vector<explain::BlamedLine>& lines,
                                     const InputScanner& scanner) {
  const pin::Pinner* scanned = edited_sources_.pinner();
  if (scanned == nullptr) return;
  const pin::Lines computing = scanned->lines();
  std::vector<explain::BlamedLine> kept;
  for (const explain::BlamedLine& line : lines) {
    const auto numbers = program::split_fields(line.text).numbers;
    if (computing.contains({scanner.file_named(line.file), line.line}) ||
        std::any_of(numbers.begin(), numbers.end(), program::is_fractional) ||
        has_text(line.text, "float") || has_text(line.text, "double")) {
      kept.push_back(line);
    }
  }
  if (!kept.empty()) lines = kept;
}

}  // namespace fpmatrix::check
