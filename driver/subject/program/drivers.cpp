#include "driver/subject/program/drivers.hpp"
#include "driver/toolchain/command_line.hpp"

namespace fpmatrix::program {
namespace {

bool is_preprocessor_flag(const std::string& flag) {
  return flag.starts_with("-D") || flag.starts_with("-U") || flag.starts_with("-I");
}

Strings handed_to_host(const Strings& flags) {
  Strings handed;
  for (const std::string& flag : flags) {
    const bool sets_code =
        flag.starts_with("-O") || flag.starts_with("-f") || flag.starts_with("-m");
    if (sets_code) handed.push_back(toolchain::host_prefix + replace_all(flag, ",", "\\,"));
    if (is_preprocessor_flag(flag)) handed.push_back(flag);
  }
  return handed;
}

Strings meant_for_host(const Build& build) {
  Strings meant;
  for (const toolchain::Argument& argument :
       toolchain::parse_arguments(build.flags, build.compiler.traits())) {
    const std::string& flag = argument.usual.front();
    if (const std::optional<Strings> handed = toolchain::flags_for_host(argument)) {
      append(meant, *handed);
    } else if (flag.starts_with("-O") || is_preprocessor_flag(flag)) {
      meant.push_back(flag);
    }
  }
  return meant;
}

}  // namespace

bool is_other_dialect(const std::string& flag, Language language) {
  if (!flag.starts_with("-std=")) return false;
  const Language its = has_text(flag, "++")                                  ? Language::cxx
                       : flag.starts_with("-std=f") || flag == "-std=legacy" ? Language::fortran
                                                                             : Language::c;
  return its != (language == Language::cuda ? Language::cxx : language);
}

Strings flags_for(const Build& build, const toolchain::Compiler& compiler, Language language) {
  const bool from_cuda = build.compiler.is_cuda();
  const bool to_cuda = compiler.is_cuda();
  Strings flags = from_cuda == to_cuda ? build.flags
                  : to_cuda            ? handed_to_host(build.flags)
                                       : meant_for_host(build);
  std::erase_if(flags, [&](const std::string& flag) {
    const bool foreign = !to_cuda && compiler.family != build.compiler.family;
    return is_other_dialect(flag, language) || (foreign && !accepts(compiler, flag));
  });
  return flags;
}

Build for_source(const Build& build, const Source& source) {
  Build own{build.compiler, source.flags};
  if (source.compiler) {
    const bool is_cuda = source.compiler->is_cuda();
    own.compiler = is_cuda != (build.compiler.is_cuda()) ? *source.compiler
                   : is_cuda                             ? build.compiler
                                                         : sibling(build.compiler, source.language);
    if (!is_cuda && (own.compiler.version != source.compiler->version ||
                     own.compiler.architecture != source.compiler->architecture)) {
      std::erase_if(own.flags,
                    [&](const std::string& flag) { return !accepts(own.compiler, flag); });
    }
  }
  append(own.flags,
         source.compiler ? flags_for(build, own.compiler, source.language) : build.flags);
  if (!own.compiler.is_cuda()) std::erase_if(own.flags, is_warning_flag);
  own.flags = with_default_level(own);
  own.compiler.on_gpu |=
      source.language == Language::cuda && !own.compiler.traits().flags.to_ptx.empty();
  return own;
}

Strings with_default_level(const Build& build) {
  Strings flags = build.flags;
  const std::string& level = build.compiler.traits().default_level;
  const auto has = [&](const char* start) {
    return std::any_of(flags.begin(), flags.end(),
                       [&](auto& flag) { return flag.starts_with(start); });
  };
  if (!level.empty() && !has("-O")) flags.insert(flags.begin(), has("-g") ? "-O0" : level);
  return flags;
}

bool is_warning_flag(const std::string& flag) {
  const bool passes_on = flag.size() > 3 && flag[3] == ',';
  return (flag.starts_with("-W") && !passes_on) || flag == "-w" || flag.starts_with("-pedantic");
}

Build own_build(const Program& program) {
  const auto rank = [](const Source& source) {
    return std::pair(source.language == Language::cuda, source.language != Language::fortran);
  };
  return {
      std::max_element(program.sources.begin(), program.sources.end(), [&](auto& one, auto& other) {
        return rank(one) < rank(other);
      })->compiler.value()};
}

}  // namespace fpmatrix::program
