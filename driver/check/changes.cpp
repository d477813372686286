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

/// Calls `describe(key, before, after)` where the two differ. What one side lacks is empty.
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

std::string file_news(const std::string& name, const std::string& before,
                      const std::string& after) {
  return name + (before.empty() ? " (new)" : after.empty() ? " (gone)" : "");
}

}  // namespace

FlagEdit source_flag_edit(const Record& then, const Record& now) {
  FlagEdit edit;
  for (const auto& [source, text] : now.source_flags) {
    const auto old = then.source_flags.find(source);
    if (old == then.source_flags.end() || old->second == text) continue;
    add_missing(edit.added, shell_split(text), shell_split(old->second));
    add_missing(edit.removed, shell_split(old->second), shell_split(text));
  }
  return edit;
}

std::vector<Change> build_changes(const Record& then, const Record& now) {
  std::vector<Change> changes;
  if (then.version != now.version || then.compiler != now.compiler) {
    const bool renamed = then.version == now.version;
    changes.push_back(
        {"compiler", fmt::format("from {} to {}", renamed ? then.compiler : then.version,
                                 renamed ? now.compiler : now.version)});
  }
  if (then.flags != now.flags) {
    FlagEdit edit;
    add_missing(edit.added, now.flags, then.flags);
    add_missing(edit.removed, then.flags, now.flags);
    changes.push_back({"flags", edit_text(edit)});
  }
  if (const Strings sources = edited_sources(then.source_flags, now.source_flags);
      !sources.empty()) {
    changes.push_back({"flags", fmt::format("the project's, for {}: {}", some_of(sources),
                                            edit_text(source_flag_edit(then, now)))});
  }
  return changes;
}

std::vector<Change> other_changes(const Circumstances& then, const Circumstances& now) {
  const auto source = [](const std::string& name, auto& before, auto& after) {
    // A header may be read by another of the baseline's builds alone.
    return after.empty() && fs::exists(name) ? "" : file_news(name, before, after);
  };
  const auto input = [](const std::string& key, auto& before, auto& after) {
    return key == "arguments" || key == "size" ? from_to(key, before, after)
                                               : file_news(key, before, after);
  };
  std::vector<Change> changes;
  for (const auto& [kind, texts] :
       {std::pair("source", differing(then.sources, now.sources, source)),
        std::pair("inputs", differing(then.inputs, now.inputs, input)),
        std::pair("machine", differing(then.machine, now.machine, from_to))}) {
    if (!texts.empty()) changes.push_back({kind, some_of(texts)});
  }
  return changes;
}

Strings edited_sources(const Facts& then, const Facts& now) {
  return differing(then, now, [](const std::string& name, auto& before, auto& after) {
    return before.empty() || after.empty() ? "" : name;
  });
}

}  // namespace fpmatrix::check
