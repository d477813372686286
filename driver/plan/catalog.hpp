#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix::plan {

/// Maps each axis name to a value name.
using AxisChoices = std::map<std::string, std::string>;

/// The flags that select a value, for one compiler family or for all.
struct Spelling {
  std::string family;
  AxisChoices when;
  Strings compile;
  Strings link;
  AxisChoices implies;
};

enum class Probing { must_change_code, must_be_accepted, none };

struct AxisValue {
  std::string name;
  std::vector<Spelling> spellings;  ///< The first match is used. The last one always matches.
  bool umbrella = false;  ///< Whether its flags replace those of the values that it implies.
  Strings cpu_features;
  Probing probing = Probing::must_change_code;
  AxisChoices probe_context;  ///< The other choices that the flag needs in order to have an effect.
};

struct Axis {
  std::string name;
  std::string about;
  std::vector<AxisValue> values;  ///< The first is the default.
  std::string strict;             ///< The value that computes as the source is written.
  bool ordered = false;           ///< Whether each value includes the ones before it.
  bool undo_only = false;  ///< If true, it only separates causes, and is never reported as one.
  std::string needs;       ///< If set, the axis affects only code that uses this feature.
  Strings mechanisms;  ///< The mechanisms that it may cause. Evidence in the code decides which.

  [[nodiscard]] const std::string& default_value() const { return values.front().name; }
  [[nodiscard]] Strings value_names() const;
  /// Returns the named value, ignoring letter case. Throws Error for an unknown name.
  [[nodiscard]] const AxisValue& value(const std::string& wanted) const;
  [[nodiscard]] std::size_t rank(const std::string& wanted) const {
    return &value(wanted) - values.data();
  }
};

/// The axes of one back end, in the order of their flags. They are undone in the reverse order.
struct AxisSet {
  std::string backend;
  Strings families;
  Strings side_effects;  ///< Mechanisms that any of its axes may trigger.
  std::vector<Axis> axes;
  bool optional = false;  ///< If true, it is used only when it is asked for by name.
  /// If true, its code is not read, and the evidence is a replay of its arithmetic.
  bool replayed = false;

  [[nodiscard]] const Axis* find(const std::string& name) const;
};

/// How much of what a mechanism does is rounding.
enum class RoundingShare {
  none,
  mostly,  ///< It usually acts like rounding, but can lose accuracy.
  only,    ///< It computes the same operations, and rounds them differently.
};

struct Mechanism {
  std::string title;
  std::string summary;
  std::string explanation;
  std::map<std::string, std::string> turn_off;  ///< The flags that turn it off, by compiler family.
  Strings operations;  ///< The kinds of operation in the source that it can affect.
  /// If it needs no flag, its place among such mechanisms, the likeliest first. Otherwise 0.
  int rank_without_flags = 0;
  bool is_circumstantial = false;    ///< Whether it shows only as rewritten arithmetic.
  bool moves_between_lines = false;  ///< Compilers may list its instructions under a nearby line.
  RoundingShare rounding = RoundingShare::none;
};

struct Catalog {
  std::vector<AxisSet> backends;
  std::map<std::string, Mechanism> mechanisms;

  [[nodiscard]] const AxisSet& axes_of(const std::string& family) const;
  /// Returns the mechanism with this id, or an empty entry if the id is unknown.
  [[nodiscard]] const Mechanism& mechanism(const std::string& id) const;
  /// Returns the ids of the mechanisms that need no flag, the likeliest first.
  [[nodiscard]] Strings mechanisms_without_flags() const;
  [[nodiscard]] Strings axis_names() const;
  [[nodiscard]] Strings families() const;
};

/// Reads axes.json and mechanisms.json in `folder`.
Catalog load_catalog(const fs::path& folder);
/// Returns the catalog that ships in variants/.
const Catalog& catalog();

}  // namespace fpmatrix::plan
