#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix::plan {

/// Axis name to value name.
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
  std::vector<Spelling> spellings;  ///< The first that fits is used; the last fits all.
  bool umbrella = false;            ///< Its flags stand for those of the values that it implies.
  Strings cpu_features;
  Probing probing = Probing::must_change_code;
  AxisChoices probe_context;  ///< The choices under which the flag has something to do.
};

struct Axis {
  std::string name;
  std::string about;
  std::vector<AxisValue> values;  ///< The first is the default.
  std::string strict;             ///< The value that computes as the source is written.
  bool ordered = false;           ///< Each value includes the ones before it.
  bool undo_only = false;         ///< Serves to separate causes, and is not named as one.
  std::string needs;              ///< It can matter only to code that uses this.
  Strings mechanisms;             ///< What it may cause; the code's evidence decides.

  [[nodiscard]] const std::string& default_value() const { return values.front().name; }
  [[nodiscard]] Strings value_names() const;
  /// Ignores letter case. Throws Error for an unknown name.
  [[nodiscard]] const AxisValue& value(const std::string& wanted) const;
  [[nodiscard]] std::size_t rank(const std::string& wanted) const {
    return &value(wanted) - values.data();
  }
};

/// The axes of one back end, in the order of their flags. They are undone in the reverse order.
struct AxisSet {
  std::string backend;
  Strings families;
  Strings side_effects;  ///< Mechanisms that any of its axes may set off.
  std::vector<Axis> axes;
  bool optional = false;  ///< Takes part only where it is named.
  bool replayed = false;  ///< Its code is not read: the evidence is a replay of its arithmetic.

  [[nodiscard]] const Axis* find(const std::string& name) const;
};

struct Mechanism {
  std::string title;
  std::string summary;
  std::string explanation;
  std::map<std::string, std::string> turn_off;  ///< By compiler family.
  Strings operations;  ///< The kinds of operation in the source that it can affect.
  /// If it needs no flag, its place among such mechanisms, the likeliest first. Otherwise 0.
  int rank_without_flags = 0;
  bool is_circumstantial = false;    ///< It shows only as rewritten arithmetic.
  bool moves_between_lines = false;  ///< Compilers may list its instructions under a nearby line.
};

struct Catalog {
  std::vector<AxisSet> backends;
  std::map<std::string, Mechanism> mechanisms;

  [[nodiscard]] const AxisSet& axes_of(const std::string& family) const;
  /// Returns an empty entry for an unknown id.
  [[nodiscard]] const Mechanism& mechanism(const std::string& id) const;
  /// Returns the ids of the mechanisms that need no flag, the likeliest first.
  [[nodiscard]] Strings mechanisms_without_flags() const;
  [[nodiscard]] Strings axis_names() const;
  [[nodiscard]] Strings families() const;
};

/// Reads axes.json and mechanisms.json in `folder`.
Catalog load_catalog(const fs::path& folder);
/// The catalog that ships in variants/.
const Catalog& catalog();

}  // namespace fpmatrix::plan
