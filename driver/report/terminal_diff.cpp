#include "driver/report/terminal_diff.hpp"

#include "driver/code/diff.hpp"
#include "driver/report/program_diff.hpp"
#include "driver/report/results/document.hpp"
#include "driver/report/results/saved_code.hpp"
#include "support/error.hpp"

namespace fpmatrix::report {
namespace {

using results::SavedCode;

class DiffPrinter {
 public:
  DiffPrinter(const DiffArguments& arguments, const Json& document, Painter paint)
      : arguments_(arguments),
        document_(document),
        paint_(paint),
        kernel_(results::entry_named(document.at("kernels"), "name", arguments.kernel, "kernel")),
        source_(kernel_.at("source")),
        source_lines_(split_lines(source_)) {
    for (std::size_t side = 0; side < 2; ++side) {
      const Json& variant =
          results::variant_named(document.at("variants"), arguments.variants[side]);
      const Json& status = variant.at("status");
      if (status == "rejected" || status == "ignored" || status == "failed") {
        throw Error("{} has no code: its status is {}: {}", variant.at("id").get<std::string>(),
                    status.get<std::string>(), variant.value("reason", ""));
      }
      sides_[side].variant = &variant;
    }
    const bool device = sides_[0].on_device() || sides_[1].on_device();
    if (!arguments.view.empty() && device == (arguments.view == "x86")) {
      throw Error("--view {} does not apply: {}", arguments.view,
                  device ? "a CUDA variant has ptx and sass" : "host variants have only x86");
    }
  }

  void print() {
    choose_case();
    fmt::print("{}\n",
               paint_(TextColour::bold,
                      fmt::format("{} {}: {}", arguments_.kernel,
                                  case_->at("precision").get<std::string>(), outcome(*case_))));
    print_variant(sides_[0], TextColour::red, "---");
    print_variant(sides_[1], TextColour::green, "+++");
    if (!sides_[0].on_device() && !sides_[1].on_device())
      return print_views(sides_[0].view({}), sides_[1].view({}));
    for (const code::View view : {code::View::ptx, code::View::sass}) {
      if (!arguments_.view.empty() && arguments_.view != code::view_name(view)) continue;
      print_views(sides_[0].view(view), sides_[1].view(view));
    }
  }

 private:
  /// Returns the id of the variant's result, or an empty string if it did not run the case.
  static std::string result_of(const Json& instance, const SavedCode& side) {
    for (const Json& result : instance.at("results")) {
      if (contains(result.at("variants"), side.id())) return result.at("id");
    }
    return {};
  }

  [[nodiscard]] bool results_differ(const Json& instance) const {
    const std::string a = result_of(instance, sides_[0]);
    const std::string b = result_of(instance, sides_[1]);
    return !a.empty() && !b.empty() && a != b;
  }

  [[nodiscard]] std::string outcome(const Json& instance) const {
    for (const SavedCode& side : sides_) {
      if (result_of(instance, side).empty())
        return side.id() + " was not run, so only the code is compared";
    }
    return results_differ(instance) ? "the results differ" : "the results are the same";
  }

  /// Chooses the case in the requested precision. By default it takes the first that both variants
  /// were built for, and prefers one in which their results differ.
  void choose_case() {
    Json own = Json::array();
    std::vector<const Json*> candidates;
    for (const Json& instance : document_.at("cases")) {
      if (instance.at("kernel") != arguments_.kernel) continue;
      own.push_back({{"precision", instance.at("precision")}});
      if (arguments_.precision.empty() || instance.at("precision") == arguments_.precision)
        candidates.push_back(&instance);
    }
    if (candidates.empty())
      results::entry_named(own, "precision", arguments_.precision, "precision");
    std::stable_partition(candidates.begin(), candidates.end(),
                          [&](const Json* instance) { return results_differ(*instance); });
    for (const Json* instance : candidates) {
      case_ = instance;
      if (load(sides_[0]) && load(sides_[1])) return;
    }
    case_ = candidates.front();
    const SavedCode& lacking = sides_[load(sides_[0]) ? 1 : 0];
    throw Error("{} was not built for {} {}{}", lacking.id(), arguments_.kernel,
                case_->at("precision").get<std::string>(),
                lacking.variant->at("role") == "follow-up"
                    ? "; to add it, run the study again with --variant " + lacking.id()
                    : "");
  }

  bool load(SavedCode& side) const { return side.load(arguments_.folder, case_->at("symbol")); }

  void print_variant(const SavedCode& side, TextColour ink, std::string_view mark) const {
    const code::Modes modes = side.modes();
    std::string details = shell_join(side.variant->at("flags").get<Strings>());
    if (modes.mxcsr != code::Modes{}.mxcsr) {
      const char* name = side.view({}) == code::View::aarch64 ? "FPCR acts as MXCSR" : "MXCSR";
      details += fmt::format("; {} {:#06x}", name, modes.mxcsr);
    }
    if (modes.x87 != code::Modes{}.x87)
      details += fmt::format("; x87 control word {:#06x}", modes.x87);
    fmt::print("{}  {}\n", paint_(ink, fmt::format("{} {}", mark, side.id())),
               paint_(TextColour::faint, details));
  }

  /// Matches only the end of the path, because the study may have run in another folder.
  [[nodiscard]] bool is_kernel_file(const std::string& file) const {
    const std::string path = "/" + fs::path(file).lexically_normal().string();
    return path.ends_with("/" + kernel_.at("file").get<std::string>());
  }

  void print_views(code::View view_a, code::View view_b) const {
    const std::string title =
        view_a == view_b
            ? code::view_name(view_a)
            : fmt::format("{} against {}", code::view_name(view_a), code::view_name(view_b));
    fmt::print("\n{}\n", paint_(TextColour::bold, title));
    for (const auto& [side, view] :
         {std::pair(&sides_[0], view_a), std::pair(&sides_[1], view_b)}) {
      if (side->views.contains(view)) continue;
      const Json missing = document_.at("machine").value("missing_views", Json::object());
      fmt::print("  not shown: the study kept no {}{}\n", code::view_name(view),
                 missing.contains(code::view_name(view))
                     ? fmt::format(", as {} was not installed",
                                   missing[code::view_name(view)].get<std::string>())
                     : " of " + side->id());
      return;
    }
    const code::Diff diff = code::diff_instructions(
        sides_[0].views.at(view_a), sides_[1].views.at(view_b),
        {[&](const std::string& file) { return is_kernel_file(file); }, arguments_.all});
    const code::SourceText source_text = [&](const code::SourceLine& at) {
      return std::string(
          at.line > 0 && at.line <= std::ssize(source_lines_) ? source_lines_[at.line - 1] : "");
    };
    fmt::print("{}", code::render_diff(diff, {.paint = paint_,
                                              .source_text = source_text,
                                              .side_by_side = arguments_.side_by_side,
                                              .indent = "  "}));
    if (!diff.changed())
      fmt::print("  no {}instruction changed\n", arguments_.all ? "" : "floating-point ");
    print_formulas(formulas(sides_[0], view_a), formulas(sides_[1], view_b));
  }

  [[nodiscard]] Strings formulas(const SavedCode& side, code::View view) const {
    return code::formula_lines(code::derive_formulas(
        side.views.at(view), code::entry_parameters(case_->at("parameters")), side.modes()));
  }

  void print_formulas(const Strings& a, const Strings& b) const {
    if (a.empty() && b.empty()) return;
    fmt::print("  {}\n", paint_(TextColour::cyan, "computes"));
    if (a == b) {
      for (const std::string& line : a) fmt::print("      {}\n", line);
      return;
    }
    const Strings none{"(no formula)"};
    for (const std::string& line : a.empty() ? none : a)
      fmt::print("    {}\n", paint_(TextColour::red, "- " + line));
    for (const std::string& line : b.empty() ? none : b)
      fmt::print("    {}\n", paint_(TextColour::green, "+ " + line));
  }

  const DiffArguments& arguments_;
  const Json& document_;
  Painter paint_;
  const Json& kernel_;
  std::string source_;
  std::vector<std::string_view> source_lines_;
  const Json* case_ = nullptr;
  std::array<SavedCode, 2> sides_{};
};

}  // namespace

void print_diff(const DiffArguments& arguments, const Painter& paint) {
  const Json document = results::load(arguments.folder);
  try {
    if (document.at("study").at("input") == "program")
      return print_program_diff(arguments, document, paint);
    DiffPrinter(arguments, document, paint).print();
  } catch (const Json::exception& error) {
    throw Error("{}: not as a study writes it: {}",
                results::results_file(arguments.folder).string(), error.what());
  }
}

}  // namespace fpmatrix::report
