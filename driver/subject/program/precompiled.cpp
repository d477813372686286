#include "driver/subject/program/precompiled.hpp"

#include <regex>

#include "support/digest.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::program {
namespace {

/// Returns the compiler's rules for precompiled headers. The compiler must have them.
const toolchain::PrecompiledHeaderRules& header_rules(const Build& build) {
  return build.compiler.traits().precompiled_headers.value();
}

/// Returns the flags that a precompiled header depends on. clang stores only syntax. gcc also
/// stores its optimiser's options, so its headers work only with exactly the same flags.
Strings flags_that_matter(const Build& build) {
  const toolchain::PrecompiledHeaderRules& rules = header_rules(build);
  // With an umbrella flag, the finer flags decide whether __FAST_MATH__ is defined.
  const auto is_umbrella = [&](const std::string& flag) {
    return std::regex_match(flag, rules.unless);
  };
  if (build.compiler.major() > rules.shared_until ||
      std::any_of(build.flags.begin(), build.flags.end(), is_umbrella)) {
    return build.flags;
  }
  Strings flags;
  for (const std::string& flag : build.flags) {
    if (std::regex_match(flag, rules.applied_later)) continue;
    flags.push_back(flag == "-O1" || flag == "-O3" ? "-O2" : flag);
  }
  return flags;
}

}  // namespace

Strings leading_headers(std::string_view source) {
  static const std::regex include(R"(#\s*include\s*<([a-z_./]+)>\s*(//.*)?)");
  static const auto plain = split(
      "algorithm array bitset cfloat chrono climits cmath complex cstddef cstdint cstdio cstdlib "
      "cstring ctime deque fstream functional iomanip iostream iterator limits list map memory "
      "numeric optional queue random set sstream stdexcept string string_view tuple type_traits "
      "unordered_map unordered_set utility valarray variant vector "
      "cctype ctype.h float.h limits.h math.h stddef.h stdint.h stdio.h stdlib.h string.h time.h "
      "sys/time.h sys/types.h unistd.h",
      ' ');
  Strings headers;
  bool in_comment = false;
  for (const std::string_view padded : split_lines(source)) {
    const std::string line(trim(padded).substr(0, 200));
    if (trim(padded).ends_with('\\')) break;
    if (in_comment || line.starts_with("/*")) {
      in_comment = !has_text(padded, "*/");
      if (!in_comment && padded.find("*/") + 2 != padded.find_last_not_of(" \t\r") + 1) break;
      continue;
    }
    if (line.empty() || line.starts_with("//")) continue;
    std::smatch match;
    // Any other header could set a macro that later ones read.
    if (!std::regex_match(line, match, include) || !contains(plain, match.str(1))) break;
    headers.push_back(match[1]);
  }
  return headers;
}

PrecompiledHeaders::Header* PrecompiledHeaders::header_for(const Build& build,
                                                           const Source& source) {
  const auto forces = [](const std::string& flag) {
    return flag.starts_with("-include") || flag.starts_with("-imacros") || flag == "-x" ||
           flag == "-Xclang";
  };
  if (!takes_shortcuts || source.language != Language::cxx ||
      !build.compiler.traits().precompiled_headers ||
      std::any_of(build.flags.begin(), build.flags.end(), forces)) {
    return nullptr;
  }
  if (!includes_.contains(source.path()))
    includes_[source.path()] = leading_headers(read_file(source.path()));
  const Strings& includes = includes_[source.path()];
  if (includes.empty()) return nullptr;
  const Build shared{build.compiler, flags_that_matter(build)};
  Strings key = shared.words();
  append(key, includes);
  key.push_back(source.folder);
  return &headers_.try_emplace(key, Header{shared, source.folder, includes}).first->second;
}

void PrecompiledHeaders::expect(const Build& build, const Source& source) {
  if (Header* header = header_for(build, source)) ++header->uses;
}

void PrecompiledHeaders::make(build::Builder builder, const std::string& label) {
  std::vector<std::pair<Header*, fs::path>> queued;
  for (auto& [key, header] : headers_) {
    const toolchain::PrecompiledHeaderRules& rules = header_rules(header.build);
    if (header.uses == 0 || header.tried) continue;
    const std::string text =
        fmt::format("#include <{}>\n", fmt::join(header.includes, ">\n#include <"));
    const fs::path file = builder.folder() / (Digest().add(text).hex() + ".hpp");
    Strings command = header.build.words();
    append(command, {"-MD", "-MF", build::depfile_word, "-MT", build::target_word, "-x",
                     "c++-header", file, "-o", build::output_word});
    append(command, rules.make_flags);
    const build::Step step{"headers" + rules.extension,
                           command,
                           {file},
                           header.build.compiler.identity,
                           header.folder};
    if (header.uses < rules.fewest_uses && !fs::exists(builder.output_of(step))) continue;
    header.tried = true;
    write_if_changed(file, text);
    queued.emplace_back(&header, builder.add(step));
  }
  builder.build(label);
  for (const auto& [header, output] : queued) {
    if (!builder.outcome(output).ok) continue;
    header->file = output;
    // gcc looks for a precompiled header beside the header itself. That header can be empty,
    // because the source still has its own #include lines if gcc rejects the precompiled one.
    if (header_rules(header->build).option.empty())
      write_if_changed(fs::path(output).replace_extension(), "");
  }
}

void PrecompiledHeaders::use(const Build& build, const Source& source, build::Step& step) {
  const Header* header = header_for(build, source);
  if (header == nullptr || header->file.empty()) return;
  step.shown = step.command;
  step.inputs.push_back(header->file);
  const std::string& option = header_rules(build).option;
  append(step.command, !option.empty()
                           ? Strings{option, header->file}
                           : Strings{"-include", fs::path(header->file).replace_extension()});
}

}  // namespace fpmatrix::program
