#include "driver/check/changes.hpp"

#include <fmt/format.h>

namespace fpmatrix::check {
namespace {

constexpr std::size_t names_shown = 8;

std::string some_of(Strings names) {
  if (names.size() > names_shown) {
    const std::size_t more = names.size() - names_shown;
    names.resize(names_shown);
    names.push_back(fmt::format("and {} more", more));
  }
  return join(names, ", ");
}

void add_missing(Strings& found, const Strings& flags, const Strings& from) {
  for (const std::string& flag : flags) {
    if (!contains(from, flag) && !contains(found, flag)) found.push_back(flag);
  }
}

std::string edit_text(const FlagEdit& edit) {
  Strings parts;
  if (!edit.added.empty()) parts.push_back("added " + shell_join(edit.added));
  if (!edit.removed.empty()) parts.push_back("removed " + shell_join(edit.removed));
  return parts.empty() ? "reordered" : join(parts, "; ");
}

/// Returns the non-empty results of `describe(key, before, after)` for each key whose value
/// differs. A missing value is passed as an empty string.
template <class Describe>
Strings differing(const Facts& then, const Facts& now, const Describe& describe) {
  std::map<std::string, std::pair<std::string, std::string>> both;
  for (const auto& [key, value] : then) both[key].first = value;
  for (const auto& [key, value] : now) both[key].second = value;
  Strings texts;
  for (const auto& [key, values] : both) {
    if (values.first != values.second) texts.push_back(describe(key, values.first, values.second));
  }
  std::erase(texts, "");
  return texts;
}

std::string from_to(const std::string& key, const std::string& before, const std::string& after) {
  return fmt::format("{} from '{}' to '{}'", key, before, after);
}

std::string file_change_text(const std::string& name, const std::string& before,
                             const std::string& after) {
  return name + (before.empty() ? " (new)" : after.empty() ? " (gone)" : "");
}

}  // namespace

void add_difference(FlagEdit& edit, const Strings& then, const Strings& now) {
  add_missing(edit.added, now, then);
  add_missing(edit.removed, then, now);
}

std::vector<InputChange> build_changes(const Record& then, const Record& now) {
  std::vector<InputChange> changes;
  if (then.version != now.version || then.compiler != now.compiler) {
    const bool renamed = then.version == now.version;
    changes.push_back(
        {"compiler", fmt::format("from {} to {}", renamed ? then.compiler : then.version,
                                 renamed ? now.compiler : now.version)});
  } else if (then.other_compilers != now.other_compilers) {
    changes.push_back({"compiler", fmt::format("from {} to {}", some_of(then.other_compilers),
                                               some_of(now.other_compilers))});
  }
  if (then.flags != now.flags) {
    FlagEdit edit;
    add_difference(edit, then.flags, now.flags);
    changes.push_back({"flags", edit_text(edit)});
  }
  FlagEdit edit;
  const Strings sources = edited_sources(then.source_flags, now.source_flags);
  for (const std::string& name : sources) {
    add_difference(edit, shell_split(then.source_flags.at(name)),
                   shell_split(now.source_flags.at(name)));
  }
  if (!sources.empty()) {
    changes.push_back(
        {"flags", fmt::format("the project's, for {}: {}", some_of(sources), edit_text(edit))});
  }
  return changes;
}

std::vector<InputChange> other_changes(const Dependencies& then, const Dependencies& now) {
  const auto source = [](const std::string& name, auto& before, auto& after) {
    // A header that still exists is not gone: perhaps only another recorded build includes it.
    return after.empty() && fs::exists(name) ? "" : file_change_text(name, before, after);
  };
  const auto input = [](const std::string& key, auto& before, auto& after) {
    return key == "arguments" || key == "size" ? from_to(key, before, after)
                                               : file_change_text(key, before, after);
  };
  const auto machine = [](const std::string& key, auto& before, auto& after) {
    // The GPU and threads may be used only by another recorded build.
    return after.empty() && (key == "gpu" || key == "threads") ? "" : from_to(key, before, after);
  };
  std::vector<InputChange> changes;
  for (const auto& [kind, texts] :
       {std::pair("source", differing(then.sources, now.sources, source)),
        std::pair("inputs", differing(then.inputs, now.inputs, input)),
        std::pair("machine", differing(then.machine, now.machine, machine))}) {
    if (!texts.empty()) changes.push_back({kind, some_of(texts)});
  }
  return changes;
}

Strings edited_sources(const Facts& then, const Facts& now) {
  Strings names;
  for (const auto& [name, value] : now) {
    if (then.contains(name) && then.at(name) != value) names.push_back(name);
  }
  return names;
}

}  // namespace fpmatrix::check
