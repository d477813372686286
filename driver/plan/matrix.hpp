#pragma once

#include <map>
#include <string>
#include <vector>

#include "driver/plan/catalog.hpp"
#include "support/json.hpp"

namespace fpmatrix::plan {

/// Maps each axis name to value names. "*" means all values.
using ValueSets = std::map<std::string, Strings>;

/// A set of variants: every combination of `axes`, alone and with each single value of `each`.
struct Block {
  Strings compilers;  ///< Families or ids. If empty, every compiler that has the block's axes.
  ValueSets axes;
  ValueSets each;
  Strings precisions;       ///< If empty, all precisions are used.
  bool only_pairs = false;  ///< If true, only so many are kept that each pair of values occurs.
};

struct Matrix {
  std::string name;
  std::vector<Block> blocks;
  /// If not empty, these replace `blocks` for each compiler after the first of its family.
  std::vector<Block> other_versions;
  std::vector<ValueSets> exclude;  ///< A configuration that matches all of one entry is left out.
};

/// Parses a matrix. Throws Error with the cause and the place, such as "blocks[2].axes.opt".
Matrix parse_matrix(const Json& json, const Catalog& known);
/// Loads a matrix from a file, or by its name in variants/matrices/.
Matrix load_matrix(const std::string& name_or_file, const Catalog& known);

/// Parses filters such as "opt=O2,O3".
ValueSets parse_axis_filters(const Strings& filters, const Catalog& known);

}  // namespace fpmatrix::plan
