#include "driver/report/program_diff.hpp"

#include <fmt/format.h>

#include "driver/code/diff.hpp"
#include "driver/code/reader.hpp"
#include "driver/experiment/program/source_lines.hpp"
#include "driver/intervene/assembly/statements.hpp"
#include "driver/report/results/document.hpp"
#include "driver/report/results/saved_code.hpp"
#include "support/error.hpp"
#include "support/process.hpp"

namespace fpmatrix::report {
namespace {

/// A variant's instructions in one view, and the function that has the code of each line.
struct ProgramCode {
  code::Instructions instructions;
  std::map<code::SourceLine, std::string> functions;
};

class ProgramDiffPrinter {
 public:
  ProgramDiffPrinter(const DiffArguments& arguments, const Json& document, const Painter& paint)
      : arguments_(arguments), document_(document), paint_(paint) {
    for (const int side : {0, 1}) {
      const Json& variant =
          results::variant_named(document.at("variants"), arguments.variants[side]);
      if (!variant.contains("binaries")) {
        throw Error(
            "{} has no code: {}", variant.at("id").get<std::string>(),
            variant.value("reason",
                          "the study did not keep its binaries; run it again, in one piece"));
      }
      sides_[side] = &variant;
    }
  }

  void print() {
    const bool is_known = !result_of(0).empty() && !result_of(1).empty();
    fmt::print("{}\n",
               paint_(TextColour::bold,
                      fmt::format("{}: {}", arguments_.kernel,
                                  !is_known ? "not both were run, so only the code is compared"
                                  : result_of(0) == result_of(1) ? "the results are the same"
                                                                 : "the results differ")));
    for (const int side : {0, 1}) {
      fmt::print("{}  {}\n",
                 paint_(side == 0 ? TextColour::red : TextColour::green,
                        (side == 0 ? "--- " : "+++ ") + sides_[side]->at("id").get<std::string>()),
                 paint_(TextColour::faint, shell_join(sides_[side]->at("flags").get<Strings>())));
    }
    bool has_view = false;
    for (const code::View view :
         {code::View::ptx, code::View::sass, code::view_of(native_architecture)}) {
      const char* name = code::view_name(view);
      if ((!arguments_.view.empty() && arguments_.view != name) ||
          !sides_[0]->at("binaries").contains(name) || !sides_[1]->at("binaries").contains(name))
        continue;
      has_view = true;
      print_view(view);
    }
    if (!has_view) throw Error("--view {} does not apply to these variants", arguments_.view);
    if (!is_named_part_found_) {
      throw Error(
          "'{}' is neither the program {} nor a function or file of it with floating-point code",
          arguments_.kernel, program_name());
    }
  }

 private:
  [[nodiscard]] std::string program_name() const {
    return document_.at("kernels").at(0).at("name");
  }

  [[nodiscard]] std::string result_of(int side) const {
    for (const Json& result : document_.at("cases").at(0).at("results")) {
      if (contains(result.at("variants"), sides_[side]->at("id"))) return result.at("id");
    }
    return {};
  }

  bool is_users(const std::string& file) {
    const auto [known, is_new] = users_files_.try_emplace(file);
    if (is_new) known->second = !experiment::is_system_file(fs::path(file).lexically_normal());
    return known->second;
  }

  [[nodiscard]] code::Listing listing_of(code::View view, const Json& name) const {
    const fs::path file =
        results::results_file(arguments_.folder).parent_path() / name.get<std::string>();
    if (!fs::exists(file)) throw Error("{} is gone; run the study again", file.string());
    if (view == code::View::ptx) return code::parse_listing(view, read_file(file));
    const Finished listed = run_process({.words = code::disassembly_command(view, file).value(),
                                         .output_limit = std::size_t{4} << 30});
    if (!listed.ok()) throw Error("{} cannot be disassembled: {}", file.string(), trim(listed.err));
    return code::parse_listing(view, listed.out);
  }

  ProgramCode code_of(const Json& variant, code::View view) {
    ProgramCode whole;
    const Json& files = variant.at("binaries").at(code::view_name(view));
    for (std::size_t k = 0; k < files.size(); ++k) {
      const code::Listing ptx = view == code::View::sass
                                    ? listing_of(code::View::ptx, variant["binaries"]["ptx"].at(k))
                                    : code::Listing();
      for (auto& [symbol, instructions] : listing_of(view, files[k]).functions) {
        if (ptx.functions.contains(symbol))
          code::settle_with_ptx(ptx.functions.at(symbol), instructions);
        bool has_users_code = false;
        for (const code::Instruction& instruction : instructions) {
          const auto line =
              std::find_if(instruction.lines.begin(), instruction.lines.end(),
                           [&](auto& place) { return place.line != 0 && is_users(place.file); });
          if (line == instruction.lines.end()) continue;
          has_users_code = true;
          const bool is_fortran = program::language_of(line->file) == program::Language::fortran;
          if (!whole.functions.contains(*line))
            whole.functions[*line] = assembly::function_name(symbol, is_fortran);
        }
        if (has_users_code) append(whole.instructions, instructions);
      }
    }
    return whole;
  }

  /// Returns the lines that the two variants' findings confirm, the largest effect first.
  [[nodiscard]] std::vector<code::SourceLine> blamed_lines() const {
    std::vector<code::SourceLine> lines;
    for (const Json& finding : document_.at("findings")) {
      if (contains(finding.at("variants"), sides_[0]->at("id")) ==
          contains(finding.at("variants"), sides_[1]->at("id")))
        continue;
      for (const Json& cause :
           finding.value("explanation", Json::object()).value("causes", Json::array())) {
        for (const Json& line : cause.at("lines")) {
          if (line.at("confirmed") == true) lines.push_back({line.at("file"), line.at("line")});
        }
      }
    }
    return lines;
  }

  void print_view(code::View view) {
    fmt::print("\n{}\n", paint_(TextColour::bold, code::view_name(view)));
    if (view != code::View::ptx && !code::disassembly_command(view, "")) {
      fmt::print("  not shown: {} is not installed\n",
                 view == code::View::sass ? "nvdisasm" : "objdump");
      return;
    }
    ProgramCode a = code_of(*sides_[0], view);
    ProgramCode b = code_of(*sides_[1], view);
    a.functions.merge(b.functions);
    std::vector<code::Hunk> hunks =
        code::diff_instructions(
            std::move(a.instructions), std::move(b.instructions),
            {[&](const std::string& file) { return is_users(file); }, arguments_.all})
            .hunks;
    const bool is_whole = arguments_.kernel == program_name();
    std::erase_if(hunks, [&](const code::Hunk& hunk) {
      return !is_whole && a.functions[hunk.source] != arguments_.kernel &&
             !("/" + hunk.source.file).ends_with("/" + arguments_.kernel);
    });
    is_named_part_found_ |= is_whole || !hunks.empty();
    std::erase_if(hunks,
                  [&](const code::Hunk& hunk) { return !hunk.changed() && !arguments_.all; });
    if (hunks.empty()) fmt::print("  no floating-point instruction changed\n");
    print_hunks(hunks, a.functions, is_whole && !arguments_.all);
  }

  void print_hunks(std::vector<code::Hunk> hunks,
                   std::map<code::SourceLine, std::string>& functions, bool is_cut) const {
    constexpr std::size_t most_lines = 12;
    const std::vector<code::SourceLine> blamed = blamed_lines();
    const auto rank = [&](const code::Hunk& hunk) -> std::size_t {
      return std::find_if(blamed.begin(), blamed.end(),
                          [&](const code::SourceLine& line) {
                            return line.line == hunk.source.line &&
                                   ("/" + hunk.source.file)
                                       .ends_with("/" + fs::path(line.file).filename().string());
                          }) -
             blamed.begin() + (hunk.source.line == 0 ? 1 : 0);
    };
    std::stable_sort(hunks.begin(), hunks.end(),
                     [&](auto& one, auto& other) { return rank(one) < rank(other); });
    std::string heading;
    std::set<std::string> left_out;
    for (std::size_t k = 0; k < hunks.size(); ++k) {
      const std::string& function = functions[hunks[k].source];
      if (is_cut && k >= most_lines) {
        left_out.insert(function);
        continue;
      }
      const std::string next =
          function + (rank(hunks[k]) < blamed.size() ? ": confirmed to move the result" : "");
      if (std::exchange(heading, next) != next && !function.empty())
        fmt::print("  {}\n", paint_(TextColour::yellow, "in " + next));
      fmt::print("{}", code::render_diff({{hunks[k]}}, {.paint = paint_,
                                                        .source_text = text_of_line,
                                                        .side_by_side = arguments_.side_by_side,
                                                        .indent = "    "}));
    }
    if (left_out.empty()) return;
    fmt::print("  and {} in {}; name a function or a file in place of {} to see its lines\n",
               counted(hunks.size() - most_lines, "more line"),
               counted(left_out.size(), "function"), program_name());
  }

  static std::string text_of_line(const code::SourceLine& at) {
    const std::string text = fs::is_regular_file(at.file) ? read_file(at.file) : "";
    const auto lines = split_lines(text);
    return at.line <= std::ssize(lines) ? std::string(lines[at.line - 1]) : "";
  }

  const DiffArguments& arguments_;
  const Json& document_;
  Painter paint_;
  std::array<const Json*, 2> sides_{};
  std::map<std::string, bool> users_files_;
  bool is_named_part_found_ = false;
};

}  // namespace

void print_program_diff(const DiffArguments& arguments, const Json& document,
                        const Painter& paint) {
  ProgramDiffPrinter(arguments, document, paint).print();
}

}  // namespace fpmatrix::report
