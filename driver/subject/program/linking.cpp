#include "driver/subject/program/linking.hpp"

#include <regex>
#include "driver/subject/program/drivers.hpp"
#include "driver/toolchain/probe.hpp"
#include "support/resources.hpp"

namespace fpmatrix::program {
namespace {

/// Returns a CUDA source whose code ends up in this link's output, or null if there is none.
const Source* device_source(const Program& program, const Link& link) {
  for (const Link::Word& word : link.words) {
    if (word.source && program.sources[*word.source].compiler->is_cuda()) {
      return &program.sources[*word.source];
    }
    if (!word.link || program.links[*word.link].kind != Link::Kind::archive) continue;
    if (const Source* inner = device_source(program, program.links[*word.link])) return inner;
  }
  return nullptr;
}

/// Returns the compiler to link with, and the flags that it needs before the project's.
Build linker_for(const Program& program, const Link& link, const Build& build) {
  if (!link.compiler) return {build.compiler};
  const bool by_cuda = build.compiler.is_cuda();
  // nvcc links device code as well, which pinned lines need even where the project does not.
  if (const Source* device = device_source(program, link)) {
    Build linker{by_cuda ? build.compiler : *device->compiler,
                 {"-forward-unknown-to-host-compiler"}};
    static const std::regex target("-(arch|code|gencode|ccbin)=.*");
    std::copy_if(device->flags.begin(), device->flags.end(), std::back_inserter(linker.flags),
                 [](const std::string& flag) { return std::regex_match(flag, target); });
    return linker;
  }
  const bool keeps_own = by_cuda || link.compiler->is_cuda();
  return {keeps_own ? *link.compiler : sibling(build.compiler, link.language)};
}

Strings build_flags(const Link& link, const Recipe& recipe, const toolchain::Compiler& linker) {
  Strings flags = link.compiler
                      ? flags_for({recipe.build.compiler, recipe.linking()}, linker, link.language)
                      : recipe.linking();
  if (!linker.is_cuda()) std::erase_if(flags, is_warning_flag);
  const auto generates_code = [](const std::string& flag) {
    return flag.starts_with("-flto") || flag == "-dlto";
  };
  const Strings own = link.texts();
  if (std::any_of(flags.begin(), flags.end(), generates_code) ||
      std::any_of(own.begin(), own.end(), generates_code)) {
    append(flags, linker.traits().flags.observing);
  } else if (!linker.is_cuda()) {
    std::erase_if(flags, [&](auto& flag) {
      return std::regex_match(flag, linker.traits().patterns.compile_only);
    });
  }
  return flags;
}

/// Translates a word of the project's link command for this linker. The word may be dropped.
Strings own_word(const std::string& word, const Link& link, const toolchain::Compiler& linker) {
  if (!link.compiler) return {word};
  if (linker.is_cuda()) {
    // nvcc recognises a library only by its last extension, so it would not accept libx.so.1.
    const bool versioned = word.starts_with('/') && has_text(word, ".so.");
    return versioned ? Strings{"-Xlinker", word} : Strings{word};
  }
  const bool known =
      (linker.version == link.compiler->version && !linker.is_cross()) || accepts(linker, word);
  return known && !is_warning_flag(word) ? Strings{word} : Strings();
}

/// Returns the files in the link's -L folders that its -l options may refer to.
std::vector<fs::path> named_libraries(const Link& link) {
  std::vector<fs::path> found;
  const Strings words = link.texts();
  for (const std::string& library : words) {
    if (!library.starts_with("-l")) continue;
    const std::string stem = "lib" + library.substr(2);
    const Strings names = library.starts_with("-l:") ? Strings{library.substr(3)}
                                                     : Strings{stem + ".a", stem + ".so"};
    for (const std::string& folder : words) {
      if (!folder.starts_with("-L")) continue;
      for (const std::string& name : names) {
        const fs::path file = link.folder / folder.substr(2) / name;
        if (fs::exists(file)) found.push_back(file);
      }
    }
  }
  return found;
}

/// Returns the flags with which an executable finds the run-time libraries of a cross compiler, or
/// those of CUDA if nvcc does not link it.
Strings libraries_for(const Program& program, const toolchain::Compiler& linker) {
  Strings flags;
  const auto path_of = [&](const std::string& file) {
    return fs::weakly_canonical(trim(toolchain::ask(linker, {"-print-file-name=" + file}).out));
  };
  if (linker.is_cross()) {
    const bool is_x86 = linker.architecture == Architecture::x86;
    flags = {"-Xlinker", "--disable-new-dtags", "-Xlinker",
             "--dynamic-linker=" +
                 path_of(is_x86 ? "ld-linux-x86-64.so.2" : "ld-linux-aarch64.so.1").string()};
    for (const char* library : {"libc.so.6", "libstdc++.so.6", "libgcc_s.so.1"})
      append(flags, {"-Xlinker", "-rpath=" + path_of(library).parent_path().string()});
  }
  if (program.has(Language::cuda) && !linker.is_cuda() && !program.is_project()) {
    if (const auto nvcc = find_tool(toolchain::default_program(Language::cuda)))
      flags.push_back("-L" + (fs::canonical(*nvcc).parent_path().parent_path() / "lib64").string());
    append(flags, {"-lcudart_static", "-ldl", "-lrt", "-pthread"});
  }
  return flags;
}

}  // namespace

build::Step link_step(const Program& program, const Link& link, const Recipe& recipe,
                      const BuiltFiles& made) {
  if (link.kind == Link::Kind::archive) {
    build::Step step{.name = "library.a",
                     .command = {toolchain_program("ar", recipe.build.compiler.architecture), "qcD",
                                 build::output_word}};
    for (const Link::Word& word : link.words) {
      step.inputs.push_back(word.source ? made.objects[*word.source] : fs::path(word.text));
      step.command.push_back(step.inputs.back());
    }
    // Remove the archive first, or ar would append to one that a killed run left behind.
    step.command.insert(step.command.begin(), {"sh", "-c", R"(rm -f "$3" && exec "$@")", "sh"});
    return step;
  }
  const Build linker = linker_for(program, link, recipe.build);
  build::Step step{
      .name = link.kind == Link::Kind::executable ? "program.exe" : "library.so",
      .command = linker.with(recipe.overlay.link_inputs).words(),
      .inputs = named_libraries(link),
      .tool_identity = linker.compiler.identity,
      .folder = link.folder,
      .may_use_server = recipe.build.variables.empty() && linker.compiler.may_use_server()};
  for (const Link::Word& word : link.words) {
    if (!word.source && !word.link) {
      append(step.command, own_word(word.text, link, linker.compiler));
      if (word.text.starts_with('/') && is_link_input(word.text))
        step.inputs.emplace_back(word.text);
      continue;
    }
    const fs::path& file = step.inputs.emplace_back(word.source ? made.objects[*word.source]
                                                                : made.libraries[*word.link]);
    if (file.extension() != ".so") {
      step.command.push_back(file);
      continue;
    }
    // The executable records the library's file name, which is a digest. A change in the library
    // therefore changes the executable too.
    const std::string folder = file.parent_path();
    append(step.command,
           {"-L" + folder, "-Xlinker", "-rpath-link=" + folder, "-l:" + file.filename().string()});
    // The user's command may replace LD_LIBRARY_PATH.
    if (!program.run_command.empty()) append(step.command, {"-Xlinker", "-rpath=" + folder});
  }
  append(step.command, build_flags(link, recipe, linker.compiler));
  if (link.kind == Link::Kind::executable)
    append(step.command, libraries_for(program, linker.compiler));
  append(step.command, {"-lm", "-Xlinker", "--trace", "-o", build::output_word});
  // flang has no -Xlinker.
  const toolchain::Family& family = linker.compiler.traits();
  for (Strings& words = step.command; !family.compiles(Language::c) && !linker.compiler.is_cuda() &&
                                      contains(words, "-Xlinker");) {
    words.erase(std::find(words.begin(), words.end(), "-Xlinker"))->insert(0, "-Wl,");
  }
  return step;
}

}  // namespace fpmatrix::program
