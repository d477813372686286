#include <memory>
#include <set>

#include "driver/cli/commands.hpp"
#include "driver/code/diff.hpp"
#include "driver/code/formula.hpp"
#include "driver/code/reader.hpp"
#include "driver/results/document.hpp"
#include "driver/support/digest.hpp"
#include "driver/support/error.hpp"

namespace fpmatrix::cli {
namespace {

struct DiffArguments {
  std::string folder;
  std::string kernel;
  std::array<std::string, 2> variants;
  std::string precision;
  std::string view;
  bool side_by_side = false;
  bool all = false;
};

/// One variant's code for one case, in each view that the study kept.
struct SavedCode {
  const Json* variant;
  std::map<code::View, code::Instructions> views;

  [[nodiscard]] std::string id() const { return variant->at("id"); }
  [[nodiscard]] bool on_device() const { return variant->at("backend") == "cuda"; }
};

const Json& entry_named(const Json& list, const char* key, const std::string& name,
                        std::string_view what) {
  Strings known;
  for (const Json& entry : list) {
    if (entry.at(key) == name) return entry;
    known.push_back(entry.at(key));
  }
  throw Error("{}", unknown_name(what, name, known));
}

/// The order of an id's choices does not matter, and without a version the first compiler is meant.
const Json& variant_named(const Json& variants, const std::string& id) {
  const auto choices = [](std::string_view text) {
    std::set<std::string_view> parts;
    for (const std::string_view part : split(text, ',')) parts.insert(trim(part));
    return parts;
  };
  for (const Json& variant : variants) {
    const std::string& full = variant.at("id").get_ref<const std::string&>();
    const std::string versionless = variant.at("compiler").get<std::string>() +
                                    full.substr(std::min(full.find(','), full.size()));
    if (choices(full) == choices(id) || choices(versionless) == choices(id)) return variant;
  }
  return entry_named(variants, "id", id, "variant");
}

/// A study names each listing after its digest.
code::Listing saved_listing(code::View view, const fs::path& file) {
  const std::string text = read_file(file);
  if (Digest().add(text).hex() != file.stem())
    throw Error("{}: changed since the study wrote it; delete it and run the study again",
                file.string());
  return code::parse_listing(view, text);
}

code::Modes modes_of(const Json& variant) {
  if (!variant.contains("control")) return {};
  const auto word = [&](const char* name) {
    return static_cast<unsigned>(
        std::strtoul(variant["control"].at(name).get<std::string>().c_str(), nullptr, 16));
  };
  return {word("mxcsr"), word("x87")};
}

class DiffPrinter {
 public:
  DiffPrinter(const DiffArguments& arguments, const Json& document, Painter paint)
      : arguments_(arguments),
        document_(document),
        paint_(paint),
        kernel_(entry_named(document.at("kernels"), "name", arguments.kernel, "kernel")),
        source_(kernel_.at("source")),
        source_lines_(split_lines(source_)) {
    for (std::size_t side = 0; side < 2; ++side) {
      const Json& variant = variant_named(document.at("variants"), arguments.variants[side]);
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
    fmt::print("{}\n", paint_(Ink::bold, fmt::format("{} {}: {}", arguments_.kernel,
                                                     case_->at("precision").get<std::string>(),
                                                     outcome(*case_))));
    print_variant(sides_[0], Ink::red, "---");
    print_variant(sides_[1], Ink::green, "+++");
    if (!sides_[0].on_device() && !sides_[1].on_device())
      return print_views(code::View::x86, code::View::x86);
    for (const code::View view : {code::View::ptx, code::View::sass}) {
      if (!arguments_.view.empty() && arguments_.view != code::view_name(view)) continue;
      print_views(sides_[0].on_device() ? view : code::View::x86,
                  sides_[1].on_device() ? view : code::View::x86);
    }
  }

 private:
  /// The id of the variant's result; empty if it did not run the case.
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

  /// Unless told, the first precision that both have; best, one in which their results differ.
  void choose_case() {
    Json own = Json::array();
    std::vector<const Json*> candidates;
    for (const Json& instance : document_.at("cases")) {
      if (instance.at("kernel") != arguments_.kernel) continue;
      own.push_back({{"precision", instance.at("precision")}});
      if (arguments_.precision.empty() || instance.at("precision") == arguments_.precision)
        candidates.push_back(&instance);
    }
    if (candidates.empty()) entry_named(own, "precision", arguments_.precision, "precision");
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

  /// False if the variant's listings show that it was not built for the case.
  bool load(SavedCode& side) {
    side.views.clear();
    const std::string symbol = case_->at("symbol");
    const Json listings = side.variant->value("listings", Json::object());
    for (const code::View view : {code::View::x86, code::View::ptx, code::View::sass}) {
      for (const Json& name : listings.value(code::view_name(view), Json::array())) {
        const fs::path file =
            results::results_file(arguments_.folder).parent_path() / name.get<std::string>();
        const code::Listing listing = saved_listing(view, file);
        if (listing.functions.contains(symbol))
          side.views[view] = code::with_callees(listing, symbol);
      }
    }
    if (side.views.contains(code::View::sass) && side.views.contains(code::View::ptx)) {
      code::settle_with_ptx(side.views[code::View::ptx], side.views[code::View::sass]);
    }
    return !side.views.empty() || listings.empty();
  }

  void print_variant(const SavedCode& side, Ink ink, std::string_view mark) const {
    const code::Modes modes = modes_of(*side.variant);
    std::string details = shell_join(side.variant->at("flags").get<Strings>());
    if (modes.mxcsr != code::Modes{}.mxcsr) details += fmt::format("; MXCSR {:#06x}", modes.mxcsr);
    if (modes.x87 != code::Modes{}.x87)
      details += fmt::format("; x87 control word {:#06x}", modes.x87);
    fmt::print("{}  {}\n", paint_(ink, fmt::format("{} {}", mark, side.id())),
               paint_(Ink::faint, details));
  }

  /// The study may have run in another place: its kernels are known by the end of their path.
  [[nodiscard]] bool is_kernel_file(const std::string& file) const {
    const std::string path = "/" + fs::path(file).lexically_normal().string();
    return path.ends_with("/" + kernel_.at("file").get<std::string>());
  }

  void print_views(code::View view_a, code::View view_b) const {
    const std::string title =
        view_a == view_b
            ? code::view_name(view_a)
            : fmt::format("{} against {}", code::view_name(view_a), code::view_name(view_b));
    fmt::print("\n{}\n", paint_(Ink::bold, title));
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
    return code::formula_lines(
        code::derive_formulas(side.views.at(view), code::entry_parameters(case_->at("parameters")),
                              modes_of(*side.variant)));
  }

  void print_formulas(const Strings& a, const Strings& b) const {
    if (a.empty() && b.empty()) return;
    fmt::print("  {}\n", paint_(Ink::cyan, "computes"));
    if (a == b) {
      for (const std::string& line : a) fmt::print("      {}\n", line);
      return;
    }
    const Strings none{"(no formula)"};
    for (const std::string& line : a.empty() ? none : a)
      fmt::print("    {}\n", paint_(Ink::red, "- " + line));
    for (const std::string& line : b.empty() ? none : b)
      fmt::print("    {}\n", paint_(Ink::green, "+ " + line));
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

int run_diff(const DiffArguments& arguments, const Context& context) {
  const Json document = results::load(arguments.folder);
  try {
    DiffPrinter(arguments, document, context.paint).print();
  } catch (const Json::exception& error) {
    throw Error("{}: not as a study of kernels writes it: {}",
                results::results_file(arguments.folder).string(), error.what());
  }
  return 0;
}

}  // namespace

Subcommand diff_command() {
  const auto arguments = std::make_shared<DiffArguments>();
  return {"diff",
          "Show how two variants' code for a kernel differs",
          {{"DIR", &arguments->folder, "A study's output folder", "", {}, true},
           {"KERNEL", &arguments->kernel, "The kernel's name", "", {}, true},
           {"A", &arguments->variants[0], "A variant's id, such as gcc-12,opt=O2", "", {}, true},
           {"B", &arguments->variants[1], "The variant to compare it with", "", {}, true},
           {"--precision", &arguments->precision, "Default: the first in which the results differ",
            "NAME"},
           {"--view",
            &arguments->view,
            "Default: every view that applies",
            "VIEW",
            {"x86", "ptx", "sass"}},
           {"--side-by-side", &arguments->side_by_side, "Two columns in place of one"},
           {"--all", &arguments->all, "Every instruction, as the disassembler lists it"}},
          [arguments](const Context& context) { return run_diff(*arguments, context); }};
}

}  // namespace fpmatrix::cli
