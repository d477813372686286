#include "driver/experiment/program/code_view.hpp"

#include "driver/experiment/program/own_flags.hpp"
#include "driver/subject/program/device_code.hpp"
#include "driver/subject/program/drivers.hpp"

#include <dlfcn.h>
#include <link.h>

#include <regex>
#include "driver/code/reader.hpp"

namespace fpmatrix::experiment {
namespace {

bool computes(const code::Instruction& instruction) {
  return instruction.operation != code::Operation::none &&
         instruction.operation != code::Operation::move;
}

/// Returns whether ptxas is free to fuse some addition, so that only the SASS shows if it did.
bool leaves_fusion_open(const code::Listing& listing) {
  const auto open = [](const code::Instruction& instruction) {
    return instruction.may_fuse && instruction.operation == code::Operation::add;
  };
  return std::any_of(listing.functions.begin(), listing.functions.end(), [&](auto& function) {
    return std::any_of(function.second.begin(), function.second.end(), open);
  });
}

fs::path system_library(const char* name) {
  void* library = dlopen(name, RTLD_LAZY);
  link_map* loaded = nullptr;
  return library != nullptr && dlinfo(library, RTLD_DI_LINKMAP, &loaded) == 0 ? loaded->l_name
                                                                              : name;
}

/// Returns the paths of the maths libraries that the build links.
std::string math_library_of(const program::Built& built) {
  static const std::regex name(R"((lib(\w*libm|m|imf|svml|sleef\w*))(-[0-9.]+)?\.(a|so).*)");
  std::set<std::string> libraries;
  for (const fs::path file : built.linked) {
    const std::string filename = file.filename();
    std::smatch match;
    if (std::regex_match(filename, match, name)) {
      // A program that is linked against a sysroot still loads the system's library.
      const bool is_stand_in = has_text(file.native(), "/sysroot/") && has_text(filename, ".so") &&
                               architecture_of(built.binaries.back()) == native_architecture;
      const fs::path loaded = is_stand_in ? system_library("libm.so.6") : file;
      libraries.insert(fs::weakly_canonical(loaded).parent_path() / match.str(1));
    }
  }
  return join({libraries.begin(), libraries.end()}, ", ");
}

}  // namespace

bool CodeView::is_large() {
  constexpr std::size_t most_lines_in_small_program = 100;
  return lines_of(builds_.a()).size() > most_lines_in_small_program;
}

ControlWords CodeView::control_words(const Recipe& recipe) {
  ControlWords control;
  if (!builds_.has_sources()) return control;
  const program::Built built = builds_.built(recipe);
  for (const auto& [name, words] : builds_.rules(recipe).family->startup_files) {
    const auto is_it = [&, &name = name](const std::string& file) { return file.ends_with(name); };
    if (std::none_of(built.linked.begin(), built.linked.end(), is_it)) continue;
    if (words.contains("mxcsr")) control.mxcsr = words.at("mxcsr");
    if (words.contains("x87")) control.x87 = words.at("x87");
  }
  constexpr unsigned flush_bits = 0x8040;
  if (flushes_in_main(in_force(recipe, builds_.program()).flags, builds_.rules(recipe)))
    control.mxcsr |= flush_bits;
  return control;
}

std::vector<std::pair<code::View, fs::path>> CodeView::write_listings(const Recipe& recipe) {
  const program::Program& program = builds_.program();
  const program::Built built = builds_.built(recipe);
  build::Builder builder = builds_.step_builder();
  std::vector<std::pair<code::View, fs::path>> listings;
  std::vector<fs::path> binaries;
  bool compiled_at_link = false;
  for (const std::size_t source : builds_.open_sources()) {
    const Strings flags = program::for_source(recipe.build, program.sources[source]).flags;
    compiled_at_link |= std::any_of(flags.begin(), flags.end(), [](const std::string& flag) {
      return flag.starts_with("-flto");
    });
    binaries.push_back(built.objects[source]);
  }
  for (const fs::path& binary : compiled_at_link ? built.binaries : binaries) {
    const code::View view = code::view_of(architecture_of(binary));
    if (const auto command = code::disassembly_command(view, binary)) {
      listings.emplace_back(view, builder.add({.name = "x.lst", .command = *command}));
    }
  }
  for (const std::size_t index : builds_.open_sources()) {
    const program::Source& source = program.sources[index];
    if (!builds_.has_device_code(recipe, index)) continue;
    listings.emplace_back(code::View::ptx,
                          builder.add(program::ptx_step(recipe.build, source, builds_.gpu())));
  }
  builder.build("");
  std::erase_if(listings, [&](auto& listing) { return !builder.outcome(listing.second).ok; });
  return listings;
}

std::optional<code::Listing> CodeView::sass_of(const Recipe& recipe, const fs::path& ptx) {
  build::Builder builder = builds_.step_builder();
  const fs::path cubin = builder.add(program::assembling_ptx_step(
      in_force(recipe, builds_.program()), ptx, "cubin", builds_.gpu()));
  const auto command = code::disassembly_command(code::View::sass, cubin);
  if (!command) return std::nullopt;
  const fs::path listing = builder.add({.name = "x.sass", .command = *command, .inputs = {cubin}});
  builder.build("");
  if (!builder.outcome(listing).ok) return std::nullopt;
  return code::parse_listing(code::View::sass, read_file(listing));
}

std::optional<pin::Line> CodeView::user_line(const code::Instruction& instruction) {
  for (const code::SourceLine& place : instruction.lines) {
    if (auto line = lines_.user_line(place)) return line;
  }
  return std::nullopt;
}

const CodeView::ListedBuild& CodeView::code_of(const Recipe& asked) {
  const Recipe recipe = builds_.known_as(asked);
  const auto [entry, fresh] = code_.try_emplace(recipe.key());
  ListedBuild& code = entry->second;
  if (!fresh || !builds_.has_sources() || !builds_.built(recipe).ok()) return code;
  code.whole.control = control_words(recipe);
  code.whole.math_library = math_library_of(builds_.built(recipe));
  code::Instructions& all = code.whole.instructions;
  for (const auto& [view, file] : write_listings(recipe)) {
    const code::Listing listing = code::parse_listing(view, read_file(file));
    const auto sass = leaves_fusion_open(listing) ? sass_of(recipe, file) : std::nullopt;
    code.whole.sass_known = code.whole.sass_known || sass.has_value();
    for (const auto& [symbol, instructions] : listing.functions) {
      for (std::size_t i = 0; i < instructions.size() && code::is_host(view); ++i) {
        const code::Instruction& one = instructions[i];
        const std::string& named = one.callee.empty() ? one.data : one.callee;
        if (!named.empty()) code.references.emplace(named, std::pair(symbol, all.size() + i));
      }
      append(all, instructions);
      if (!sass || !sass->functions.contains(symbol)) continue;
      append(all, code::late_fusions(instructions, sass->functions.at(symbol)));
    }
  }
  code.whole.signature = [&all, known = std::make_shared<std::optional<std::uint64_t>>()] {
    if (!*known) *known = code::signature(all);
    return **known;
  };
  std::map<pin::Line, int> parts;
  code::Instructions by_part = all;
  code::trace_parts(by_part, [&](const code::Instruction& instruction) {
    const auto line = user_line(instruction);
    return line ? parts.try_emplace(*line, parts.size() + 1).first->second : 0;
  });
  for (code::Instruction& instruction : by_part) {
    const auto line = user_line(instruction);
    if (!line) continue;
    instruction.lines = {{shown_path(line->file, builds_.program().folder), line->line}};
    code.by_line[*line].push_back(std::move(instruction));
  }
  return code;
}

ExecutedCode CodeView::side(const Recipe& recipe, const pin::Lines& lines) {
  const ListedBuild& code = code_of(recipe);
  if (lines.empty()) return code.whole;
  ExecutedCode part{.control = code.whole.control,
                    .math_library = code.whole.math_library,
                    .sass_known = code.whole.sass_known};
  for (const pin::Line& line : lines) {
    const auto found = code.by_line.find(line);
    if (found != code.by_line.end()) append(part.instructions, found->second);
  }
  return part;
}

pin::Lines CodeView::lines_of(const Recipe& recipe) {
  pin::Lines lines;
  for (const auto& [line, instructions] : code_of(recipe).by_line) {
    if (std::any_of(instructions.begin(), instructions.end(), computes)) lines.insert(line);
  }
  return lines;
}

pin::Lines CodeView::lines_with_library_code(const Recipe& recipe) {
  pin::Lines lines;
  for (const code::Instruction& instruction : code_of(recipe).whole.instructions) {
    const auto line = user_line(instruction);
    const bool calls = instruction.flow == code::Flow::call && !computes(instruction);
    if (line && (calls || (computes(instruction) &&
                           !lines_.user_line({instruction.lines.front().file, 1})))) {
      lines.insert(*line);
    }
  }
  return lines;
}

pin::Lines CodeView::lines_calling(const Recipe& recipe, const std::string& symbol) {
  const ListedBuild& code = code_of(recipe);
  pin::Lines lines;
  Strings reached{symbol};
  for (const auto& [named, reference] : code.references) {
    if (has_text(named, "__device_stub_" + symbol) && !contains(reached, named))
      reached.push_back(named);
  }
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (auto [at, end] = code.references.equal_range(reached[next]); at != end; ++at) {
      const auto& [function, index] = at->second;
      // nvcc's own function registers every kernel, under the last line of the source.
      if (has_text(function, "cudaRegister") || has_text(function, "cudaEntityRegister")) continue;
      if (const auto line = user_line(code.whole.instructions[index])) {
        lines.insert(*line);
      } else if (!contains(reached, function)) {
        reached.push_back(function);
      }
    }
  }
  return lines;
}

bool CodeView::uses_intrinsics(const Recipe& recipe) {
  const code::Instructions& all = code_of(recipe).whole.instructions;
  return std::any_of(all.begin(), all.end(), [](const code::Instruction& one) {
    return computes(one) && !one.lines.empty() && one.lines.front().file.ends_with("intrin.h");
  });
}

CodeView::Operations CodeView::operations(const Recipe& recipe, const pin::Line& line) {
  Operations all;
  for (const code::Instruction& instruction : side(recipe, {line}).instructions) {
    if (computes(instruction)) {
      all.emplace(instruction.operation, instruction.lanes, instruction.callee);
    }
  }
  return all;
}

bool CodeView::differs(const Recipe& one, const Recipe& other, const pin::Line& line) {
  return operations(one, line) != operations(other, line);
}

pin::Lines CodeView::as_listed(const Recipe& one, const Recipe& other, const pin::Lines& lines) {
  constexpr int reach = 20;
  pin::Lines listed = lines;
  for (const pin::Line& line : lines) {
    const std::size_t ours = operations(one, line).size();
    const std::size_t theirs = operations(other, line).size();
    if (ours == theirs && ours > 0) continue;
    const auto took_over = [&](const pin::Line& near) {
      if (ours == theirs) return differs(one, other, near);
      const Operations lacking = operations(ours < theirs ? one : other, near);
      const Operations whole = operations(ours < theirs ? other : one, near);
      return !std::includes(whole.begin(), whole.end(), lacking.begin(), lacking.end());
    };
    // Try the distances 1, -1, 2, -2, and so on.
    for (int distance = 1; distance <= reach; distance = (distance < 0 ? 1 : 0) - distance) {
      const pin::Line near{line.file, line.line + distance};
      if (!took_over(near)) continue;
      listed.insert(near);
      break;
    }
  }
  return listed;
}

std::set<std::string> CodeView::calls(const Recipe& recipe, const pin::Lines& lines) {
  std::set<std::string> names;
  for (const code::Instruction& instruction : side(recipe, lines).instructions) {
    if (instruction.operation == code::Operation::math_call) names.insert(instruction.callee);
  }
  return names;
}

code::Diff CodeView::instruction_diff(const Recipe& from, const Recipe& to,
                                      const pin::Lines& lines) {
  return code::diff_instructions(side(from, lines).instructions, side(to, lines).instructions);
}

}  // namespace fpmatrix::experiment
