#include "driver/numerics/variables/listing.hpp"

#include <bit>

#include "driver/numerics/compare/text_differences.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::variables {
namespace {

constexpr std::string_view listing_title = "(values of a binary file)\n";
constexpr std::string_view digest_mark = " = digest_";

/// Returns text that fits on one line of a listing, and that differs whenever the original does.
std::string one_line(const std::string& text) {
  constexpr std::size_t longest = 1000;
  std::string shown = compare::terminal_text(std::string_view(text).substr(0, longest));
  if (shown == text) return shown;
  return fmt::format("{} (digest_{})", shown, StoredDigest().add(text).hex());
}

/// Numbers have a fixed count of digits, which shows their precision to whoever reads them back.
std::string listed_value(const Block& block, std::size_t k, ValueKind kind) {
  if (kind == ValueKind::f32) return fmt::format("{:.8e}", block.numbers<float>()[k]);
  if (kind == ValueKind::f64) return fmt::format("{:.16e}", block.numbers<double>()[k]);
  return kind == ValueKind::text ? '"' + one_line(block.texts[k]) + '"' : block.text_at(k, kind);
}

std::uint64_t bits_of_value(const Block& block, std::size_t k, ValueKind kind) {
  if (kind == ValueKind::text) return StoredDigest().add(block.texts[k]).value();
  if (kind == ValueKind::i64 || kind == ValueKind::u64) return block.numbers<std::uint64_t>()[k];
  const double value =
      kind == ValueKind::f32 ? block.numbers<float>()[k] : block.numbers<double>()[k];
  return std::isnan(value) ? ~std::uint64_t{0} : std::bit_cast<std::uint64_t>(value);
}

std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9;
  return bits ^ bits >> 32;
}

/// Calls visit(position, block, k) for each value, in the order in which they are stored.
template <class Visit>
void for_each_value(const Variable& variable, const Visit& visit) {
  const Reader read = variable.open();
  Block block;
  for_each_slab(variable, variable, [&](const Slab& slab) {
    read(slab, variable.kind, block);
    const std::size_t width = slab.count.empty() ? 1 : slab.count.back();
    for (std::size_t row = 0, size = slab.size(); row < size; row += width) {
      const std::size_t first = slab.position_of(row, variable.shape);
      for (std::size_t k = 0; k < width; ++k) visit(first + k, block, row + k);
    }
  });
}

/// The digest is a sum, so that it does not depend on the variable's chunks.
std::uint64_t digest_of_values(const Variable& variable) {
  std::uint64_t sum = 0;
  for_each_value(variable, [&](std::size_t position, const Block& block, std::size_t k) {
    sum += scrambled(bits_of_value(block, k, variable.kind) ^ scrambled(position + 1));
  });
  return sum;
}

std::string value_lines(const std::string& name, const Variable& variable) {
  Strings lines(variable.size());
  for_each_value(variable, [&](std::size_t position, const Block& block, std::size_t k) {
    lines[position] = fmt::format("{}{} = {}\n", name, index_words(position, variable.shape),
                                  listed_value(block, k, variable.kind));
  });
  return join(lines, "");
}

}  // namespace

std::string listing_of(const Variables& variables, std::size_t most_values) {
  // Attributes are listed even when there is no room, so that a date in one is seen to be a date.
  constexpr std::size_t always_listed = 4;
  std::string listing(listing_title);
  for (const auto& [full_name, variable] : variables) {
    const std::string name = one_line(full_name);
    listing += fmt::format("{}: {}", name, one_line(variable.type));
    if (variable.kind == ValueKind::none) {
      listing += '\n';
    } else if (variable.size() <= std::max(most_values, always_listed)) {
      most_values -= std::min(most_values, variable.size());
      listing += fmt::format(", {}\n{}", shape_words(variable.shape), value_lines(name, variable));
    } else {
      listing += fmt::format(", {}{}{:016x}\n", shape_words(variable.shape), digest_mark,
                             digest_of_values(variable));
    }
  }
  return listing;
}

bool is_listing(std::string_view text) {
  return text.starts_with(listing_title);
}

bool has_digests(std::string_view listing) {
  return has_text(listing, digest_mark);
}

std::optional<std::string_view> listed_element(std::string_view line) {
  const std::size_t end = line.find(" = ");
  if (end == std::string_view::npos || digested_variable(line)) return std::nullopt;
  return line.substr(0, end);
}

std::optional<std::string_view> digested_variable(std::string_view line) {
  const std::size_t end = line.rfind(digest_mark);
  if (end == std::string_view::npos || line.ends_with('"')) return std::nullopt;
  return line.substr(0, line.rfind(": ", end));
}

}  // namespace fpmatrix::variables
