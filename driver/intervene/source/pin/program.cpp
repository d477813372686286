#include "driver/intervene/source/pin/program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "driver/intervene/source/pin/libclang_search.hpp"
#include "driver/toolchain/probe.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"

namespace fpmatrix::pin {
namespace {

constexpr double scan_seconds = 300;

/// Returns the flags for headers that come with the compilers and not with libclang.
Strings toolchain_includes(const std::vector<Unit>& units) {
  const auto is_cuda = [](const Unit& unit) { return unit.language == Language::cuda; };
  return toolchain::builtin_include_flags(std::any_of(units.begin(), units.end(), is_cuda));
}

class Reader {
 public:
  Reader(std::vector<Unit> units, fs::path folder, int jobs)
      : program_{std::move(units)},
        folder_(std::move(folder)),
        jobs_(jobs),
        includes_(toolchain_includes(program_.units)) {}

  ScannedProgram read() {
    for (std::size_t unit = 0; unit < program_.units.size(); ++unit)
      program_.readings.push_back({unit});
    read_where([](const Reading&) { return true; });
    collect_files();
    for (std::size_t unit = 0; unit < program_.units.size(); ++unit) {
      if (is_cuda_with(unit, "__CUDA_ARCH__")) program_.readings.push_back({unit});
    }
    read_where([&](const Reading& reading) {
      return reading.scan.names.empty() ? is_device_pass(reading)
                                        : has_launch_in_header(reading.unit);
    });
    apply_expansions();
    read_where([&](const Reading& reading) {
      const auto& paths = program_.files_of_unit[reading.unit];
      return std::any_of(paths.begin(), paths.end(), [&](const fs::path& path) {
        return !program_.files[path].macros.empty();
      });
    });
    for (const Reading& reading : program_.readings) note_errors(reading);
    return std::move(program_);
  }

 private:
  [[nodiscard]] bool is_device_pass(const Reading& reading) const {
    return &reading >= program_.readings.data() + program_.units.size();
  }

  [[nodiscard]] bool is_cuda_with(std::size_t unit, std::string_view word,
                                  const fs::path& except = {}) const {
    const auto& paths = program_.files_of_unit[unit];
    return program_.units[unit].language == Language::cuda &&
           std::any_of(paths.begin(), paths.end(), [&](const fs::path& path) {
             return path != except && has_text(program_.files.at(path).text, word);
           });
  }

  [[nodiscard]] bool has_launch_in_header(std::size_t unit) const {
    return is_cuda_with(unit, "<<<", real_source(program_.units[unit]));
  }

  template <class Test>
  void read_where(Test test) {
    std::vector<Reading*> chosen;
    for (Reading& reading : program_.readings) {
      if (test(reading)) chosen.push_back(&reading);
    }
    parallel_for(chosen.size(), jobs_, [&](std::size_t index) {
      chosen[index]->scan = scan(*chosen[index], folder_ / fmt::format("request-{}", index));
    });
  }

  [[nodiscard]] Scan scan(const Reading& reading, const fs::path& request_file) const {
    const Unit& unit = program_.units[reading.unit];
    ScanRequest request{unit.source, unit.language};
    if (program_.files_of_unit.empty()) {
      request.texts[unit.source] = read_file(real_source(unit));
    } else {
      for (const fs::path& path : program_.files_of_unit[reading.unit]) {
        const SourceFile& file = program_.files.at(path);
        request.texts[*file.aliases.begin()] = file.text;
      }
    }
    Command helper = chosen_libclang().helper;
    helper.words.push_back(request_file);
    helper.folder = unit.folder;
    helper.timeout_seconds = scan_seconds;
    Finished finished;
    // Retry without the target flags, because libclang may be too old to know the processor.
    for (const bool with_target : {true, false}) {
      request.flags = scan_flags(unit, with_target);
      append(request.flags, includes_);
      if (is_device_pass(reading)) request.flags.emplace_back("-DFPM_DEVICE_PASS");
      write_file(request_file, encode(request));
      finished = run_process(helper);
      if (finished.ok()) return decode_scan(finished.out);
    }
    return {.errors = {fmt::format("{}: {}", finished.describe(), trim(finished.err))}};
  }

  void collect_files() {
    for (Reading& reading : program_.readings) {
      const Unit& unit = program_.units[reading.unit];
      auto names = reading.scan.names;
      names[real_source(unit)] = unit.source;
      std::set<fs::path>& paths = program_.files_of_unit.emplace_back();
      for (const auto& [path, name] : names) {
        const auto [entry, added] = program_.files.try_emplace(path);
        SourceFile& file = entry->second;
        if (added) {
          const bool dotted = name.starts_with("./") && !unit.source.has_parent_path();
          file.name = dotted ? name.substr(2) : name;
          file.text = file.original = read_file(path);
        }
        file.aliases.insert(unit.folder / name);
        file.forced = file.forced || contains(reading.scan.forced, path);
        paths.insert(path);
      }
    }
  }

  /// Expands macro uses in each file's text. A use stays unexpanded if two scans expand it
  /// differently.
  void apply_expansions() {
    std::map<fs::path, std::map<Span, Expansion>> uses;
    for (const Reading& reading : program_.readings) {
      for (const Expansion& expansion : reading.scan.expansions) {
        Expansion& known = uses[expansion.file].emplace(expansion.span, expansion).first->second;
        if (known.text != expansion.text) known.text.clear();
      }
    }
    for (auto& [path, file] : program_.files) {
      file.text.clear();
      unsigned at = 0;
      for (const auto& [span, use] : uses[path]) {
        if (use.text.empty() || span.begin < at) continue;
        file.text += Span{at, span.begin}.of(file.original);
        const auto begin = static_cast<unsigned>(file.text.size());
        file.text += use.text;
        file.macros[{begin, static_cast<unsigned>(file.text.size())}] = use.macro;
        at = span.end;
      }
      file.text += file.original.substr(at);
    }
  }

  void note_errors(const Reading& reading) {
    const Strings& errors = reading.scan.errors;
    if (errors.empty() || is_device_pass(reading)) return;
    program_.notes.push_back(fmt::format("libclang could not read all of {} ({}; first: {})",
                                         program_.units[reading.unit].source.string(),
                                         counted(errors.size(), "error"), errors.front()));
  }

  ScannedProgram program_;
  fs::path folder_;
  int jobs_;
  Strings includes_;
};

}  // namespace

std::string unavailable_reason() {
  return chosen_libclang().problem;
}

fs::path real_source(const Unit& unit) {
  return fs::weakly_canonical(unit.folder / unit.source);
}

ScannedProgram read_program(std::vector<Unit> units, const fs::path& folder, int jobs) {
  if (const std::string reason = unavailable_reason(); !reason.empty()) throw Error("{}", reason);
  return Reader(std::move(units), folder, jobs).read();
}

}  // namespace fpmatrix::pin
