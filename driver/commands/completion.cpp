#include <fmt/format.h>

#include "driver/commands/manual.hpp"

namespace fpmatrix::commands {
namespace {

Strings spellings_of(const Option& option) {
  const auto names = split(option.names, ',');
  return option.is_positional() ? Strings() : Strings(names.begin(), names.end());
}

bool takes_file(const Option& option) {
  return has_text(option.placeholder, "FILE") || has_text(option.placeholder, "PATH");
}

std::string bash_values(const Option& option) {
  if (!option.choices.empty()) return "words=" + shell_join({join(option.choices, " ")});
  if (takes_file(option)) return "return";
  return option.placeholder == "DIR" ? "compopt +o default -o dirnames; return"
                                     : "compopt +o default; return";
}

std::string zsh_spec(const Option& option, const std::string& name) {
  const std::string action = !option.choices.empty() ? "(" + join(option.choices, " ") + ")"
                             : takes_file(option) || option.is_positional() ? "_files"
                             : option.placeholder == "DIR"                  ? "_files -/"
                                                                            : " ";
  const std::string value =
      fmt::format(":{}:{}", replace_all(option.placeholder, ":", "\\:"), action);
  const std::string repeat = option.repeats() ? "*" : "";
  if (option.is_positional()) return repeat + value;
  const std::string help = replace_all(replace_all(option.help, "[", "\\["), "]", "\\]");
  if (!option.takes_value()) return fmt::format("{}[{}]", name, help);
  return fmt::format("{}{}{}[{}]{}", repeat, name, name.starts_with("--") ? "=" : "+", help, value);
}

}  // namespace

std::string bash_completion(const std::vector<Subcommand>& commands) {
  Strings names;
  std::string cases;
  for (const Subcommand& command : commands) {
    names.push_back(command.name);
    Strings all{"--help"};
    for (const Option& option : command.options) {
      for (const std::string& name : spellings_of(option)) {
        all.push_back(name);
        if (!option.takes_value()) continue;
        cases += fmt::format("    '{} {}') {} ;;\n", command.name, name, bash_values(option));
      }
    }
    cases += fmt::format("    '{} '*) [[ $word == -* ]] || return; words='{}' ;;\n", command.name,
                         join(all, " "));
  }
  return fmt::format(R"sh(_fpmatrix() {{
  local word=${{2#=}} before=$3 words=''
  COMPREPLY=()
  [[ $before != = ]] || before=${{COMP_WORDS[COMP_CWORD - 2]}}
  [[ " ${{COMP_WORDS[*]:0:COMP_CWORD}} " != *' -- '* ]] || return
  if ((COMP_CWORD == 1)); then words='{} --help --version'; else case "${{COMP_WORDS[1]}} $before" in
{}  esac; fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _fpmatrix fpmatrix
)sh",
                     join(names, " "), cases);
}

std::string zsh_completion(const std::vector<Subcommand>& commands) {
  Strings described;
  std::string cases;
  for (const Subcommand& command : commands) {
    described.push_back(command.name + ":" + command.help);
    cases += fmt::format("  {}) _arguments -S", command.name);
    for (const Option& option : command.options) {
      for (const std::string& name : option.is_positional() ? Strings{""} : spellings_of(option)) {
        cases += " \\\n    " + shell_join({zsh_spec(option, name)});
      }
    }
    cases += " ;;\n";
  }
  return fmt::format(R"sh(#compdef fpmatrix
if ((CURRENT == 2)); then
  local -a described=({})
  _describe command described
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)sh",
                     shell_join(described), cases);
}

}  // namespace fpmatrix::commands
