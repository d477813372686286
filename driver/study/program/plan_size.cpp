#include "driver/study/program/plan_size.hpp"

#include "support/process.hpp"

namespace fpmatrix::study {
namespace {

/// Returns what a variant costs, from the baseline's build. Optimising takes some 2.5 times as
/// long, but a small program spends its time on headers, and many of its links are shared.
double seconds_per_variant(double baseline) {
  return baseline * (0.6 + 1.9 * std::min(1.0, baseline / 2));
}

/// Returns the processor time of the baseline's build. It is remembered, as the build is cached.
double baseline_seconds(ProgramMatrix& matrix, const plan::Configuration& baseline) {
  const fs::path file = matrix.scratch() / "build-seconds";
  const double before = cpu_seconds_used();
  const bool has_compiled = matrix.build_baseline(baseline);
  if (has_compiled || !fs::exists(file)) {
    const double known = fs::exists(file) ? std::atof(read_file(file).c_str()) : 0;
    write_file(file, fmt::to_string(std::max(known, cpu_seconds_used() - before)));
  }
  return std::atof(read_file(file).c_str());
}

bool is_slow_to_build(const program::Program& program, double seconds) {
  constexpr std::uintmax_t most_bytes = 100'000;
  std::uintmax_t bytes = 0;
  for (const program::Source& source : program.sources) bytes += fs::file_size(source.path());
  // nvcc takes seconds for the smallest source.
  return bytes > most_bytes || seconds > (program.has(program::Language::cuda) ? 20 : 5);
}

/// Returns a sentence on the choices that the first plan has and the second lacks.
std::string choices_left_out(const Variants& planned, const Variants& kept) {
  const auto choices_in = [](const Variants& variants) {
    std::set<std::string> choices;
    for (const plan::Configuration& variant : variants) {
      for (const auto& [axis, value] : variant.all_values())
        choices.insert(fmt::format("{}={}", axis, value));
    }
    return choices;
  };
  std::set<std::string> missing = choices_in(planned);
  for (const std::string& choice : choices_in(kept)) missing.erase(choice);
  return fmt::format("{}{}most combinations of three choices; --matrix default has more",
                     join({missing.begin(), missing.end()}, ", "), missing.empty() ? "" : ", and ");
}

/// Keeps the baseline and the variants that people are likeliest to ship.
void keep_likeliest(SizedPlan& sized, std::size_t count) {
  Variants ranked = sized.variants;
  const auto rank = [&](const plan::Configuration& variant) {
    plan::AxisChoices choices = variant.choices();
    const bool is_optimised = choices.erase("opt") > 0 || variant.compiler().on_gpu;
    choices.erase("isa");
    return std::tuple(variant != sized.variants.front(), !is_optimised, choices.size() > 1,
                      &variant.compiler(), choices.size());
  };
  std::stable_sort(ranked.begin(), ranked.end(),
                   [&](auto& one, auto& other) { return rank(one) < rank(other); });
  ranked.erase(ranked.begin() + static_cast<std::ptrdiff_t>(count), ranked.end());
  sized.not_tried.push_back(fmt::format("{} of the plan, which the budget does not cover",
                                        counted(sized.variants.size() - count, "variant")));
  std::erase_if(sized.variants, [&](auto& variant) { return !contains(ranked, variant); });
}

}  // namespace

SizedPlan size_plan(StudyContext& context, ProgramMatrix& matrix, const Variants& plan) {
  const StudyRequest& request = context.request;
  const StudySetup& setup = context.setup;
  SizedPlan sized{plan, setup.matrix_name, setup.matrix_name == "large"};
  // The parts of a split study must all have one plan.
  if (request.is_resumed() || is_to_be_saved(request)) return sized;
  context.prober.probe({plan.front()});
  const double seconds = baseline_seconds(matrix, plan.front());
  const program::Program& program = matrix.users_program();
  sized.is_large |= is_slow_to_build(program, seconds);
  if (sized.is_large && request.matrix.empty() && request.variants.empty() &&
      request.axes.empty()) {
    sized.matrix = "large";
    sized.variants = plan::make_plan(plan::load_matrix(sized.matrix, plan::catalog()),
                                     setup.selected, setup.compilers, plan::catalog());
    keep_variants_for(program, sized.variants);
    sized.not_tried.push_back(choices_left_out(plan, sized.variants));
  }
  const double each = seconds_per_variant(seconds) / request.jobs;
  // The other half of the budget is for runs and causes.
  const double affordable = request.budget_seconds / 2 / std::max(each, 1e-3);
  if (request.budget_seconds > 0 && affordable < static_cast<double>(sized.variants.size()) &&
      sized.variants.size() > 2)
    keep_likeliest(sized, std::max<std::size_t>(2, static_cast<std::size_t>(affordable)));
  if (const double all = each * static_cast<double>(sized.variants.size());
      all >= 10 || sized.is_large) {
    fmt::print(stderr,
               "fpmatrix: note: {} of matrix {} will take about {:.0f} s to build, and finding "
               "causes two or three times that; --budget sets a limit\n",
               counted(sized.variants.size(), "variant"), sized.matrix, all);
  }
  return sized;
}

}  // namespace fpmatrix::study
