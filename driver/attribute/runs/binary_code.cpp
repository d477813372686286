// Compares the code of binaries that fpmatrix did not build.
#include "driver/attribute/program/suspect.hpp"
#include "driver/attribute/program/wording.hpp"
#include "driver/attribute/runs/run_causes.hpp"
#include "driver/code/reader.hpp"
#include "driver/experiment/runs/unfused_binary.hpp"
#include "driver/intervene/assembly/statements.hpp"
#include "driver/plan/catalog.hpp"
#include "support/error.hpp"
#include "support/process.hpp"

namespace fpmatrix::explain {
namespace {

/// Returns each side's files that have a counterpart with other code, in the same order.
std::array<LoadedFiles, 2> counterparts(RunPair& pair, const Strings& binaries) {
  std::array<LoadedFiles, 2> sides;
  for (const LoadedFile& own : pair.own_files(1)) {
    const LoadedFile* other = counterpart_of(own, pair.own_files(0));
    if (other == nullptr || (!binaries.empty() && !contains(binaries, pair.shown(own))) ||
        std::max(fs::file_size(own.file), fs::file_size(other->file)) > largest_binary_listed)
      continue;
    sides[0].push_back(*other);
    sides[1].push_back(own);
  }
  return sides;
}

/// An FMA in one side's binaries.
struct FusedInstruction {
  int side;
  std::size_t binary;
  std::size_t index;
};

class FusionSearch {
 public:
  FusionSearch(RunPair& pair, const std::array<LoadedFiles, 2>& files) : pair_(pair) {
    for (const int side : {0, 1}) {
      for (std::size_t k = 0; k < files[side].size(); ++k) {
        const UnfusedBinary& binary =
            binaries_[side].emplace_back(pair.experiments, files[side][k]);
        for (std::size_t i = 0; i < binary.fused().size(); ++i)
          by_function_[{k, binary.fused()[i].function}].push_back({side, k, i});
      }
    }
    // A function with as many on both sides asks for them itself.
    std::erase_if(by_function_,
                  [](auto& entry) { return 2 * count_in(1, entry.second) == entry.second.size(); });
  }

  std::optional<Cause> run() {
    std::vector<Group> functions;
    for (const auto& [function, fused] : by_function_) functions.push_back(fused);
    if (!functions.empty()) outputs_ = resolved_by(functions);
    if (outputs_.empty()) return std::nullopt;
    functions = fewest(functions);
    const Group all = joined(functions);
    const std::size_t in_b = count_in(1, all);
    Cause cause{.mechanism = "fma-contraction", .in_b = 2 * in_b > all.size(), .confirmed = true};
    const int side = cause.in_b ? 1 : 0;
    for (const Group& function : functions) {
      const std::string binary = pair_.shown(binaries_[side][function.front().binary].binary());
      if (!contains(cause.binaries, binary)) cause.binaries.push_back(binary);
      // Without its symbols, a binary has only sections and offsets.
      const std::string& symbol = instruction(function.front()).function;
      if (!symbol.starts_with('.') && symbol.find_first_of("+-") == std::string::npos)
        cause.functions.push_back({assembly::function_name(symbol, false), binary});
    }
    cause.evidence =
        fmt::format("{} in {}, against {}", counted(count_in(side, all), "fused instruction"),
                    first_of(cause.binaries, 2), count_in(1 - side, all));
    cause.line_proof =
        "with only these made to round the product, as the program is loaded, the difference is "
        "gone";
    add_lines(all, cause);
    pair_.close(outputs_, cause);
    return cause;
  }

 private:
  using Group = std::vector<FusedInstruction>;

  static std::size_t count_in(int side, const Group& group) {
    return std::count_if(group.begin(), group.end(), [&](auto& one) { return one.side == side; });
  }

  static Group joined(const std::vector<Group>& groups) {
    Group all;
    for (const Group& group : groups) append(all, group);
    return all;
  }

  [[nodiscard]] const PlacedInstruction& instruction(const FusedInstruction& one) const {
    return binaries_[one.side][one.binary].fused()[one.index];
  }

  bool restores(const std::vector<Group>& groups) {
    return includes(resolved_by(groups), outputs_);
  }

  Places resolved_by(const std::vector<Group>& groups) {
    std::map<std::pair<int, std::size_t>, Subset> chosen;
    for (const FusedInstruction& one : joined(groups))
      chosen[{one.side, one.binary}].push_back(one.index);
    std::array<LoaderChanges, 2> changes;
    for (const auto& [which, indices] : chosen)
      binaries_[which.first][which.second].unfuse(indices, changes[which.first]);
    return pair_.resolved_by(changes[0].options(pair_.experiments),
                             changes[1].options(pair_.experiments));
  }

  std::vector<Group> fewest(const std::vector<Group>& groups) {
    return minimal_items(
               groups, [&](const std::vector<Group>& some, const auto*) { return restores(some); })
        .value_or(groups);
  }

  void add_lines(const Group& all, Cause& cause) {
    constexpr std::size_t most_lines_tried = 64;
    std::map<std::pair<int, std::size_t>, Group> by_binary;
    for (const FusedInstruction& one : all) by_binary[{one.side, one.binary}].push_back(one);
    std::map<pin::Line, Group> by_line;
    for (const auto& [which, group] : by_binary) {
      std::vector<std::int64_t> addresses;
      for (const FusedInstruction& one : group) addresses.push_back(instruction(one).address);
      const auto frames = frames_at(binaries_[which.first][which.second].binary().file, addresses,
                                    pair_.experiments.scratch());
      for (std::size_t i = 0; i < group.size(); ++i) {
        const auto line = i < frames.size() ? own_line(frames[i]) : std::nullopt;
        if (!line) return;
        by_line[*line].push_back(group[i]);
      }
    }
    if (by_line.size() > most_lines_tried) return;
    const std::vector<std::pair<pin::Line, Group>> lines(by_line.begin(), by_line.end());
    std::vector<Group> groups;
    groups.reserve(lines.size());
    for (const auto& [line, group] : lines) groups.push_back(group);
    const auto needed = minimal_subset(groups.size(), [&](const Subset& some, const Subset*) {
      return restores(select(groups, some));
    });
    for (const auto& [line, group] : select(lines, needed.value_or(Subset()))) {
      cause.lines.push_back(blamed_line(line, true, pair_.experiments.program().folder));
      cause.lines.back().function =
          assembly::function_name(instruction(group.front()).function, false);
    }
  }

  RunPair& pair_;
  Places outputs_;  ///< Those that are restored when nothing is fused.
  std::array<std::vector<UnfusedBinary>, 2> binaries_;
  std::map<std::pair<std::size_t, std::string>, Group> by_function_;
};

code::Listing listing_of(const LoadedFile& binary) {
  const Strings command{"env",   "LC_ALL=C",           toolchain_program("objdump"),
                        "-dftw", "--no-show-raw-insn", binary.file};
  return code::parse_listing(code::View::x86, run_process({.words = command}).out);
}

}  // namespace

std::optional<Cause> fused_in_binaries(RunPair& pair, const Strings& binaries) {
  try {
    return FusionSearch(pair, counterparts(pair, binaries)).run();
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::vector<Cause> suggested_by_code(RunPair& pair, const Strings& binaries) {
  constexpr std::uintmax_t largest_binary_compared = 4 << 20;
  const std::array<LoadedFiles, 2> files = counterparts(pair, binaries);
  std::map<std::string, std::pair<Cause, Strings>> found;
  for (std::size_t k = 0; k < files[0].size(); ++k) {
    if (fs::file_size(files[1][k].file) > largest_binary_compared) continue;
    const code::Listing theirs = listing_of(files[0][k]);
    for (const auto& [symbol, instructions] : listing_of(files[1][k]).functions) {
      if (!theirs.functions.contains(symbol)) continue;
      const std::array sides{ExecutedCode{theirs.functions.at(symbol)}, ExecutedCode{instructions}};
      for (const auto& [mechanism, traits] : plan::catalog().mechanisms) {
        // Any edit of the source rewrites arithmetic, so only particular instructions count.
        if ((traits.is_circumstantial && mechanism != "reciprocal") ||
            mechanism == "constant-folding")
          continue;
        for (const int side : {1, 0}) {
          const auto evidence =
              attribute::find_evidence(mechanism, sides[side], sides[1 - side], 0);
          if (!evidence) continue;
          const Cause cause{.mechanism = mechanism, .in_b = side == 1, .evidence = *evidence};
          found.try_emplace(mechanism, cause, Strings())
              .first->second.second.push_back(assembly::function_name(symbol, false));
          break;
        }
      }
    }
  }
  std::vector<Cause> causes;
  for (auto& [mechanism, entry] : found) {
    auto& [cause, functions] = entry;
    cause.evidence = fmt::format("in {}: {}", first_of(functions, 1), cause.evidence);
    causes.push_back(cause);
  }
  return causes;
}

}  // namespace fpmatrix::explain
