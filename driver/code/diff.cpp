#include "driver/code/diff.hpp"

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "driver/code/syntax.hpp"
#include "driver/code/x86/x86.hpp"

namespace fpmatrix::code {
namespace {

/// A cell, and the key by which it is matched with a cell of the other side.
struct Entry {
  std::string key;
  DiffCell cell;
};
using Entries = std::vector<Entry>;

struct LineCode {
  Entries entries;
  std::set<std::uint64_t> shapes;
  int groupable = 0;  ///< The number of additions and multiplications.
};

SourceLine user_line(const Instruction& instruction, const DiffOptions& options) {
  for (const SourceLine& source : instruction.lines) {
    if (source.line != 0 && (!options.is_user_file || options.is_user_file(source.file))) {
      return source;
    }
  }
  return {};
}

/// Returns the mnemonic without the parts that only describe the encoding: VEX, the operand order,
/// and an x87 pop or memory operand.
std::string plain_mnemonic(const Instruction& instruction) {
  if (instruction.view != View::x86) return instruction.mnemonic;
  if (instruction.x87) {
    std::string_view stem = x87_form(instruction).stem;
    if (instruction.operation == Operation::compare) return "fcom";
    take_suffix(stem, "r");
    return std::string(stem);
  }
  std::string stem(vector_form(instruction.mnemonic).stem);
  if (instruction.operation == Operation::fused) stem.resize(stem.find_last_not_of("123") + 1);
  if (instruction.operation == Operation::convert) stem = stem.substr(0, stem.find('2') + 3);
  return stem == "ucomi" ? "comi" : stem;
}

std::string arithmetic_key(const Instruction& instruction, bool across_views) {
  if (instruction.operation == Operation::math_call) return instruction.callee;
  // Scalar code changes signs with packed instructions, whichever format is shorter to encode.
  const bool bitwise = instruction.operation == Operation::sign && instruction.view == View::x86;
  const bool exact = across_views && instruction.internal;
  return fmt::format("{} {} {} {} {} {} {}", static_cast<int>(instruction.operation),
                     bitwise ? 0 : instruction.format_bits, bitwise ? 1 : instruction.lanes,
                     instruction.approximate && !exact, instruction.flushes && !exact,
                     across_views ? "" : plain_mnemonic(instruction), instruction.literals);
}

Entry folded_entry(const Instruction& instruction, bool across_views) {
  const bool telling =
      instruction.operation >= Operation::divide && instruction.operation <= Operation::elementary;
  if (instruction.internal && !telling) return {"steps", {"other steps", 1, {"internal"}}};
  std::string text = instruction.mnemonic;
  const std::string& operand =
      instruction.callee.empty() ? instruction.literals : instruction.callee;
  if (!operand.empty()) text += " " + operand;
  return {arithmetic_key(instruction, across_views), {text, 1, tags_of(instruction)}};
}

Entry listed_entry(const Instruction& instruction) {
  const std::string& name = instruction.callee.empty() ? instruction.data : instruction.callee;
  const std::string& note = instruction.literals.empty() ? name : instruction.literals;
  const bool annotated = is_host(instruction.view) && !note.empty();
  return {
      instruction.mnemonic + instruction.callee + instruction.literals,
      {annotated ? instruction.text + "  # " + note : instruction.text, 1, tags_of(instruction)}};
}

Entries::iterator find_entry(Entries& entries, const std::string& key) {
  return std::find_if(entries.begin(), entries.end(),
                      [&](const Entry& entry) { return entry.key == key; });
}

std::map<SourceLine, LineCode> code_by_line(Instructions& code, const DiffOptions& options,
                                            bool across_views) {
  std::map<SourceLine, int> parts;
  trace_parts(code, [&](const Instruction& instruction) {
    return parts.try_emplace(user_line(instruction, options), parts.size() + 1).first->second;
  });
  std::map<SourceLine, LineCode> lines;
  for (const Instruction& instruction : code) {
    if (options.everything) {
      lines[user_line(instruction, options)].entries.push_back(listed_entry(instruction));
      continue;
    }
    if (instruction.operation <= Operation::move && !instruction.spill) continue;
    const SourceLine source = user_line(instruction, options);
    // This is a slow path of the CUDA Toolkit.
    if (instruction.internal && source.line == 0) continue;
    LineCode& line = lines[source];
    Entry entry = folded_entry(instruction, across_views);
    if (const auto seen = find_entry(line.entries, entry.key); seen != line.entries.end()) {
      ++seen->cell.count;
    } else {
      line.entries.push_back(std::move(entry));
    }
    if (instruction.operation > Operation::fused || instruction.internal) continue;
    line.shapes.insert(instruction.shapes.begin(), instruction.shapes.end());
    line.groupable += instruction.spill ? 0 : 1;
  }
  return lines;
}

/// Returns how many copies of a line each side has, if one seems to have unrolled it. Otherwise
/// returns {1, 1}.
std::pair<int, int> copies_of_line(const LineCode& a, const LineCode& b) {
  const auto copies = [](const LineCode& line) {
    int common = 0;
    for (const Entry& entry : line.entries) common = std::gcd(common, entry.cell.count);
    return std::max(common, 1);
  };
  // An FMA counts as two operations, so that contraction alone does not look like unrolling.
  const auto work = [](const LineCode& line) {
    int operations = 0;
    for (const Entry& entry : line.entries)
      operations += entry.cell.count * (contains(entry.cell.tags, "fused") ? 2 : 1);
    return operations;
  };
  if (work(a) == work(b)) return {1, 1};
  const int in_a = copies(a);
  const int in_b = copies(b);
  if (in_a % in_b == 0 || in_b % in_a == 0 || a.shapes == b.shapes) {
    const int shared = std::gcd(in_a, in_b);
    return {in_a / shared, in_b / shared};
  }
  return {1, 1};
}

DiffCell with_count(DiffCell cell, int count) {
  cell.count = count;
  return cell;
}

/// Matches the entries of two sides. It ignores their order, which the scheduler chooses.
std::vector<DiffRow> folded_rows(LineCode a, LineCode b) {
  const auto [copies_a, copies_b] = copies_of_line(a, b);
  std::vector<DiffRow> rows;
  for (Entry& entry : a.entries) {
    const auto other = find_entry(b.entries, entry.key);
    if (other == b.entries.end()) continue;
    const int both = std::min(entry.cell.count / copies_a, other->cell.count / copies_b);
    rows.push_back({DiffMark::same, with_count(entry.cell, both * copies_a),
                    with_count(other->cell, both * copies_b)});
    entry.cell.count -= both * copies_a;
    other->cell.count -= both * copies_b;
  }
  for (const Entry& entry : a.entries) {
    if (entry.cell.count != 0) rows.push_back({DiffMark::removed, entry.cell, {}});
  }
  for (const Entry& entry : b.entries) {
    if (entry.cell.count != 0) rows.push_back({DiffMark::added, {}, entry.cell});
  }
  return rows;
}

/// Matches a longest common subsequence, a window at a time so that memory stays bounded.
std::vector<DiffRow> ordered_rows(const Entries& a, const Entries& b) {
  constexpr std::size_t window = 1000;
  std::vector<DiffRow> rows;
  for (std::size_t start = 0; start < std::max(a.size(), b.size()); start += window) {
    const std::size_t size_a = std::min(window, a.size() - std::min(start, a.size()));
    const std::size_t size_b = std::min(window, b.size() - std::min(start, b.size()));
    const auto equal = [&](std::size_t i, std::size_t j) {
      return i < size_a && j < size_b && a[start + i].key == b[start + j].key;
    };
    std::vector<std::vector<int>> common(size_a + 1, std::vector<int>(size_b + 1));
    for (std::size_t i = size_a; i-- > 0;) {
      for (std::size_t j = size_b; j-- > 0;) {
        common[i][j] =
            equal(i, j) ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
      }
    }
    for (std::size_t i = 0, j = 0; i < size_a || j < size_b;) {
      if (equal(i, j)) {
        rows.push_back({DiffMark::same, a[start + i++].cell, b[start + j++].cell});
      } else if (j == size_b || (i < size_a && common[i + 1][j] >= common[i][j + 1])) {
        rows.push_back({DiffMark::removed, a[start + i++].cell, {}});
      } else {
        rows.push_back({DiffMark::added, {}, b[start + j++].cell});
      }
    }
  }
  return rows;
}

}  // namespace

Strings tags_of(const Instruction& instruction) {
  const Operation operation = instruction.operation;
  const bool computes = operation > Operation::move && operation != Operation::sign;
  Strings tags;
  if (operation == Operation::fused) tags.emplace_back("fused");
  if (instruction.late_fused) tags.emplace_back("by ptxas");
  if (instruction.may_fuse) tags.emplace_back("may-fuse");
  if (instruction.x87) tags.emplace_back("x87");
  if (instruction.spill) tags.emplace_back("spill");
  if (computes && instruction.lanes > 1)
    tags.push_back(fmt::format("packed x{}", instruction.lanes));
  if (instruction.approximate && !instruction.internal) tags.emplace_back("approximate");
  if (instruction.flushes && !instruction.internal) tags.emplace_back("flush-to-zero");
  if (operation == Operation::convert) tags.emplace_back("conversion");
  if (operation == Operation::math_call) tags.emplace_back("math-call");
  if (instruction.internal) tags.emplace_back("internal");
  return tags;
}

bool Hunk::changed() const {
  return regrouped || std::any_of(rows.begin(), rows.end(),
                                  [](const DiffRow& row) { return row.change != DiffMark::same; });
}

bool Diff::changed() const {
  return std::any_of(hunks.begin(), hunks.end(), [](const Hunk& hunk) { return hunk.changed(); });
}

Diff diff_instructions(Instructions a, Instructions b, const DiffOptions& options) {
  const bool across_views = !a.empty() && !b.empty() && a[0].view != b[0].view;
  std::map<SourceLine, LineCode> lines_a = code_by_line(a, options, across_views);
  std::map<SourceLine, LineCode> lines_b = code_by_line(b, options, across_views);
  for (const auto& [source, line] : lines_b) lines_a[source];
  Diff diff;
  for (const auto& [source, in_a] : lines_a) {
    const LineCode& in_b = lines_b[source];
    Hunk hunk{source, options.everything ? ordered_rows(in_a.entries, in_b.entries)
                                         : folded_rows(in_a, in_b)};
    hunk.regrouped = !across_views && !hunk.changed() && in_a.groupable > 1 &&
                     in_a.groupable == in_b.groupable && in_a.shapes != in_b.shapes;
    diff.hunks.push_back(std::move(hunk));
  }
  return diff;
}

}  // namespace fpmatrix::code
