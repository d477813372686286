#include <CLI/CLI.hpp>
#include <type_traits>

#include "driver/commands/commands.hpp"
#include "driver/commands/manual.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/interrupt.hpp"
#include "support/parallel.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::commands {
namespace {

constexpr int trouble_status = 2;
constexpr int interrupt_status = 130;

CLI::Validator at_least(double least) {
  return {[least](const std::string& text) {
            double value = 0;
            if (CLI::detail::lexical_cast(text, value) && value >= least) return std::string();
            return fmt::format("'{}' is not a number of at least {}", text, least);
          },
          ""};
}

void declare(CLI::App& app, const Option& option) {
  const auto add = [&]<class Value>(Value* value) {
    if constexpr (std::is_same_v<Value, bool>) {
      return app.add_flag(option.names, *value, option.help);
    } else {
      CLI::Option* added = app.add_option(option.names, *value, option.help);
      if constexpr (std::is_same_v<Value, Strings>) {
        // Take one value each time. Otherwise "-I include main.c" would treat main.c as a folder.
        if (!option.is_positional()) added->allow_extra_args(option.takes_several);
      } else {
        added->capture_default_str();
      }
      if constexpr (std::is_arithmetic_v<Value>) added->check(at_least(option.least));
      return added->type_name(option.placeholder);
    }
  };
  CLI::Option* added = std::visit(add, option.value)->required(option.required);
  if (!option.choices.empty()) added->transform(CLI::IsMember(option.choices, CLI::ignore_case));
}

/// Writes the man page and the shell completions, at the paths that they have under share/.
void write_manual(const fs::path& folder, const std::vector<Subcommand>& commands) {
  write_file(folder / "man/man1/fpmatrix.1", man_page(commands));
  write_file(folder / "bash-completion/completions/fpmatrix", bash_completion(commands));
  write_file(folder / "zsh/vendor-completions/_fpmatrix", zsh_completion(commands));
}

int run(Strings words) {
  Context context{.jobs = available_cores()};
  if (const auto rest = std::find(words.begin(), words.end(), "--"); rest != words.end()) {
    context.program_arguments.assign(rest + 1, words.end());
    words.erase(rest, words.end());
  }
  CLI::App app("Why do two builds print different numbers?", "fpmatrix");
  app.set_version_flag("--version", "fpmatrix " FPMATRIX_VERSION);
  app.require_subcommand(0, 1);
  std::string colour = "auto";
  bool no_shortcuts = false;
  // Only the build system uses this option. The empty group hides it from --help.
  std::string manual_folder;
  app.add_option("--write-manual", manual_folder)->group("");
  std::vector<Subcommand> commands = subcommands();
  for (Subcommand& command : commands) {
    append(command.options,
           {{"-j,--jobs", &context.jobs, "Commands to run at once", "N", {}, false, 1},
            {"--color", &colour, "When to colour", "WHEN", {"auto", "always", "never"}}});
    if (contains(Strings{"study", "explain", "check"}, command.name)) {
      command.options.push_back(
          {"--no-shortcuts", &no_shortcuts,
           "Build and run everything afresh, and share nothing: slower, with the same answer"});
    }
    CLI::App& parser = *app.add_subcommand(command.name, command.help);
    for (const Option& option : command.options) declare(parser, option);
  }
  try {
    app.parse(Strings(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : trouble_status;
  }
  if (!manual_folder.empty()) {
    write_manual(manual_folder, commands);
    return 0;
  }
  takes_shortcuts = !no_shortcuts;
  context.paint = Painter::for_stdout(colour == "auto"     ? ColourMode::automatic
                                      : colour == "always" ? ColourMode::always
                                                           : ColourMode::never);
  for (const Subcommand& command : commands) {
    if (app.got_subcommand(command.name)) return command.run(context);
  }
  fmt::print(stderr, "{}", app.help());
  return trouble_status;
}

}  // namespace
}  // namespace fpmatrix::commands

int main(int argc, char** argv) {
  using namespace fpmatrix;
  catch_interrupts();
  try {
    add_own_tools_to_path();
    return commands::run(Strings(argv + 1, argv + argc));
  } catch (const Interrupted&) {
    fmt::print(stderr, "fpmatrix: interrupted\n");
    return commands::interrupt_status;
  } catch (const std::exception& error) {
    fmt::print(stderr, "fpmatrix: error: {}\n", message_of(error));
    return commands::trouble_status;
  }
}
