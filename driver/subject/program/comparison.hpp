#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "driver/subject/program/run.hpp"
#include "support/user_pattern.hpp"

namespace fpmatrix::program {

inline const std::string list_of_files = "files written";

/// Identifies one output by its position in the reference run.
struct OutputPlace {
  static constexpr int ending = -1;      ///< The `stream` of the exit status.
  static constexpr int text = -1;        ///< The `field` of a line's text without its numbers.
  static constexpr int line_count = -2;  ///< The `field`, on line 0, of the number of lines.
  /// The `field`, on line 0, of the lines that the reference does not have.
  static constexpr int extra_lines = -3;
  /// The `field` of all the numbers on a line that has more or fewer of them than the reference.
  static constexpr int unmatched_numbers = -4;
  static constexpr int date_words = -5;  ///< The `field` of a line's months and weekdays.

  int stream = ending;
  int line = 0;   ///< The line number, from 1.
  int field = 0;  ///< The index of the number within its line, from 0.
  auto operator<=>(const OutputPlace&) const = default;
};
using Places = std::set<OutputPlace>;

/// An output that differs from the reference, with a digest of its new value.
struct Change {
  OutputPlace place;
  std::uint64_t value = 0;
  /// For two finite numbers, their relative_difference. Any other change is `not_comparable`.
  double relative = not_comparable;

  static constexpr double not_comparable = 4;
  auto operator<=>(const Change&) const = default;
};
/// Changes, sorted by place.
using Changes = std::vector<Change>;

Places places_of(const Changes& changes);
/// Returns the places at which two runs disagree, given how each differs from the reference.
Places disagreements(const Changes& one, const Changes& other);
Changes only_at(Changes changes, const Places& places);
Changes except_at(Changes changes, const Places& places);
/// Returns how far apart two runs are at one place, as a relative difference.
double distance_at(const OutputPlace& place, const Changes& one, const Changes& other);
/// Sorts changes for a report: the exit status, the number that differs most, the first change that
/// is not numeric, and then the rest from the largest difference down.
Changes worst_first(Changes changes);

/// A change, described for reports.
struct OutputDifference {
  OutputPlace place;
  std::string stream;  ///< "exit status", "stdout", "stderr", "files written" or a file's name.
  std::string reference;
  std::string other;
  std::string reference_line;  ///< Of a long line, only the part around the output.
  std::string other_line;
  std::optional<double> relative;  ///< The size of the difference, if both are finite numbers.
  /// In a binary file, the variable and its index, as in "u[3, 4]". A .npy file has only the index.
  std::string element;
  std::string ulps;  ///< For a number in a binary file, text such as "2 ULPs of f64".
};

/// The options that decide which outputs count as equal.
struct ComparisonOptions {
  Strings ignore;        ///< Lines that match one of these patterns are left out.
  double tolerance = 0;  ///< The largest relative difference that counts as equal.
};

/// A summary of a set of outputs, with the first few in full and the total count.
struct Outputs {
  std::vector<OutputDifference> first;
  std::size_t count = 0;
  std::vector<OutputDifference> worst;  ///< The same number of outputs, chosen by worst_first.
};

class LargeVariables;

/// Compares runs with a reference run. It compares numbers by value, and the rest as text. The
/// streams are stdout, the named output files, stderr, the names of the other files that a run
/// wrote, and those files.
class Comparison {
 public:
  struct Line {
    int number = 0;
    std::string_view text;
  };
  using Lines = std::vector<Line>;

  /// Throws Error if an ignore pattern is not a valid regular expression.
  Comparison(Run reference, const Strings& output_files,
             const ComparisonOptions& comparison_options);

  /// Returns how the run differs from the reference. If a limit stopped the run, only its ending is
  /// compared. If it was stopped early, only the lines that it printed are compared.
  [[nodiscard]] Changes changes(const Run& run) const;
  /// Compares the next line of a stdout that is still being written. `index` counts the lines so
  /// far that are not ignored.
  Changes next_line_changes(std::string_view line, std::size_t& index) const;
  [[nodiscard]] std::vector<OutputDifference> describe(const Run& run, const Places& places) const;

  /// Calls `visit` with each number of the reference, in order, and with the run's number at that
  /// place. The run's is empty if it has none there.
  void pair_numbers(const Run& run, const std::function<void(const OutputPlace&, std::string_view,
                                                             std::string_view)>& visit) const;

  /// Returns the reference's number at the place, or nothing if the place is not a number's.
  /// It is not thread-safe.
  [[nodiscard]] std::string_view number_at(const OutputPlace& place) const;

  [[nodiscard]] const Strings& stream_names() const { return names_; }
  /// Returns how many of the streams are stdout and the named output files.
  [[nodiscard]] std::size_t named_streams() const { return reference_->streams.size(); }
  [[nodiscard]] const Run& reference() const { return *reference_; }
  /// Returns the reference's lines that are not ignored, by stream.
  [[nodiscard]] const std::vector<Lines>& lines() const { return lines_; }

 private:
  [[nodiscard]] bool is_ignored(std::string_view line) const;
  [[nodiscard]] Lines kept_lines(std::string_view text) const;
  [[nodiscard]] std::vector<std::string_view> streams_of(const Run& run,
                                                         const std::string& file_names) const;

  std::shared_ptr<LargeVariables> large_variables_;
  std::shared_ptr<const Run> reference_;  ///< Its address is stable, as `lines_` points into it.
  std::shared_ptr<const std::string> file_names_;
  Strings names_;
  std::vector<std::string_view> texts_;
  std::vector<UserPattern> ignore_;
  double tolerance_;
  std::vector<Lines> lines_;
  /// The numbers of the line that number_at last looked at, which may be very many.
  mutable std::pair<const char*, std::vector<std::string_view>> last_numbers_;
};

/// Compiles the ignore patterns. Throws Error if one is not a valid regular expression.
std::vector<UserPattern> ignore_patterns(const ComparisonOptions& comparison_options);

}  // namespace fpmatrix::program
