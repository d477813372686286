#include "driver/experiment/kernel/code_store.hpp"

#include "driver/code/reader.hpp"
#include "support/digest.hpp"

namespace fpmatrix::experiment {
namespace {

using Views = std::map<code::View, code::Instructions>;

/// Returns a digest of the code. It ignores whatever depends only on the function's address.
std::uint64_t digest_of(const Views& views) {
  Digest digest;
  for (const auto& [view, instructions] : views) {
    for (const code::Instruction& instruction : instructions) {
      const bool placed = instruction.flow != code::Flow::next || !instruction.constant.empty();
      digest.add(placed ? instruction.mnemonic : instruction.text).add(instruction.callee);
      digest.add(instruction.constant).add(std::to_string(instruction.jump));
      if (!instruction.lines.empty()) {
        digest.add(instruction.lines.front().file)
            .add(std::to_string(instruction.lines.front().line));
      }
    }
  }
  return digest.value();
}

Code analysed(Views views) {
  Code analysis;
  if (views.contains(code::View::sass)) {
    code::Instructions& sass = views.at(code::View::sass);
    analysis.late_fusions = code::late_fusions(views.at(code::View::ptx), sass);
    code::settle_with_ptx(views.at(code::View::ptx), sass);
  }
  analysis.views = std::move(views);
  return analysis;
}

}  // namespace

std::shared_ptr<const Code> CodeStore::intern(Views views) {
  const std::uint64_t digest = digest_of(views);
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = by_digest_.find(digest); known != by_digest_.end()) return known->second;
  }
  auto made = std::make_shared<const Code>(analysed(std::move(views)));
  const std::lock_guard lock(mutex_);
  return by_digest_.emplace(digest, std::move(made)).first->second;
}

void CodeStore::load(const backend::LinkedFiles& product, const Strings& symbols) {
  {
    const std::lock_guard lock(mutex_);
    if (!by_program_.try_emplace(product.program).second) return;
  }
  std::vector<code::Listing> listings;
  for (const auto& [view, file] : product.listings) {
    listings.push_back(code::parse_listing(view, read_file(file)));
  }
  std::map<std::string, std::shared_ptr<const Code>> functions;
  for (const std::string& symbol : symbols) {
    Views views;
    for (const code::Listing& listing : listings) {
      if (listing.functions.contains(symbol))
        views[listing.view] = code::with_callees(listing, symbol);
    }
    if (!views.empty()) functions[symbol] = intern(std::move(views));
  }
  const std::lock_guard lock(mutex_);
  by_program_[product.program] = std::move(functions);
}

std::shared_ptr<const Code> CodeStore::find(const fs::path& program,
                                            const std::string& symbol) const {
  const auto& functions = by_program_.at(program);
  const auto found = functions.find(symbol);
  return found == functions.end() ? nullptr : found->second;
}

}  // namespace fpmatrix::experiment
