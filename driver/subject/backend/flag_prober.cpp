#include "driver/subject/backend/flag_prober.hpp"

#include <fmt/format.h>

#include "driver/toolchain/flag_rules.hpp"
#include "driver/toolchain/probe.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::backend {
namespace {

struct FlagProbe {
  FlagVerdict* verdict;
  fs::path with;
  fs::path without;  ///< The build without the flag. Empty if the flag only has to be accepted.
};

std::string verdict_key(const plan::Configuration& configuration, const plan::Axis& axis) {
  const plan::AxisValue& value = configuration.chosen(axis);
  return fmt::format("{} {}={} {}", configuration.compiler().id, axis.name, value.name,
                     &configuration.spelling(axis) - value.spellings.data());
}

/// A script or a variable can change what a compiler does with a flag, so those are always probed.
bool is_known_to_work(const plan::Configuration& configuration, const plan::Axis& axis) {
  const toolchain::Compiler& compiler = configuration.compiler();
  const toolchain::Family& family = compiler.traits();
  const auto is_set = [](const std::string& name) {
    return !name.ends_with("PATH") && std::getenv(name.c_str()) != nullptr;
  };
  if (!takes_shortcuts || family.backend != configuration.axis_set().backend ||
      std::any_of(family.variables.begin(), family.variables.end(), is_set) || compiler.is_script())
    return false;
  const Strings& known = flag_rules(compiler, toolchain::Language::cxx).known_to_work;
  return contains(known, axis.name) || contains(known, axis.name + "=" + configuration.value(axis));
}

fs::path queue_probe(const Backend& backend, build::Builder& builder,
                     const plan::Configuration& configuration, bool link) {
  build::Step step =
      backend.compile(configuration, toolchain::probe_source(configuration.compiler()), false);
  step.remember_failure = true;
  const fs::path compiled = builder.add(step);
  return link ? builder.add(backend.link(configuration, {compiled})) : compiled;
}

void judge(const FlagProbe& trial, const build::Builder& builder) {
  const build::Outcome outcome = builder.outcome(trial.with);
  FlagVerdict& verdict = *trial.verdict;
  if (!outcome.ok) {
    verdict.kind = FlagVerdict::rejected;
    verdict.reason = first_error_line(outcome.log);
  } else if (!trial.without.empty() && builder.outcome(trial.without).ok &&
             read_file(trial.with) == read_file(trial.without)) {
    verdict.kind = FlagVerdict::ignored;
    verdict.reason = outcome.log.empty()
                         ? "accepted in silence, but it changes nothing in code written to show it"
                         : first_error_line(outcome.log);
  }
}

}  // namespace

void FlagProber::probe(const std::vector<plan::Configuration>& configurations) {
  std::vector<FlagProbe> trials;
  for (const plan::Configuration& configuration : configurations) {
    for (const plan::Axis& axis : configuration.axis_set().axes) {
      const plan::AxisValue& value = configuration.chosen(axis);
      const plan::Spelling& spelling = configuration.spelling(axis);
      if (configuration.is_default(axis)) continue;
      const std::string key = verdict_key(configuration, axis);
      if (verdicts_.contains(key)) continue;
      FlagVerdict& verdict =
          verdicts_[key] = {configuration.compiler().id, axis.name, value.name,
                            spelling.compile.empty() ? spelling.link : spelling.compile};
      if (value.probing == plan::Probing::none || is_known_to_work(configuration, axis)) continue;

      plan::AxisChoices context = value.probe_context;
      // Only x86 needs a wider instruction set to show a flag. AArch64 always has FMA.
      if (configuration.compiler().architecture != Architecture::x86) context.erase("isa");
      context.insert(spelling.when.begin(), spelling.when.end());
      context[axis.name] = value.name;
      const plan::Configuration with(configuration.axis_set(), configuration.compiler(), context);
      const plan::Configuration without =
          value.umbrella ? with.without(axis) : with.with(axis, axis.default_value());
      const auto queue = [&](const plan::Configuration& side) {
        return queue_probe(backends_.of(side), builder_, side, !spelling.link.empty());
      };
      const bool compares = value.probing == plan::Probing::must_change_code;
      trials.push_back({&verdict, queue(with), compares ? queue(without) : fs::path()});
    }
  }
  builder_.build("probing flags");
  for (const FlagProbe& trial : trials) judge(trial, builder_);
}

const FlagVerdict* FlagProber::failed_verdict(const plan::Configuration& configuration,
                                              const plan::Axis& axis) const {
  if (configuration.is_default(axis)) return nullptr;
  const FlagVerdict& verdict = verdicts_.at(verdict_key(configuration, axis));
  return verdict.kind == FlagVerdict::works ? nullptr : &verdict;
}

const FlagVerdict* FlagProber::refusal(const plan::Configuration& configuration) const {
  for (const plan::Axis& axis : configuration.axis_set().axes) {
    const FlagVerdict* fault = failed_verdict(configuration, axis);
    if (fault != nullptr && !configuration.is_covered(axis)) return fault;
  }
  return nullptr;
}

plan::Configuration FlagProber::supported(plan::Configuration configuration) const {
  for (const plan::Axis& axis : configuration.axis_set().axes) {
    if (configuration.is_covered(axis) && failed_verdict(configuration, axis) != nullptr) {
      configuration = configuration.with(axis, axis.default_value());
    }
  }
  return configuration;
}

std::vector<FlagVerdict> FlagProber::verdicts() const {
  std::vector<FlagVerdict> all;
  for (const auto& [key, verdict] : verdicts_) all.push_back(verdict);
  std::sort(all.begin(), all.end(), [](const FlagVerdict& a, const FlagVerdict& b) {
    return std::tie(a.compiler, a.axis, a.value, a.flags) <
           std::tie(b.compiler, b.axis, b.value, b.flags);
  });
  return all;
}

bool FlagProber::has_probed(const plan::Configuration& configuration) const {
  const std::vector<plan::Axis>& axes = configuration.axis_set().axes;
  return std::all_of(axes.begin(), axes.end(), [&](const plan::Axis& axis) {
    return configuration.is_default(axis) || verdicts_.contains(verdict_key(configuration, axis));
  });
}

Json FlagProber::saved() const {
  Json json = Json::object();
  for (const auto& [key, it] : verdicts_) {
    json[key] = {it.compiler, it.axis, it.value, it.flags, it.kind, it.reason};
  }
  return json;
}

void FlagProber::restore(const Json& saved) {
  for (const auto& entry : saved.items()) {
    const Json& it = entry.value();
    verdicts_[entry.key()] = {it.at(0), it.at(1), it.at(2), it.at(3), it.at(4), it.at(5)};
  }
}

std::string first_error_line(const std::string& log) {
  const auto lines = split_lines(log);
  for (const char* mark : {"cannot find", ": error", "error", "sorry", "fatal", ""}) {
    for (const std::string_view line : lines) {
      if (has_text(line, mark)) return std::string(trim(line));
    }
  }
  return "it failed without a message";
}

}  // namespace fpmatrix::backend
