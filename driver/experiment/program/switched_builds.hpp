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
  bool is_users = true;  ///< False for a library's line that is not inlined into the user's code.
};

/// A build in which each instruction of one mechanism can be turned off.
struct SwitchedBuild {
  std::vector<SwitchSite> sites;
  Mixtures mixtures;  ///< Its parts are the sites. It is empty if the build could not be made.
  Trial all_off;
  /// Returns a mark for each site, once `all_off` has run. The mark is 0 if the site cannot matter,
  /// and otherwise grows in the order in which the sites were reached. If this is not set, any site
  /// may matter.
  std::function<std::vector<std::uint32_t>()> marks;
  Strings notes;
};

/// A change to each source's assembly, which is made before switches are added.
struct AssemblyEdit {
  std::function<std::string(std::size_t source, std::string_view assembly)> apply;
  std::string runtime;  ///< The file in kernels/runners/ that the changed code calls.
};

/// These add switches to the mechanism's instructions in the given sources of `loose`, except for
/// the instructions that `strict` has too.
SwitchedBuild switch_host_code(ProgramBuilds& builds, CodeView& code, const Recipe& loose,
                               const Recipe& strict, const Subset& sources,
                               assembly::SwitchKind mechanism, const AssemblyEdit& edit = {});
SwitchedBuild switch_device_code(ProgramBuilds& builds, CodeView& code, const Recipe& loose,
                                 const Recipe& strict, const Subset& sources,
                                 assembly::SwitchKind mechanism);

/// Returns whether the source can have switches: gcc or clang must compile it, to 64-bit x86 in
/// AT&T syntax.
bool takes_switches(const ProgramBuilds& builds, const Recipe& recipe, std::size_t source);

/// Compiles the sources to assembly, with the flags that switches need. Throws Error on failure.
Strings switchable_assembly(ProgramBuilds& builds, const Recipe& recipe, const Subset& sources,
                            bool separates_functions);

/// Returns such assembly of every source, and for a CUDA source that of its host code. Throws Error
/// if some source has none that can be edited.
Strings host_assembly(ProgramBuilds& builds, const Recipe& recipe);

/// Returns the recipe with each of these sources replaced by assembly files, and linked with these
/// files of kernels/runners/. Throws Error if it does not build.
Recipe with_assembly(ProgramBuilds& builds, Recipe recipe,
                     const std::map<std::size_t, Strings>& texts,
                     const Strings& runtimes = {"switches.c"});

/// Writes the text to a file named by its digest, unless that exists, and returns the path.
fs::path write_by_content(const fs::path& folder, const std::string& text, const char* extension);

/// Returns a trial that runs the recipe with its switches in these states.
Trial switched_trial(const ProgramBuilds& builds, const Recipe& recipe,
                     const std::vector<assembly::SwitchState>& states);

/// Returns a note like "2 instructions cannot be switched, such as vfmaddsd at main.c:7".
std::string unswitched_note(std::size_t count, const std::string& mnemonic,
                            const code::SourceLine& place);

}  // namespace fpmatrix::experiment
