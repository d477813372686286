#pragma once

#include <vector>

#include "driver/plan/configuration.hpp"
#include "driver/plan/matrix.hpp"

namespace fpmatrix::plan {

constexpr std::size_t max_configurations = 20000;

/// The options that filter a matrix or replace it.
struct Selection {
  Strings compilers;  ///< Families or ids. If empty, all compilers are used.
  ValueSets axes;     ///< A configuration must have each of these axes, at one of its values.
  Strings variants;   ///< Variant ids. If there are any, they replace the matrix.
};

/// Returns the variants to build. The first is the baseline, which is the defaults of the first
/// host compiler. The rest are the matrix, without duplicates, and the defaults of each other
/// compiler in it. `compilers` must outlive the result.
std::vector<Configuration> make_plan(const Matrix& matrix, const Selection& selection,
                                     const std::vector<toolchain::Compiler>& compilers,
                                     const Catalog& known);

/// The precisions to which a configuration is limited. It has an entry only if all of its blocks
/// name precisions.
using PrecisionLimits = std::map<Configuration, Strings>;
PrecisionLimits precision_limits(const Matrix& matrix, const Selection& selection,
                                 const std::vector<toolchain::Compiler>& compilers,
                                 const Catalog& known);

/// Parses the text that Configuration::id returns. A family's name means its first compiler.
Configuration parse_variant(const std::string& id,
                            const std::vector<toolchain::Compiler>& compilers,
                            const Catalog& known);

}  // namespace fpmatrix::plan
