#pragma once

#include <gmock/gmock.h>

#include "driver/intervene/assembly/switch_table.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "tests/unit/x86_only.hpp"

namespace fpmatrix::assembly {

/// A temporary folder in which a program with switches is built and run.
class SwitchedProgram {
 public:
  /// The run-time part is in the folder as switches.o.
  SwitchedProgram() {
    static const std::string runtime = [&] {
      // A test program that was built on another machine is run from the root of the repository.
      const fs::path source = "kernels/runners/switches.c";
      const fs::path known = FPMATRIX_SOURCE_DIR / source;
      write("switches.c", read_file(fs::exists(known) ? known : source));
      shell("gcc -O1 -fPIC -c switches.c");
      return read("switches.o");
    }();
    write("switches.o", runtime);
  }

  void write(const std::string& name, std::string_view text) const { write_file(path(name), text); }
  [[nodiscard]] std::string read(const std::string& name) const { return read_file(path(name)); }
  [[nodiscard]] fs::path path(const std::string& name) const { return folder_.path() / name; }

  /// Returns the output of the command, which must succeed.
  std::string shell(const std::string& command) const {
    const Finished finished = run_process({.words = {"sh", "-c", command},
                                           .folder = folder_.path(),
                                           .environment = {{switches_variable, path("states")}},
                                           .timeout_seconds = 120});
    if (!finished.ok()) throw Error("{}: {}\n{}", command, finished.describe(), finished.err);
    return finished.out;
  }

  std::string run(const std::vector<SwitchState>& states,
                  const std::string& command = "./main") const {
    write("states", states_file(states));
    return shell(command);
  }
  [[nodiscard]] std::vector<std::uint32_t> marks() const { return marks_in(read("states")); }

 private:
  ScratchFolder folder_;
};

inline bool runs_avx2() {
  return HAS_X86_FEATURE("avx2") && HAS_X86_FEATURE("fma");
}

inline bool runs_avx512() {
  return HAS_X86_FEATURE("avx512vl") && HAS_X86_FEATURE("avx512bw");
}

}  // namespace fpmatrix::assembly
