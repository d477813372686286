#include "driver/toolchain/compiler.hpp"

#include <cstdlib>
#include <fstream>
#include <regex>

#include "driver/toolchain/command_line.hpp"
#include "driver/toolchain/cuda_host.hpp"
#include "driver/toolchain/probe.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/resources.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::toolchain {
namespace {

std::string date_of(const fs::path& file) {
  return std::to_string(fs::last_write_time(file).time_since_epoch().count());
}

/// Returns the name and value of each set environment variable that affects the compiler's output.
/// `module load` often sets these.
Strings compiler_settings(const Family& family) {
  Strings settings;
  for (const std::string& name : family.variables) {
    if (const char* value = std::getenv(name.c_str())) append(settings, {name, value});
  }
  return settings;
}

/// Returns "gcc, clang or nvcc".
std::string family_names() {
  Strings names;
  for (const Family& family : families()) names.push_back(family.name);
  return join({names.begin(), names.end() - 1}, ", ") + " or " + names.back();
}

Architecture known_architecture(std::string_view target) {
  if (const auto architecture = architecture_of_target(target)) return *architecture;
  throw Error("the target {} is not supported; x86-64 and AArch64 are", target);
}

Architecture target_of(const Compiler& compiler, std::string_view version_text) {
  if (compiler.is_cuda()) return native_architecture;
  for (const std::string_view line : split_lines(version_text)) {
    if (line.starts_with("Target: ")) return known_architecture(split(line, ' ').at(1));
  }
  const Finished& target = ask(compiler, {"-dumpmachine"});
  return target.ok() && has_text(target.out, "-linux") ? known_architecture(trim(target.out))
                                                       : native_architecture;
}

}  // namespace

bool Compiler::is_script() const {
  std::string start(4, ' ');
  std::ifstream(path).read(start.data(), std::ssize(start));
  return start != "\177ELF";
}

Strings Compiler::command(const Strings& words) const {
  Strings all{path};
  append(all, fixed_flags);
  append(all, words);
  return all;
}

Compiler identify_compiler(const std::string& program) {
  const auto path = find_tool(program);
  if (!path) throw Error("compiler '{}' was not found", program);
  const Finished answer = run_process(
      {.words = {*path, "--version"}, .environment = {{"LC_ALL", "C"}}, .timeout_seconds = 60});
  // A compiler that is based on another may print that one's banner too, so later families win.
  for (auto family = families().rbegin(); family != families().rend(); ++family) {
    std::smatch match;
    if (!std::regex_search(answer.out, match, family->banner)) continue;
    Compiler compiler{
        .family = family->name, .version = match[2], .banner = match[1], .path = *path};
    compiler.id = fmt::format("{}-{}", family->name, compiler.major());
    compiler.on_gpu = compiler.is_cuda();
    StoredDigest identity;
    identity.add(answer.out).add(date_of(*path)).add(compiler_settings(*family));
    // A CUDA compiler takes its host compiler from PATH.
    const auto host = compiler.on_gpu
                          ? find_program(family_named(family->host).programs.at(Language::c))
                          : std::nullopt;
    if (host) identity.add(date_of(*host));
    if (host) choose_host_compiler(compiler, *host);
    if (!compiler.fixed_flags.empty()) identity.add(compiler.fixed_flags);
    compiler.identity = identity.hex();
    compiler.architecture = target_of(compiler, answer.out);
    add_toolchain_folder(path->parent_path());
    return compiler;
  }
  throw Error("{} is not {}: --version gave '{}'", path->string(), family_names(),
              trim(split(answer.out + answer.err, '\n').front()));
}

void take_target(Strings& flags, Compiler& compiler) {
  Strings rest;
  Strings taken;
  Architecture architecture = compiler.architecture;
  for (const Argument& argument : parse_arguments(flags, compiler.traits())) {
    const bool is_target = argument.has_role("target");
    if (is_target) architecture = known_architecture(argument.value);
    append(is_target || argument.has_role("target-files") ? taken : rest, argument.typed);
  }
  if (architecture == compiler.architecture) return;
  flags = rest;
  compiler.architecture = architecture;
  compiler.fixed_flags = taken;
  compiler.identity = StoredDigest().add(compiler.identity).add(taken).hex();
}

}  // namespace fpmatrix::toolchain
