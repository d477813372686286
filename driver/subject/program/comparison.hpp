#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "driver/subject/program/run.hpp"
#include "support/user_pattern.hpp"

namespace fpmatrix::program {

/// One output, by its position in the reference run.
struct OutputPlace {
  static constexpr int ending = -1;      ///< As `stream`: the exit status.
  static constexpr int text = -1;        ///< As `field`: the line but for its numbers.
  static constexpr int line_count = -2;  ///< As `field`, on line 0.
  static constexpr int extra_lines =
      -3;  ///< As `field`, on line 0: lines that the reference lacks.

  /// As `field`: all the numbers of a line that has another count of them than the reference's.
  static constexpr int unmatched_numbers = -4;

  int stream = ending;
  int line = 0;   ///< From 1.
  int field = 0;  ///< The number on its line, from 0.
  auto operator<=>(const OutputPlace&) const = default;
};
using Places = std::set<OutputPlace>;

/// An output that is not the reference's, and a digest of what stands there instead.
struct Change {
  OutputPlace place;
  std::uint64_t value = 0;
  /// For two finite numbers, their relative_difference. Any other change is `not_comparable`.
  double relative = not_comparable;

  static constexpr double not_comparable = 4;
  auto operator<=>(const Change&) const = default;
};
/// In order of place.
using Changes = std::vector<Change>;

Places places_of(const Changes& changes);
/// The outputs on which two runs disagree, given how each departs from the reference.
Places disagreements(const Changes& one, const Changes& other);
Changes only_at(Changes changes, const Places& places);
Changes except_at(Changes changes, const Places& places);
/// How far apart two runs are at one output, as a relative difference.
double distance_at(const OutputPlace& place, const Changes& one, const Changes& other);
/// The exit status, then the number that moves most, then the first other change, and then the
/// rest from the largest difference down.
Changes worst_first(Changes changes);

/// A change, for people.
struct OutputDifference {
  OutputPlace place;
  std::string stream;  ///< "exit status", "stdout" or a file's name.
  std::string reference;
  std::string other;
  std::string reference_line;
  std::string other_line;
  std::optional<double> relative;  ///< The size of the difference, if both are finite numbers.
};

/// What counts as the same output.
struct ComparisonOptions {
  Strings ignore;        ///< Lines that match one of these patterns are left out.
  double tolerance = 0;  ///< Relative.
};

/// Some outputs: the first few in full, and how many there are.
struct Outputs {
  std::vector<OutputDifference> first;
  std::size_t count = 0;
  std::vector<OutputDifference> worst;  ///< As many, in the order of worst_first.
};

/// Compares runs with a reference: numbers as numbers, the rest as text.
class Comparison {
 public:
  struct Line {
    int number = 0;
    std::string_view text;
  };
  using Lines = std::vector<Line>;

  /// Throws Error for a pattern that is no regular expression.
  Comparison(Run reference, const Strings& output_files,
             const ComparisonOptions& comparison_options);

  /// Of a run that did not finish, only that is told, unless it was stopped early.
  [[nodiscard]] Changes changes(const Run& run) const;
  /// Compares the next line of a stdout that is still being written. `index` counts the lines so
  /// far that are not ignored.
  Changes next_line_changes(std::string_view line, std::size_t& index) const;
  [[nodiscard]] std::vector<OutputDifference> describe(const Run& run, const Places& places) const;

  [[nodiscard]] const Run& reference() const { return *reference_; }
  /// The reference's lines that are not ignored, by stream.
  [[nodiscard]] const std::vector<Lines>& lines() const { return lines_; }

 private:
  [[nodiscard]] bool is_ignored(std::string_view line) const;
  [[nodiscard]] Lines kept_lines(const std::string& text) const;

  std::shared_ptr<const Run> reference_;  ///< Stays put, for `lines_` to point into.
  Strings names_;
  std::vector<UserPattern> ignore_;
  double tolerance_;
  std::vector<Lines> lines_;
};

/// Compiles the patterns. Throws Error for one that is no regular expression.
std::vector<UserPattern> ignore_patterns(const ComparisonOptions& comparison_options);

}  // namespace fpmatrix::program
