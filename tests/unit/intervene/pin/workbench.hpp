#pragma once

#include <gtest/gtest.h>

#include <map>
#include <memory>
#include <string>

#include "driver/intervene/source/pin/pin.hpp"
#include "support/process.hpp"
#include "tests/unit/x86_only.hpp"

namespace fpmatrix::pin {

/// Returns the flags, after a space, if the host is x86. AArch64 has FMA and vectors without any.
inline std::string on_x86(const std::string& flags) {
  return host_is_x86 ? " " + flags : "";
}

/// A program in a scratch folder, which can be built as A, as B, or as B with lines pinned.
class Workbench {
 public:
  /// Files whose names end in .c, .cpp or .cu are the units. `shared` are flags for both sides.
  Workbench(const std::map<std::string, std::string>& files, const std::string& a,
            const std::string& b, const std::string& shared = "")
      : a_(shell_split(a + " " + shared)), b_(shell_split(b + " " + shared)) {
    for (const auto& [name, text] : files) {
      write_file(root() / name, text);
      const std::map<fs::path, Language> languages{
          {".c", Language::c}, {".cpp", Language::cxx}, {".cu", Language::cuda}};
      const auto language = languages.find(fs::path(name).extension());
      if (language == languages.end()) continue;
      units_.push_back({name, language->second, {b_.begin() + 1, b_.end()}, root()});
    }
    pinner = std::make_unique<Pinner>(units_, scratch_.path() / "pin");
  }

  [[nodiscard]] fs::path root() const { return fs::canonical(scratch_.path()) / "user's tree"; }
  [[nodiscard]] fs::path source_copy() const { return scratch_.path() / "mirror"; }
  [[nodiscard]] Line line(const std::string& file, int number) const {
    return {root() / file, number};
  }

  std::string output_a() { return output(a_, unchanged(), {}); }
  std::string output_b() { return output(b_, unchanged(), {}); }
  std::string output_patched(const Patch& patch) {
    return output(b_, pinner->write(source_copy(), patch), {});
  }

  /// Gives up on what does not compile, as explain does; notes() then tells.
  std::string output_pinned(const Lines& lines) {
    build::Builder builder(scratch_.path() / "build", 2);
    const auto runtime = pinner->build_runtime(builder, side(a_), side(b_));
    for (;;) {
      std::string result = output(b_, pinner->write(source_copy(), lines), runtime);
      if (!result.starts_with(failure) || !pinner->give_up_on(result)) return result;
      log += result;
    }
  }

  std::unique_ptr<Pinner> pinner;
  std::string log;
  inline static const std::string failure = "does not compile: ";

 private:
  static PinnedBuild side(const Strings& command) {
    return {{{Language::c, command}, {Language::cxx, command}, {Language::cuda, command}}, command};
  }

  [[nodiscard]] SourceCopy unchanged() const {
    SourceCopy same{units_};
    for (Unit& unit : same.units) unit.flags.clear();
    return same;
  }

  std::string output(Strings command, const SourceCopy& source_copy,
                     const std::vector<fs::path>& objects) {
    command.insert(command.begin() + 1, source_copy.units[0].flags.begin(),
                   source_copy.units[0].flags.end());
    for (const Unit& unit : source_copy.units) command.push_back(unit.source);
    command.insert(command.end(), objects.begin(), objects.end());
    const fs::path program = scratch_.path() / "program";
    append(command, {"-lm", "-o", program});
    const Finished built =
        run_process({.words = command, .folder = root(), .environment = {{"LC_ALL", "C"}}});
    if (!built.ok()) return failure + built.err;
    const Finished ran = run_process({.words = {program}, .timeout_seconds = 60});
    return ran.ok() ? ran.out : ran.out + ran.describe();
  }

  ScratchFolder scratch_;
  Strings a_;
  Strings b_;
  std::vector<Unit> units_;
};

inline std::string sample(const std::string& name) {
  return read_file(fs::path(FPMATRIX_SOURCE_DIR) / "tests/unit/intervene/pin/programs" / name);
}

/// The numbers of the lines that hold `mark`.
inline std::set<int> lines_with(const std::string& text, const std::string& mark) {
  std::set<int> numbers;
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (has_text(line, mark)) numbers.insert(number);
  }
  return numbers;
}

inline std::set<int> numbers_of(const Lines& lines) {
  std::set<int> numbers;
  for (const Line& line : lines) numbers.insert(line.line);
  return numbers;
}

class PinTest : public testing::Test {
 protected:
  void SetUp() override {
    if (const std::string reason = unavailable_reason(); !reason.empty()) GTEST_SKIP() << reason;
    if (host_is_x86 && !HAS_X86_FEATURE("fma")) GTEST_SKIP() << "this processor has no FMA";
  }
};

}  // namespace fpmatrix::pin
