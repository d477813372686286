#pragma once

#include <optional>
#include <vector>

#include "driver/attribute/program/explanation.hpp"
#include "driver/check/fingerprint.hpp"
#include "driver/check/input_scanner.hpp"

namespace fpmatrix::check {

/// Returns the lines of code that differ from the recorded fingerprints, marked as unconfirmed.
std::vector<explain::BlamedLine> changed_lines(const Facts& recorded, const InputScanner& scanner);

/// Returns the hunk's lines in today's text. If the hunk only removes lines, returns a placeholder
/// at the line that follows them.
std::vector<explain::BlamedLine> lines_of(const TextHunk& hunk, const std::string& file,
                                          const std::vector<std::string_view>& lines);

/// Returns the text that has this fingerprint, if it is in one of the file's last 100 commits.
std::optional<std::string> text_from_git(const fs::path& file, const std::string& recorded);

}  // namespace fpmatrix::check
