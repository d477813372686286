#include "driver/toolchain/command_line.hpp"

#include "support/error.hpp"

namespace fpmatrix::toolchain {
namespace {

using Value = OptionRule::Value;

Argument with_next_word(const OptionRule& rule, const std::string& word, const std::string& value) {
  const Strings usual = rule.value == Value::apart
                            ? Strings{rule.name, value}
                            : Strings{rule.name + (rule.value == Value::equals ? "=" : "") + value};
  return {{word, value}, usual, &rule, value};
}

/// Parses a one-word argument. It may include a value, as in --fmad=false, -Iinclude or
/// -isystem/usr.
Argument single_word(const std::string& word, const Family& family) {
  const std::size_t equals = std::min(word.find('='), word.size());
  if (const auto found = family.options.find(word.substr(0, equals));
      found != family.options.end()) {
    const OptionRule& rule = found->second;
    return {{word},
            {rule.name + word.substr(equals)},
            &rule,
            word.substr(std::min(equals + 1, word.size()))};
  }
  for (const auto& [spelling, rule] : family.options) {
    const bool can_join =
        rule.value == Value::joined || (rule.value == Value::apart && rule.is_path);
    if (can_join && word.starts_with(spelling))
      return {{word}, {word}, &rule, word.substr(spelling.size())};
  }
  return {{word}, {word}};
}

}  // namespace

std::vector<Argument> parse_arguments(const Strings& words, const Family& family) {
  std::vector<Argument> arguments;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto found = family.options.find(words[i]);
    if (found != family.options.end() && found->second.value != Value::none &&
        i + 1 < words.size()) {
      arguments.push_back(with_next_word(found->second, words[i], words[i + 1]));
      ++i;
    } else {
      arguments.push_back(single_word(words[i], family));
    }
  }
  return arguments;
}

std::vector<Argument> front_end_arguments(const Strings& words, const Family& family) {
  Strings opened;
  for (const Argument& argument : parse_arguments(words, family)) {
    append(opened, argument.has_role("front-end") ? Strings{argument.value} : argument.typed);
  }
  return parse_arguments(opened, family);
}

Strings with_response_files(const Strings& words, const fs::path& folder, int depth) {
  constexpr int deepest = 16;
  Strings all;
  const auto open = [&](const fs::path& file) {
    if (depth == deepest) throw Error("the response file {} includes itself", file.string());
    if (!fs::is_regular_file(file))
      throw Error("the build reads options from {}, which is missing", file.string());
    append(all, with_response_files(shell_split(read_file(file)), folder, depth + 1));
  };
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const std::string name = word.substr(0, word.find('='));
    if ((name == "--options-file" || name == "-optf") && (name != word || i + 1 < words.size())) {
      const std::string files = name == word ? words[++i] : word.substr(name.size() + 1);
      for (const std::string_view file : split(files, ',')) open(folder / file);
    } else if (word.starts_with('@') && fs::is_regular_file(folder / word.substr(1))) {
      open(folder / word.substr(1));
    } else if (!word.starts_with('@') || !word.ends_with(".modmap")) {
      // CMake writes its map of C++ modules only while it builds.
      all.push_back(word);
    }
  }
  return all;
}

std::optional<Strings> flags_for_host(const Argument& argument) {
  if (!argument.usual.front().starts_with(host_prefix)) return std::nullopt;
  return shell_split(replace_all(argument.usual.front().substr(host_prefix.size()), ",", " "));
}

}  // namespace fpmatrix::toolchain
