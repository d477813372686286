#include "driver/experiment/program/site_lines.hpp"

#include "driver/experiment/program/switched_builds.hpp"
#include "support/process.hpp"

namespace fpmatrix::experiment {
namespace {

/// Adds to `frames` each site in the binary, with its line and the lines that it is inlined into.
void add_frames(const fs::path& binary, const std::string& prefix, const fs::path& scratch,
                std::map<std::size_t, InlineFrames>& frames) {
  const std::string symbols =
      run_process(
          {.words = {toolchain_program("nm", architecture_of(binary)), "--defined-only", binary}})
          .out;
  std::vector<std::size_t> ids;
  std::string addresses;
  for (std::string_view line : split_lines(symbols)) {
    const std::string_view address = code::take_word(line);
    code::take_word(line);
    if (!code::take_prefix(line, prefix)) continue;
    ids.push_back(code::leading_number(line));
    (addresses += address) += '\n';
  }
  if (ids.empty()) return;
  // Strip the symbols, or addr2line would name an inlined function after the nearest one.
  const fs::path bare = scratch / "without-symbols";
  if (!run_process({.words = {toolchain_program("objcopy", architecture_of(binary)), "--wildcard",
                              "--strip-symbol=*", binary, bare}})
           .ok())
    return;
  auto id = ids.begin();
  for (InlineFrames& chain : frames_of_addresses(bare, addresses, scratch))
    frames[*id++] = std::move(chain);
}

}  // namespace

std::vector<InlineFrames> frames_of_addresses(const fs::path& binary, const std::string& addresses,
                                              const fs::path& scratch) {
  const std::string listing =
      run_process({.words = {toolchain_program("addr2line", architecture_of(binary)), "--addresses",
                             "--functions", "--inlines", "-e", binary},
                   .input = write_by_content(scratch, addresses, ".addresses")})
          .out;
  std::vector<InlineFrames> frames;
  for (std::string_view rest = listing; !rest.empty();) {
    const std::string_view line = code::take_until(rest, '\n');
    if (line.starts_with("0x")) {
      frames.emplace_back();
      continue;
    }
    std::string_view place = code::take_until(rest, '\n');
    place = place.substr(0, place.rfind(" (discriminator"));
    const std::size_t colon = place.rfind(':');
    frames.back().push_back({std::string(line),
                             {std::string(place.substr(0, colon)),
                              static_cast<int>(code::leading_number(place.substr(colon + 1)))}});
  }
  return frames;
}

std::map<std::size_t, InlineFrames> frames_of_symbols(const program::Built& built,
                                                      const std::string& prefix,
                                                      const fs::path& scratch) {
  std::map<std::size_t, InlineFrames> frames;
  for (const fs::path& binary : built.binaries) add_frames(binary, prefix, scratch, frames);
  return frames;
}

}  // namespace fpmatrix::experiment
