#include "driver/intervene/source/pin/runtime.hpp"

#include <algorithm>

#include "driver/intervene/source/pin/generate.hpp"
#include "driver/toolchain/compiler.hpp"
#include "driver/toolchain/probe.hpp"
#include "support/digest.hpp"
#include "support/process.hpp"

namespace fpmatrix::pin {
namespace {

toolchain::Compiler compiler_of(const Strings& command) {
  return toolchain::identify_compiler(command.at(0));
}

bool sets_its_own_modes(const ScannedProgram& program) {
  return std::any_of(program.files.begin(), program.files.end(), [](const auto& entry) {
    const Strings setters{"_mm_setcsr", "_MM_SET_FLUSH_ZERO", "_MM_SET_DENORMALS", "ldmxcsr",
                          "fldcw",      "_FPU_SETCW"};
    return std::any_of(setters.begin(), setters.end(), [&](const std::string& setter) {
      return has_text(entry.second.text, setter);
    });
  });
}

/// Returns the floating-point modes that a build sets at start-up. They follow from the start-up
/// files in the link, whichever flags added those. For nvcc they are read from the flags, because
/// nvcc does not pass these to its link.
StartupModes modes_of(const PinnedBuild& side, const ScannedProgram& program) {
  StartupModes modes{.known = !sets_its_own_modes(program)};
  if (side.link.empty() || compiler_of(side.link).is_cuda()) {
    modes.flushes = std::any_of(side.link.begin(), side.link.end(), [](const std::string& flag) {
      return has_text(flag, "-ffast-math") || has_text(flag, "-Ofast") ||
             has_text(flag, "-funsafe-math-optimizations");
    });
    return modes;
  }
  const std::string plan =
      toolchain::link_plan({.path = side.link.front()}, {side.link.begin() + 1, side.link.end()},
                           program.units.at(0).folder);
  modes.flushes = side.flushes_in_main || has_text(plan, "crtfastmath");
  modes.x87_bits = has_text(plan, "crtprec32") ? 32 : has_text(plan, "crtprec64") ? 64 : 80;
  return modes;
}

bool is_32_bit(const Strings& command) {
  const auto last = std::find_if(command.rbegin(), command.rend(), [](const std::string& flag) {
    return flag == "-m32" || flag == "-m64";
  });
  return last != command.rend() && *last == "-m32";
}

/// Returns the flags that combine B's word size with A's floating-point unit (x87 or SSE). clang
/// has no x87 arithmetic in 64-bit code.
Strings word_size_flags(const Strings& a, const Strings& b) {
  if (is_32_bit(a) == is_32_bit(b)) return {};
  const bool chosen = std::any_of(
      a.begin(), a.end(), [](const std::string& flag) { return flag.starts_with("-mfpmath="); });
  if (is_32_bit(b))
    return chosen ? Strings{"-m32", "-msse2"} : Strings{"-m32", "-msse2", "-mfpmath=sse"};
  Strings flags{"-m64"};
  if (!chosen) append(flags, compiler_of(a).traits().flags.x87_in_64_bit);
  return flags;
}

Strings compile_command(const Strings& a, const Strings& b, Language language, bool on_device) {
  Strings command = a;
  // objcopy cannot make gcc's unique symbols private.
  const toolchain::Compiler compiler = compiler_of(a);
  if (!compiler.is_cuda() || !on_device) append(command, compiler.traits().flags.pinned_operations);
  if (compiler.is_cuda()) {
    append(command, on_device ? Strings{"-w", "-rdc=true", "-x", "cu"}
                              : Strings{"-w", "-x", language == Language::c ? "c" : "c++"});
    return command;
  }
  append(command, word_size_flags(a, b));
  append(command, {"-w", "-g0", "-fPIC", "-fno-lto", "-fno-sanitize=all", "-x",
                   language == Language::c ? "c" : "c++"});
  return command;
}

}  // namespace

Runtime compile_runtime(const ScannedProgram& program, const Pins& pins, const PinnedBuild& a,
                        const PinnedBuild& b, const LineSwitches& switches, build::Builder& builder,
                        const fs::path& folder) {
  std::map<std::tuple<Language, bool, bool>, Pins> groups;
  for (const Pin* pin : pins) {
    for (const Language language : pin->languages) {
      if (pin->signatures(language).empty()) continue;
      groups[{language, pin->is_library(), false}].push_back(pin);
      if (!switches.empty()) groups[{language, pin->is_library(), true}].push_back(pin);
    }
  }
  StartupModes modes = modes_of(a, program);
  // Setting the modes is slow, and a program with switches calls many pins.
  if (!switches.empty() && modes == modes_of(b, program)) modes.known = false;
  Runtime runtime;
  for (const auto& [group, members] : groups) {
    const auto [language, library, as_twins] = group;
    const PinnedBuild& side = as_twins ? b : a;
    // gcc writes the file name unescaped around inline assembly, and the path may contain a quote.
    const std::string text = "#line 1 \"pinned-operations\"\n" +
                             runtime_source(members, language, modes, switches, as_twins);
    const fs::path source = folder / ("runtime-" + Digest().add(text).hex() + ".c");
    write_if_changed(source, text);
    Strings command = compile_command(side.compile.at(language), b.compile.at(language), language,
                                      language == Language::cuda && !library);
    append(command, {"-c", source, "-o", build::output_word});
    fs::path object = builder.add(
        {"pinned operations.o", command, {source}, side.tool_identity, program.units.at(0).folder});
    // Make the templates private, or the linker would keep one copy for both A's code and B's.
    if (language != Language::c && (library || language == Language::cxx)) {
      object = builder.add(
          {"pinned operations.private.o",
           {toolchain_program("objcopy", side.architecture), "--wildcard",
            "--keep-global-symbol=fpm_*", "--remove-section=.group", object, build::output_word},
           {object}});
    }
    runtime.objects.push_back(object);
  }
  builder.build("");
  for (const fs::path& object : runtime.objects) {
    const build::Outcome outcome = builder.outcome(object);
    if (!outcome.ok) runtime.errors += shell_join(outcome.command) + "\n" + outcome.log;
  }
  return runtime;
}

}  // namespace fpmatrix::pin
