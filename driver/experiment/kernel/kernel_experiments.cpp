#include "driver/experiment/kernel/kernel_experiments.hpp"

#include "driver/experiment/kernel/order_finder.hpp"
#include "driver/subject/kernel/sources.hpp"
#include "support/digest.hpp"
#include "support/parallel.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::experiment {
namespace {

/// Beyond this many terms, recovering every variant's order would take minutes.
constexpr int longest_replay = 2048;
constexpr int replay_check_inputs = 7;

/// Returns the reason that the case cannot run, if that is known without running it.
std::optional<kernel::JobResult> known_failure(const Variant& variant, const kernel::Case& instance,
                                               const backend::Backend& backend) {
  if (const backend::FlagVerdict* refusal = variant.refusal) {
    const bool rejected = refusal->kind == backend::FlagVerdict::rejected;
    return kernel::JobResult{rejected ? kernel::Status::rejected : kernel::Status::ignored,
                             join(refusal->flags, " ") + ": " + refusal->reason};
  }
  if (const std::string& failure = variant.binary_of(instance)->failure; !failure.empty()) {
    return kernel::JobResult{kernel::Status::failed, backend::first_error_line(failure)};
  }
  const std::string obstacle = backend.obstacle(variant.configuration);
  if (obstacle.empty()) return {};
  return kernel::JobResult{kernel::Status::built, obstacle};
}

}  // namespace

const KernelBinary* Variant::binary_of(const kernel::Case& instance) const {
  const std::string symbol = instance.symbol();
  for (const KernelBinary& binary : binaries) {
    if (contains(binary.symbols, symbol)) return &binary;
  }
  return nullptr;
}

/// Gives the variant its saved binaries. If building is not allowed, removes from `cases` those
/// that have no binary.
void KernelExperiments::take_saved_binaries(Variant& variant, kernel::Cases& cases,
                                            Pending& taken) {
  for (const kernel::Case* instance : cases) {
    if (variant.binary_of(*instance) != nullptr) continue;
    if (const KernelBinary* binary =
            options_.saved_binaries.binary(variant.configuration, *instance)) {
      taken.emplace_back(&variant, &variant.binaries.emplace_back(*binary));
    }
  }
  if (options_.can_build) return;
  std::erase_if(cases, [&](auto* instance) { return variant.binary_of(*instance) == nullptr; });
}

void KernelExperiments::queue_compiles(Variant& variant, const kernel::Cases& cases,
                                       Pending& pending) {
  const backend::Backend& backend = backends_.of(variant.configuration);
  Strings recipe = backend.flags(variant.configuration).compile;
  recipe.push_back(takes_shortcuts ? variant.configuration.compiler().id
                                   : variant.configuration.id());
  std::vector<KernelBinary>& shared = compiled_[recipe];
  const auto adopt = [&](const KernelBinary& binary) {
    pending.emplace_back(&variant, &variant.binaries.emplace_back(binary));
  };
  const auto compile = [&](const fs::path& source, Strings symbols) {
    build::Step step = backend.compile(variant.configuration, source, true);
    // A library's step runs no compiler.
    if (!step.tool_identity.empty()) step.launcher = options_.compiler_launcher;
    adopt(shared.emplace_back(KernelBinary{std::move(symbols), builder_.add(step)}));
  };
  std::map<int, kernel::Cases> bundles;
  for (const kernel::Case* instance : cases) {
    if (variant.binary_of(*instance) != nullptr) continue;
    const auto existing = std::find_if(
        shared.begin(), shared.end(),
        [&](const KernelBinary& binary) { return contains(binary.symbols, instance->symbol()); });
    if (existing != shared.end()) {
      adopt(*existing);
    } else if (const KnownUnits::Unit* unit = options_.units.find(recipe, *instance)) {
      compile(unit->source, unit->symbols);
    } else {
      bundles[instance->kernel->bundle].push_back(instance);
    }
  }
  for (const auto& [bundle, members] : bundles) {
    const fs::path source =
        kernel::write_source(builder_.folder(), kernel::variant_source(backend, members));
    Strings symbols;
    for (const kernel::Case* instance : members) symbols.push_back(instance->symbol());
    compile(source, symbols);
    // A library back end's unit contains no kernel code, so it is not recorded.
    if (backend.serves({})) options_.units.note(recipe, source, members);
  }
}

/// Links and disassembles the compiled files. Many flags change nothing, so files with equal
/// contents are linked only once.
void KernelExperiments::finish(const Pending& pending, const std::string& label) {
  for (const auto& [variant, binary] : pending) {
    const build::Outcome outcome = builder_.outcome(binary->compiled);
    binary->commands = {outcome.command};
    if (!outcome.ok) {
      binary->failure = outcome.log.empty() ? "the compiler failed" : outcome.log;
      continue;
    }
    const std::string content = takes_shortcuts ? Digest().add(read_file(binary->compiled)).hex()
                                                : binary->compiled.string();
    const fs::path& first =
        first_with_content_.try_emplace(content, binary->compiled).first->second;
    binary->product =
        backends_.of(variant->configuration).finish(builder_, variant->configuration, first);
  }
  builder_.build(label + ": linking");
  note_failures(pending);
  read_code(pending);
}

void KernelExperiments::read_code(const Pending& binaries) {
  parallel_for(binaries.size(), builder_.jobs(), [&](std::size_t k) {
    const KernelBinary& binary = *binaries[k].second;
    if (binary.failure.empty()) code_.load(binary.product, binary.symbols);
  });
}

void KernelExperiments::note_failures(const Pending& pending) {
  for (const auto& [variant, binary] : pending) {
    has_failed_ |= !binary->failure.empty();
    if (!binary->failure.empty()) continue;
    const build::Outcome outcome = builder_.outcome(binary->product.program);
    binary->commands.push_back(outcome.command);
    if (!outcome.ok) binary->failure = outcome.log.empty() ? "the linker failed" : outcome.log;
    const auto lost = std::erase_if(binary->product.listings, [&](const auto& listing) {
      return !builder_.outcome(listing.second).ok;
    });
    has_failed_ |= !outcome.ok || lost > 0;
  }
}

kernel::Job KernelExperiments::job(const Variant& variant, const kernel::Case& instance) const {
  const fs::path& program = variant.binary_of(instance)->product.program;
  return {backends_.of(variant.configuration).runner(program), program, &instance};
}

void KernelExperiments::observe(const Requests& requests, const std::string& label) {
  std::vector<plan::Configuration> configurations;
  for (const auto& [configuration, cases] : requests) configurations.push_back(configuration);
  if (options_.can_build) prober_.probe(configurations);

  std::vector<std::pair<Variant*, kernel::Cases>> work;
  Pending pending;
  Pending taken;
  for (const auto& [configuration, cases] : requests) {
    if (!prober_.has_probed(configuration)) continue;
    Variant& variant =
        variants_
            .try_emplace(configuration.id(), Variant{configuration, prober_.refusal(configuration)})
            .first->second;
    kernel::Cases& fresh = work.emplace_back(&variant, cases).second;
    std::erase_if(fresh, [&](const kernel::Case* instance) {
      const backend::Backend& backend = backends_.of(variant.configuration);
      return !backend.has(*instance->precision) || !backend.serves(instance->shape.routine) ||
             variant.observations.contains(instance);
    });
    if (variant.refusal != nullptr) continue;
    take_saved_binaries(variant, fresh, taken);
    queue_compiles(variant, fresh, pending);
  }
  read_code(taken);
  builder_.build(label + ": compiling");
  finish(pending, label);

  std::vector<kernel::Job> jobs;
  std::vector<Variant*> owners;
  for (const auto& [variant, cases] : work) {
    for (const kernel::Case* instance : cases) {
      if (const auto known =
              known_failure(*variant, *instance, backends_.of(variant->configuration))) {
        variant->observations[instance] = *known;
      } else if (options_.stage == Stage::whole) {
        jobs.push_back(job(*variant, *instance));
        owners.push_back(variant);
      } else if (options_.stage == Stage::build_only) {
        variant->observations[instance] = {kernel::Status::built, "it has not been run yet"};
      } else if (const auto* made =
                     options_.saved_binaries.observation(variant->configuration, *instance)) {
        variant->observations[instance] = *made;
      }
    }
  }
  runner_.run(jobs);
  for (std::size_t k = 0; k < jobs.size(); ++k) {
    owners[k]->observations[jobs[k].instance] = jobs[k].observation;
  }
}

void KernelExperiments::time(const Requests& requests) {
  if (options_.stage != Stage::whole) return;
  std::vector<kernel::Job> jobs;
  std::vector<kernel::JobResult*> firsts;
  for (const auto& [configuration, cases] : requests) {
    if (backends_.of(configuration).is_emulated()) continue;
    Variant& variant = variants_.at(configuration.id());
    for (const kernel::Case* instance : cases) {
      const auto first = variant.observations.find(instance);
      if (first == variant.observations.end() || first->second.status != kernel::Status::ran)
        continue;
      jobs.push_back(job(variant, *instance));
      firsts.push_back(&first->second);
    }
  }
  runner_.time(jobs);
  for (std::size_t k = 0; k < jobs.size(); ++k) {
    const kernel::JobResult& second = jobs[k].observation;
    const bool moved = second.status == kernel::Status::ran && second.result != firsts[k]->result;
    *firsts[k] = moved ? varying : second;
  }
}

void KernelExperiments::replay(const Requests& requests, const plan::Configuration& baseline,
                               bool baseline_anyway) {
  std::vector<OrderQuery> queries;
  std::vector<Variant*> owners;
  const auto inquire = [&](Variant& variant, const kernel::Case* instance) {
    const auto seen = variant.observations.find(instance);
    if (seen == variant.observations.end() || seen->second.status != kernel::Status::ran)
      return false;
    const auto [model, is_new] = variant.models.try_emplace(instance);
    if (instance->shape.n * instance->shape.operands().parts() > longest_replay) {
      model->second = std::make_shared<order::Model>(order::Model{
          .outputs = 1,
          .trouble = fmt::format("a study replays sums of up to {} terms", longest_replay)});
    } else if (is_new) {
      queries.push_back({job(variant, *instance)});
      owners.push_back(&variant);
    }
    return true;
  };
  for (const auto& [configuration, cases] : requests) {
    const bool is_wanted = baseline_anyway && configuration == baseline;
    if (!configuration.axis_set().replayed && !is_wanted) continue;
    if (!variants_.contains(configuration.id())) continue;
    for (const kernel::Case* instance : cases) {
      if (is_wanted && instance->shape.routine.kind == Standard::none) continue;
      if (is_wanted && !contains(Strings{"f32", "f64"}, instance->precision->name)) continue;
      if (inquire(variants_.at(configuration.id()), instance)) {
        inquire(variants_.at(baseline.id()), instance);
      }
    }
  }
  find_orders(queries, runner_, replay_check_inputs);
  for (std::size_t k = 0; k < queries.size(); ++k) {
    owners[k]->models[queries[k].job.instance] = queries[k].model;
    if (queries[k].varies) owners[k]->observations[queries[k].job.instance] = varying;
  }
}

std::optional<Observation> KernelExperiments::seen(const plan::Configuration& configuration,
                                                   const kernel::Case& instance) const {
  const auto variant = variants_.find(configuration.id());
  if (variant == variants_.end()) return {};
  const auto found = variant->second.observations.find(&instance);
  if (found == variant->second.observations.end()) return {};
  const kernel::JobResult& observation = found->second;
  Observation seen{.result = observation.result,
                   .math_library = backends_.of(configuration).math_library(configuration)};
  if (variant->second.models.contains(&instance)) seen.model = variant->second.models.at(&instance);
  if (observation.mxcsr != 0) seen.control = {observation.mxcsr, observation.x87_control};
  if (observation.status == kernel::Status::ran || observation.status == kernel::Status::built) {
    const KernelBinary& binary = *variant->second.binary_of(instance);
    seen.code = code_.find(binary.product.program, instance.symbol());
  }
  return seen;
}

}  // namespace fpmatrix::experiment
