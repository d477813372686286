#include "driver/plan/plan.hpp"

#include <set>

#include "driver/plan/pairs.hpp"
#include "support/error.hpp"

namespace fpmatrix::plan {
namespace {

bool is_named(const toolchain::Compiler& compiler, const Strings& names) {
  return names.empty() || contains(names, compiler.family) || contains(names, compiler.id);
}

bool has_axes(const AxisSet& set, const ValueSets& wanted) {
  return std::all_of(wanted.begin(), wanted.end(),
                     [&](const auto& entry) { return set.find(entry.first) != nullptr; });
}

bool matches(const Configuration& configuration, const ValueSets& wanted) {
  const AxisSet& set = configuration.axis_set();
  return has_axes(set, wanted) && std::all_of(wanted.begin(), wanted.end(), [&](const auto& entry) {
           return contains(entry.second, configuration.value(*set.find(entry.first)));
         });
}

std::size_t block_size(const Block& block) {
  std::size_t size = 1;
  for (const auto& [axis, values] : block.each) size += values.size();
  for (const auto& [axis, values] : block.axes) size *= values.size();
  return size;
}

std::vector<AxisChoices> expand(const Block& block) {
  std::vector<AxisChoices> product = {{}};
  for (const auto& [axis, values] : block.axes) {
    std::vector<AxisChoices> longer;
    for (const AxisChoices& choices : product) {
      for (const std::string& value : values) longer.emplace_back(choices)[axis] = value;
    }
    product = std::move(longer);
  }
  std::vector<AxisChoices> all = product;
  for (const AxisChoices& choices : product) {
    for (const auto& [axis, values] : block.each) {
      for (const std::string& value : values) all.emplace_back(choices)[axis] = value;
    }
  }
  return all;
}

void refuse_if_huge(std::size_t count, const Matrix& matrix) {
  if (count <= max_configurations) return;
  throw Error("matrix {} has {} configurations or more, and the limit is {}", matrix.name, count,
              max_configurations);
}

const std::vector<Block>& blocks_for(const toolchain::Compiler& compiler, const Matrix& matrix,
                                     const Selection& selection,
                                     const std::vector<toolchain::Compiler>& compilers) {
  const auto first = std::find_if(compilers.begin(), compilers.end(),
                                  [&](auto& other) { return other.family == compiler.family; });
  const bool in_full = &*first == &compiler || contains(selection.compilers, compiler.id);
  return in_full || matrix.other_versions.empty() ? matrix.blocks : matrix.other_versions;
}

/// Returns each configuration with the precisions of its blocks. "*" means all precisions.
PrecisionLimits expand(const Matrix& matrix, const Selection& selection,
                       const std::vector<toolchain::Compiler>& compilers, const Catalog& known) {
  PrecisionLimits found;
  PrecisionLimits for_pairs;
  for (const toolchain::Compiler& compiler : compilers) {
    for (const Block& block : blocks_for(compiler, matrix, selection, compilers)) {
      refuse_if_huge(block_size(block), matrix);
      const AxisSet& set = known.axes_of(compiler.family);
      if (set.optional && block.compilers.empty()) continue;
      if (!is_named(compiler, block.compilers) || !is_named(compiler, selection.compilers) ||
          !has_axes(set, block.axes) || !has_axes(set, block.each)) {
        continue;
      }
      for (const AxisChoices& choices : expand(block)) {
        const Configuration configuration(set, compiler, choices);
        const auto excludes = [&](const ValueSets& entry) { return matches(configuration, entry); };
        if (matches(configuration, selection.axes) &&
            std::none_of(matrix.exclude.begin(), matrix.exclude.end(), excludes)) {
          append((block.only_pairs ? for_pairs : found)[configuration],
                 block.precisions.empty() ? Strings{"*"} : block.precisions);
        }
      }
      refuse_if_huge(found.size(), matrix);
    }
  }
  const auto variants_in = [](const PrecisionLimits& limits) {
    std::vector<Configuration> variants;
    for (const auto& entry : limits) variants.push_back(entry.first);
    return variants;
  };
  for (const Configuration& chosen : covering_pairs(variants_in(for_pairs), variants_in(found)))
    append(found[chosen], for_pairs.at(chosen));
  return found;
}

/// Returns the defaults of the first host compiler, preferring one that the plan already uses.
Configuration baseline_of(const std::set<Configuration>& planned,
                          const std::vector<toolchain::Compiler>& compilers, const AxisSet& host) {
  for (const bool must_be_planned : {true, false}) {
    for (const toolchain::Compiler& compiler : compilers) {
      if (!contains(host.families, compiler.family)) continue;
      Configuration defaults(host, compiler);
      if (!must_be_planned || planned.contains(defaults)) return defaults;
    }
  }
  throw Error("no g++ or clang++ was found; `fpmatrix doctor` says what to install");
}

Strings compiler_ids(const std::vector<toolchain::Compiler>& compilers) {
  Strings ids;
  for (const toolchain::Compiler& compiler : compilers) ids.push_back(compiler.id);
  return ids;
}

/// Replaces a bare family in a variant's id, such as "gcc", with the version that was selected.
std::string with_selected_version(const std::string& id, const Selection& selection,
                                  const std::vector<toolchain::Compiler>& compilers) {
  const std::string_view name = split(id, ',').front();
  for (const toolchain::Compiler& compiler : compilers) {
    if (compiler.family == lower_case(trim(name)) && is_named(compiler, selection.compilers)) {
      return compiler.id + id.substr(name.size());
    }
  }
  return id;
}

}  // namespace

std::vector<Configuration> make_plan(const Matrix& matrix, const Selection& selection,
                                     const std::vector<toolchain::Compiler>& compilers,
                                     const Catalog& known) {
  std::set<Configuration> planned;
  for (const std::string& id : selection.variants) {
    planned.insert(
        parse_variant(with_selected_version(id, selection, compilers), compilers, known));
  }
  if (planned.empty()) {
    for (const auto& entry : expand(matrix, selection, compilers, known))
      planned.insert(entry.first);
  }
  if (planned.empty()) {
    throw Error("no configuration of matrix {} is left with these filters and compilers ({})",
                matrix.name, join(compiler_ids(compilers), ", "));
  }
  for (const Configuration& configuration : std::set(planned)) {
    planned.emplace(configuration.axis_set(), configuration.compiler());
  }
  std::vector<Configuration> plan = {baseline_of(planned, compilers, known.backends.front())};
  for (const toolchain::Compiler& compiler : compilers) {
    std::copy_if(planned.begin(), planned.end(), std::back_inserter(plan), [&](const auto& other) {
      return &other.compiler() == &compiler && other != plan.front();
    });
  }
  return plan;
}

PrecisionLimits precision_limits(const Matrix& matrix, const Selection& selection,
                                 const std::vector<toolchain::Compiler>& compilers,
                                 const Catalog& known) {
  if (!selection.variants.empty()) return {};
  PrecisionLimits limits = expand(matrix, selection, compilers, known);
  std::erase_if(limits, [](const auto& entry) {
    return contains(entry.second, "*") || entry.first.choices().empty();
  });
  return limits;
}

Configuration parse_variant(const std::string& id,
                            const std::vector<toolchain::Compiler>& compilers,
                            const Catalog& known) {
  const auto parts = split(id, ',');
  const std::string name = lower_case(trim(parts.front()));
  const auto compiler = std::find_if(compilers.begin(), compilers.end(),
                                     [&](const auto& other) { return is_named(other, {name}); });
  if (compiler == compilers.end()) {
    throw Error("variant {}: {}", id, unknown_name("compiler", name, compiler_ids(compilers)));
  }
  AxisChoices choices;
  try {
    for (const auto& [axis, values] : parse_axis_filters({parts.begin() + 1, parts.end()}, known)) {
      if (values.size() > 1) throw Error("{} is given more than one value", axis);
      choices[axis] = values.front();
    }
    return {known.axes_of(compiler->family), *compiler, choices};
  } catch (const Error& error) {
    throw Error("variant {}: {}", id, error.what());
  }
}

}  // namespace fpmatrix::plan
