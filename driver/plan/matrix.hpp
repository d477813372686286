#pragma once

#include <map>
#include <string>
#include <vector>

#include "driver/plan/catalog.hpp"
#include "support/json.hpp"

namespace fpmatrix::plan {

/// Axis name to value names; "*" is all of them.
using ValueSets = std::map<std::string, Strings>;

/// The product of `axes`, alone and with each single value of `each`.
struct Block {
  Strings compilers;  ///< Families or ids. Empty: every compiler that has the block's axes.
  ValueSets axes;
  ValueSets each;
  Strings precisions;  ///< Empty: all.
};

struct Matrix {
  std::string name;
  std::vector<Block> blocks;
  /// If there are any, they replace `blocks` for a family's further versions.
  std::vector<Block> other_versions;
  std::vector<ValueSets> exclude;  ///< A configuration that matches all of one entry is left out.
};

/// Throws Error with the place, such as "blocks[2].axes.opt", and the cause.
Matrix parse_matrix(const Json& json, const Catalog& known);
/// A name in variants/matrices/, or a file.
Matrix load_matrix(const std::string& name_or_file, const Catalog& known);

/// Reads words such as "opt=O2,O3".
ValueSets parse_axis_filters(const Strings& filters, const Catalog& known);

}  // namespace fpmatrix::plan
