#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host_ref/error_measures.hpp"
#include "kernels/libraries/operands.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix::kernel {

struct KernelFile {
  std::string name;  ///< The file's stem, as an identifier.
  fs::path path;
  std::string source;
  /// Kernels of one bundle are compiled together. Each user's file has its own bundle, so that its
  /// helper functions and its errors cannot affect other kernels.
  int bundle = 0;

  [[nodiscard]] bool is_built_in() const { return bundle == 0; }
  [[nodiscard]] std::string shown_path() const {
    return is_built_in() ? "kernels" / path.filename() : path;
  }
};

struct InputArray {
  std::string name;
  long count = 0;
  Values values;
};

/// What a kernel's problem() returns for one size.
struct Shape {
  std::string about;
  int items = 0;
  int n = 0;
  bool accumulates = false;
  std::vector<InputArray> inputs;
  Strings output_names;  ///< The name of each output element of an item.
  host_ref::DecisionMask decisions;
  Standard routine;

  [[nodiscard]] long output_count() const { return items * std::ssize(output_names); }
  // The next two functions apply only to a standard routine.
  [[nodiscard]] runner::Operands operands() const { return {routine, items / routine.columns, n}; }
  /// Returns the stride of the result's numbers in the output, which is 2 if each has a decision.
  [[nodiscard]] long output_step() const { return output_count() / operands().result_count(); }
};

/// Returns the routines' names, in the order of Standard::Kind.
const Strings& routine_names();
/// Throws Error unless the inputs and outputs are those of the routine that the shape declares.
void check_routine(const Shape& shape);

/// One kernel in one precision at one size, with its inputs and its exact result.
struct Case {
  const KernelFile* kernel = nullptr;
  const host_ref::Precision* precision = nullptr;
  int size = 0;
  Shape shape;
  fs::path input_file;  ///< Its name is the digest of its content.
  fs::path reference_file;
  long working_bits = 0;
  long unsettled = 0;  ///< The number of elements whose rounding the reference could not prove.
  std::set<std::string> uses;

  [[nodiscard]] std::string symbol() const {
    return "fpmatrix_" + kernel->name + "_" + replace_all(precision->name, "-", "_");
  }
  [[nodiscard]] bool is_team() const { return uses.contains("team-sum"); }
  [[nodiscard]] std::vector<host_ref::ExactElement> exact() const;
  [[nodiscard]] host_ref::ItemReads reads(std::size_t item) const;
};

using Cases = std::vector<const Case*>;

/// Returns the distributions' names, in the order of Distribution.
const Strings& distribution_names();

}  // namespace fpmatrix::kernel
