#include "driver/check/own_flags.hpp"

#include <fmt/format.h>

#include <regex>

#include "driver/check/changes.hpp"
#include "support/minimise.hpp"

namespace fpmatrix::check {
namespace {

using program::Link;

std::string link_name(std::size_t index) {
  return fmt::format("(link {})", index + 1);
}

/// Returns the flags that can change the generated code, with their paths made portable.
Strings compile_choices(const Strings& flags, const InputScanner& scanner) {
  // Baselines store the words that this leaves, so the rule must not follow the table of options.
  static const std::regex names_path(
      "(-I|-J|-isystem|-iquote|-idirafter|-include|-f\\w+-prefix-map=)(.*)");
  Strings kept;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (std::smatch match; !std::regex_match(flags[i], match, names_path)) {
      kept.push_back(flags[i]);
    } else if (match[2].length() == 0) {
      ++i;
    }
  }
  return scanner.portable(kept);
}

Strings link_choices(const Link& link, const InputScanner& scanner) {
  static const std::regex choice("-[fmOl].*");
  Strings flags = compile_choices(link.texts(), scanner);
  std::erase_if(flags, [](const std::string& flag) { return !std::regex_match(flag, choice); });
  return flags;
}

Strings recorded_or(const Record& then, const std::string& name, const Strings& today) {
  return then.source_flags.contains(name) ? shell_split(then.source_flags.at(name)) : today;
}

/// Removes from a link the flags added since the baseline, and notes the added and removed flags in
/// `edit`.
void take_new_link_flags(program::Program& program, std::size_t index, const Record& then,
                         const InputScanner& scanner, FlagEdit& edit) {
  Link& link = program.links[index];
  const Strings today = link_choices(link, scanner);
  add_difference(edit, recorded_or(then, link_name(index), today), today);
  std::erase_if(link.words,
                [&](const Link::Word& word) { return contains(edit.added, word.text); });
}

void keep_sources(program::Program& program, const std::vector<std::size_t>& kept,
                  const std::vector<fs::path>& objects) {
  for (Link& link : program.links) {
    for (Link::Word& word : link.words) {
      if (!word.source) continue;
      const auto at = std::find(kept.begin(), kept.end(), *word.source);
      word = at == kept.end() ? Link::Word{objects[*word.source]}
                              : Link::Word{.source = at - kept.begin()};
    }
  }
  program.sources = select(program.sources, kept);
}

}  // namespace

Facts own_flags(const program::Program& program, const InputScanner& scanner) {
  Facts flags;
  for (const program::Source& source : program.sources) {
    flags[scanner.name_of(source.path())] = shell_join(compile_choices(source.flags, scanner));
  }
  for (std::size_t i = 0; i < program.links.size(); ++i) {
    if (program.links[i].kind == Link::Kind::archive) continue;
    flags[link_name(i)] = shell_join(link_choices(program.links[i], scanner));
  }
  return flags;
}

program::Program with_recorded_flags(program::Program program, const Record& then,
                                     const InputScanner& scanner) {
  for (program::Source& source : program.sources) {
    const Strings today = compile_choices(source.flags, scanner);
    const Strings recorded = recorded_or(then, scanner.name_of(source.path()), today);
    if (recorded == today) continue;
    // Recorded flags have portable paths. Map each back to today's flag, which has the real path.
    Facts spelled;
    std::erase_if(source.flags, [&](const std::string& flag) {
      spelled[scanner.portable(flag)] = flag;
      return contains(today, scanner.portable(flag));
    });
    for (const std::string& flag : recorded) {
      source.flags.push_back(spelled.contains(flag) ? spelled.at(flag) : flag);
    }
  }
  for (std::size_t i = 0; i < program.links.size(); ++i) {
    FlagEdit edit;
    take_new_link_flags(program, i, then, scanner, edit);
    for (const std::string& flag : edit.removed) program.links[i].words.push_back({flag});
  }
  return program;
}

void lift_changed_flags(explain::ExplainRequest& pair, const Record& then,
                        const std::vector<fs::path>& objects, const InputScanner& scanner) {
  program::Program& program = pair.program;
  const bool same_build = pair.a.build.words() == pair.b.build.words();
  FlagEdit compiling;
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < program.sources.size(); ++i) {
    program::Source& source = program.sources[i];
    const Strings today = compile_choices(source.flags, scanner);
    const Strings recorded = recorded_or(then, scanner.name_of(source.path()), today);
    // Fortran and CUDA sources are always kept, because their modules and device code are needed as
    // well as their objects.
    const bool is_plain = source.language <= program::Language::cxx;
    if (recorded == today && same_build && is_plain) continue;
    kept.push_back(i);
    add_difference(compiling, recorded, today);
    std::erase_if(source.flags, [&](const std::string& flag) {
      return contains(compiling.added, scanner.portable(flag));
    });
  }
  if (!kept.empty()) keep_sources(program, kept, objects);
  FlagEdit linking;
  for (std::size_t i = 0; i < program.links.size(); ++i) {
    take_new_link_flags(program, i, then, scanner, linking);
  }
  const auto prepend = [](program::Recipe& recipe, Strings compile, Strings link) {
    append(compile, recipe.build.flags);
    append(link, recipe.build.flags);
    recipe.build.flags = compile;
    if (link != compile) recipe.link_flags = link;
  };
  prepend(pair.a, compiling.removed, linking.removed);
  prepend(pair.b, compiling.added, linking.added);
}

}  // namespace fpmatrix::check
