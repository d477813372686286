#pragma once

#include "driver/experiment/program/code_view.hpp"
#include "driver/experiment/program/program_experiments.hpp"
#include "driver/intervene/assembly/switch_table.hpp"
#include "driver/intervene/assembly/x86_forms.hpp"

// Builds whose parts are switched at run time. docs/switches.md describes them.
namespace fpmatrix::experiment {

/// An instruction that has a switch.
struct SwitchSite {
  pin::Line line;
  std::string function;
  bool is_users = true;  ///< False for a line of a library that is not inlined into the user's.
};

/// A build in which each instruction of one mechanism can be turned off.
struct SwitchedBuild {
  std::vector<SwitchSite> sites;
  Mixtures mixtures;  ///< Its parts are the sites. It is empty if the build could not be made.
  Trial all_off;
  /// After `all_off` has run: for each site 0 if it cannot matter, or else a number that grows in
  /// the order in which the sites were met. Without it, any site may matter.
  std::function<std::vector<std::uint32_t>()> marks;
  Strings notes;
};

/// These switch the mechanism's instructions in some sources of `loose`, but not those that
/// `strict` has too.
SwitchedBuild switch_host_code(ProgramBuilds& builds, CodeView& code, const Recipe& loose,
                               const Recipe& strict, const Subset& sources,
                               assembly::SwitchKind mechanism);
SwitchedBuild switch_device_code(ProgramBuilds& builds, CodeView& code, const Recipe& loose,
                                 const Recipe& strict, const Subset& sources,
                                 assembly::SwitchKind mechanism);

/// Whether gcc or clang compiles the source, to 64-bit x86 in AT&T's syntax.
bool takes_switches(const ProgramBuilds& builds, const Recipe& recipe, std::size_t source);

/// The assembly of these sources, with the flags that switches need. Throws Error if it fails.
Strings switchable_assembly(ProgramBuilds& builds, const Recipe& recipe, const Subset& sources,
                            bool separates_functions);

/// The recipe with each of these sources replaced by assembly files, and with the code that sets
/// switches. Throws Error if it cannot be built.
Recipe with_assembly(ProgramBuilds& builds, Recipe recipe,
                     const std::map<std::size_t, Strings>& texts);

/// Writes a file under the digest of its content, unless it is there.
fs::path write_by_content(const fs::path& folder, const std::string& text, const char* extension);

/// A run of a recipe with switches, in these states.
Trial switched_trial(const ProgramBuilds& builds, const Recipe& recipe,
                     const std::vector<assembly::SwitchState>& states);

/// "2 instructions cannot be switched, the first is vfmaddsd at main.c:7".
std::string unswitched_note(std::size_t count, const std::string& mnemonic,
                            const code::SourceLine& place);

}  // namespace fpmatrix::experiment
