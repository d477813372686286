#pragma once

#include <vector>

#include "driver/plan/configuration.hpp"
#include "driver/plan/matrix.hpp"

namespace fpmatrix::plan {

constexpr std::size_t max_configurations = 20000;

/// What narrows a matrix, or stands in for it.
struct Selection {
  Strings compilers;  ///< Families or ids. Empty: all.
  ValueSets axes;     ///< A configuration must have each of these axes, at one of its values.
  Strings variants;   ///< Ids. If there are any, they replace the matrix.
};

/// The baseline first: the defaults of the first host compiler. Then the matrix, without repeats,
/// and the defaults of each other compiler in it. `compilers` must outlive the result.
std::vector<Configuration> make_plan(const Matrix& matrix, const Selection& selection,
                                     const std::vector<toolchain::Compiler>& compilers,
                                     const Catalog& known);

/// For the configurations whose blocks all name precisions: the precisions that they name.
using PrecisionLimits = std::map<Configuration, Strings>;
PrecisionLimits precision_limits(const Matrix& matrix, const Selection& selection,
                                 const std::vector<toolchain::Compiler>& compilers,
                                 const Catalog& known);

/// The inverse of Configuration::id. A family stands for its first compiler.
Configuration parse_variant(const std::string& id,
                            const std::vector<toolchain::Compiler>& compilers,
                            const Catalog& known);

}  // namespace fpmatrix::plan
