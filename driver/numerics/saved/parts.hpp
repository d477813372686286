#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "driver/numerics/compare/comparison.hpp"
#include "driver/numerics/variables/variable.hpp"
#include "support/user_pattern.hpp"

// Compares saved outputs that are more than one array: logs, files of variables, and folders.
namespace fpmatrix::compare {

struct DifferingNumber {
  std::string place;  ///< For example "line 3" or "[1, 4]". It is empty for a scalar.
  std::array<std::string, 2> values;
  std::optional<double> relative;   ///< Unset for a NaN, an infinity or a fill value on one side.
  std::optional<double> ulps;       ///< Unset for integers, and for text with too few digits.
  std::string precision;            ///< The format in which `ulps` are counted.
  bool ulps_are_estimated = false;  ///< Whether printing has lost the last bits.
  std::string line;                 ///< In a log, the part of A's line around the number.

  /// Returns a size by which numbers are ranked: `relative`, or more than any if that is unset.
  [[nodiscard]] double size() const { return relative.value_or(3); }
};

/// The comparison of one log, array, variable or other file.
struct Part {
  std::string file;         ///< The name within the two folders, if folders are compared.
  std::string variable;     ///< The name within the two files, if they hold variables.
  std::size_t numbers = 0;  ///< How many numbers an array or a variable has.
  std::size_t lines = 0;    ///< How many lines of a log were compared.
  std::size_t differing = 0;
  std::size_t tolerated = 0;
  std::vector<DifferingNumber> worst;  ///< The worst first. A log lists several lines.
  TextDifferences other;               ///< The differences that are not between two numbers.
  bool has_lost_digits = false;        ///< Whether equal numbers may differ in unprinted digits.
  bool is_ignored = false;             ///< Whether --ignore left it out.
  std::string unread;                  ///< Why it could not be read, or empty if it was.
  Strings notes;

  [[nodiscard]] bool differs() const { return differing + other.count > 0; }
  void add_difference(std::string kind, std::optional<std::string> a,
                      std::optional<std::string> b) {
    other.add([&] { return TextDifference{std::move(kind), "", {std::move(a), std::move(b)}}; });
  }
};
using Parts = std::vector<Part>;

enum class PartsOf { logs, variables, folders };

struct PartsComparison {
  PartsOf kind = PartsOf::logs;
  std::array<std::string, 2> names;
  Parts parts;  ///< The worst first.

  [[nodiscard]] bool has_unread_parts() const;
  [[nodiscard]] bool differs() const;
  /// Returns what ArrayComparison::agreement does, or "unknown" if all that was read is the same
  /// but something was not read.
  [[nodiscard]] const char* agreement() const;
};

/// Returns the difference of two finite numbers, divided by the larger magnitude.
double relative_gap(long double x, long double y);

/// Sorts what could not be read first, then what has no counterpart of its shape and type, then
/// numbers from the largest relative difference down, then text.
void sort_worst_first(Parts& parts);

/// Compares two texts line by line, as `explain` compares a program's outputs.
Part compare_logs(const FilePair& files, const CompareRequest& request);
/// Compares the variables of the same name. One that cannot be read is marked as unread.
Parts compare_variables(const variables::Variables& a, const variables::Variables& b,
                        const CompareRequest& request);
/// Compares the files of the same relative name in the request's two folders.
Parts compare_folders(const CompareRequest& request);

Json to_json(const Parts& parts);
Parts parts_from_json(const Json& json);
Json to_json(const PartsComparison& comparison);
std::string to_text(const PartsComparison& comparison, const Painter& paint);
/// Returns text such as "out.h5:u", which is safe to show on a terminal.
std::string name_of(const Part& part);
/// Returns text such as "1.5 against 1.5000001, 1 ULP of f32, 7.9e-08 relative".
std::string number_words(const DifferingNumber& number);
/// Returns text such as "1 ULP of f32", or "" if ULPs cannot be counted.
std::string ulp_words(const DifferingNumber& number);
/// Describes two printed numbers that differ. ULPs are counted in the named precision, or else in
/// the one that the digits show.
DifferingNumber printed_difference(std::string_view a, std::string_view b,
                                   const std::string& precision = "");

/// Compiles the patterns of --ignore. Throws Error if one is not a valid regular expression.
std::vector<UserPattern> ignore_patterns(const Strings& patterns);
bool is_ignored(const std::vector<UserPattern>& patterns, std::string_view text);

}  // namespace fpmatrix::compare
