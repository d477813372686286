#pragma once

#include <array>
#include <optional>
#include <string>

#include "driver/numerics/arrays/array.hpp"
#include "driver/numerics/compare/text_differences.hpp"
#include "driver/numerics/verdict/difference.hpp"
#include "driver/numerics/verdict/verdict.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::compare {

/// The options of `fpmatrix compare`, as typed. An empty string means that the option was not
/// given.
struct CompareRequest {
  Strings files;
  std::string operation;
  Strings inputs;
  std::string precision;
  std::string types;
  std::string shape;
  std::string order = "row";
  std::string threshold;
  int jobs = 1;
  Strings ignore;        ///< Lines and variables that match one of these patterns are left out.
  double tolerance = 0;  ///< The largest relative difference that counts as equal.
};

/// The error for two arrays that were both read, but that cannot be compared number by number.
class UnlikeArrays : public Error {
 public:
  UnlikeArrays(const Error& error, std::array<std::string, 2> shapes)
      : Error(error), shapes(std::move(shapes)) {}

  std::array<std::string, 2> shapes;
};

/// The error for two tables with the same headings in another order.
class ReorderedColumns : public UnlikeArrays {
 public:
  using UnlikeArrays::UnlikeArrays;
};

using FilePair = std::array<arrays::FileBytes, 2>;

struct ComparedFile {
  arrays::Array array;
  host_ref::Format precision;
  std::optional<verdict::Verdict> verdict;
};

/// The outcomes of the test `value <= threshold`. Elements are indexed in row-major order.
struct Decisions {
  double threshold = 0;
  std::vector<std::size_t> flipped;  ///< The elements on which the two files disagree.
  /// The elements for which rounding can change the outcome. Set only if the operation is known.
  std::optional<std::vector<std::size_t>> unsafe;
  /// The elements of `flipped` that are not in `unsafe`, so that rounding cannot explain them.
  std::vector<std::size_t> flipped_outside_bound;
};

struct ArrayComparison {
  std::array<ComparedFile, 2> sides;
  std::string operation;
  std::vector<arrays::Array> inputs;
  Strings notes;

  verdict::ArrayDifference difference;
  TextComparison text;
  std::vector<verdict::Pattern> patterns;
  std::optional<Decisions> decisions;

  /// Returns the narrower of the two precisions, in which ULPs and bits are counted.
  [[nodiscard]] const host_ref::Format& precision() const;
  [[nodiscard]] bool differs() const { return difference.differing + text.differing.count > 0; }
  /// Returns "identical", "same-digits", "within-tolerance" or "different".
  [[nodiscard]] const char* agreement() const;
};

/// Return what --type and --precision name. They throw Error for an unknown name.
std::vector<arrays::ElementType> stated_types(const CompareRequest& request);
std::optional<host_ref::Format> stated_precision(const CompareRequest& request);
/// Throws Error unless the request names two files, and as many inputs as its operation takes.
void check_operands(const CompareRequest& request);
/// Reads the two files and the request's inputs, and gives each its shape and precision. Nothing is
/// measured yet.
ArrayComparison load_files(const CompareRequest& request, const FilePair& files);
ArrayComparison compare_files(const CompareRequest& request, const FilePair& files);
ArrayComparison compare_files(const CompareRequest& request);

/// Returns the document that schemas/compare.schema.json describes.
Json to_json(const ArrayComparison& comparison);
/// Returns the shortest text that reads back as the same number.
std::string value_words(const linear::MatrixView& view, double value);
/// Returns the words for an agreement other than "different".
const char* agreement_words(std::string_view agreement);
std::string to_text(const ArrayComparison& comparison, const Painter& paint);

}  // namespace fpmatrix::compare
