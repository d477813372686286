#include "driver/study/program/packed_program.hpp"

#include <unistd.h>

#include "driver/build/depfile.hpp"
#include "driver/experiment/saved_file.hpp"
#include "driver/subject/program/data_files.hpp"
#include "driver/subject/program/fortran.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::study {
namespace {

/// Copies a file into `work`, and returns its name there. It is not a link, because the user may
/// modify the original.
std::string pack_file(const fs::path& file, const fs::path& work) {
  const std::string content = read_file(file);
  const bool runs = access(file.c_str(), X_OK) == 0;
  std::string name = StoredDigest().add(content).hex() + (runs ? ".tool" : ".data");
  if (!fs::exists(work / name)) write_file(work / name, content);
  if (runs) fs::permissions(work / name, fs::perms::owner_exec, fs::perm_options::add);
  return name;
}

/// Packs the prebuilt shared libraries in the user's folder, and returns their packed names by file
/// name. Other libraries are expected on the machine that runs the program.
Json pack_libraries(const program::Program& program, const program::Built& built,
                    const fs::path& work) {
  Json libraries = Json::object();
  for (const std::string& linked : built.linked) {
    const fs::path file = (program.folder / linked).lexically_normal();
    if (!has_text(file.filename().string(), ".so") || !fs::is_regular_file(file) ||
        !lies_in(file, program.folder) || lies_in(file, work)) {
      continue;
    }
    // Pack every name of the file, because the program may load it by another, such as libm.so.6.
    for (const auto& entry : fs::directory_iterator(file.parent_path())) {
      if (entry.is_regular_file() && fs::equivalent(entry.path(), file)) {
        libraries[entry.path().filename()] = pack_file(file, work);
      }
    }
  }
  return libraries;
}

}  // namespace

ProgramIdentity identify_program(const program::Program& program, const program::Built& built,
                                 const toolchain::Compiler& compiler, const fs::path& work) {
  ProgramIdentity identity;
  const auto digest_of = [&](const std::set<fs::path>& files) {
    std::multiset<std::string> digests;
    for (const fs::path& file : files) {
      if (access(file.c_str(), R_OK) != 0 || !fs::is_regular_file(file)) continue;
      const std::string& digest = *digests.insert(StoredDigest().add(read_file(file)).hex());
      if (!lies_in(file, work)) identity.files[file] = digest;
    }
    return StoredDigest().add(Strings(digests.begin(), digests.end())).hex();
  };
  const fs::path toolchain = fs::canonical(compiler.path).parent_path().parent_path();
  std::set<fs::path> headers;
  for (const fs::path& depfile : built.depfiles) {
    if (!fs::exists(depfile)) continue;
    for (const std::string& name : build::read_depfile(depfile)) {
      headers.insert(depfile.parent_path() / name);
    }
  }
  std::set<fs::path> sources;
  for (const fs::path& header : headers) {
    const fs::path file = fs::weakly_canonical(header);
    const bool is_installed = lies_in(file, "/usr") || lies_in(file, toolchain);
    if (!lies_in(file, work) && (!is_installed || lies_in(file, program.folder)))
      sources.insert(file);
  }
  for (const program::Source& source : program.sources) {
    sources.insert(fs::weakly_canonical(source.path()));
    sources.merge(program::fortran_includes(source));
  }
  for (const std::string& linked : built.linked) {
    const fs::path file = fs::weakly_canonical(program.folder / linked);
    if (lies_in(file, program.folder) && !lies_in(file, work)) sources.insert(file);
  }
  identity.source_digest = digest_of(sources);
  std::set<fs::path> inputs = program::find_data_files(program).named;
  if (!program.standard_input.empty()) inputs.insert(program.standard_input);
  // An existing output file is left over from an earlier run, so it is not an input.
  for (const std::string& name : program.output_files) {
    inputs.erase((program.folder / name).lexically_normal());
  }
  inputs.erase(program.run_as);
  identity.input_digest = digest_of(inputs);
  return identity;
}

Json pack_program(const program::Program& program, const program::Built& built,
                  const fs::path& work) {
  Json data = Json::array({Json::array({program.folder, ""})});
  for (const auto& [path, file] : program::find_data_files(program).paths) {
    if (!file.empty() && access(file.c_str(), R_OK) != 0) continue;
    data.push_back(Json::array({path, file.empty() ? "" : pack_file(file, work)}));
  }
  Strings library_words;
  for (const program::Link& link : program.links) {
    for (const std::string& word : link.texts()) {
      if (word.starts_with("-L"))
        library_words.push_back("-L" + (link.folder / word.substr(2)).string());
      if (word.starts_with('/')) library_words.push_back(word);
    }
  }
  const fs::path& input = program.standard_input;
  return {{"name", program.name},
          {"folder", program.folder},
          {"run_command", program.run_command},
          {"run_as", program.run_as},
          {"arguments", program.arguments},
          {"standard_input", input.empty() ? "" : pack_file(input, work)},
          {"output_files", program.output_files},
          {"data", data},
          {"libraries", pack_libraries(program, built, work)},
          {"library_words", library_words}};
}

program::Program unpack_program(const Json& packed, const fs::path& work,
                                const fs::path& libraries) {
  const auto file = [&](const std::string& name) {
    return name.empty() ? fs::path() : experiment::saved_file(work, name);
  };
  program::Program program{.name = packed.at("name"),
                           .folder = packed.at("folder").get<std::string>(),
                           .sources = {{}},
                           .run_command = packed.at("run_command"),
                           .run_as = packed.at("run_as").get<std::string>(),
                           .arguments = packed.at("arguments"),
                           .standard_input = file(packed.at("standard_input")),
                           .output_files = packed.at("output_files")};
  for (const Json& entry : packed.at("data")) {
    program.packed_data[entry.at(0).get<std::string>()] = file(entry.at(1));
  }
  // The runner finds libraries through the link words, and the program's own libraries beside the
  // executable.
  program::Link& link =
      program.links.emplace_back(program::Link{.kind = program::Link::Kind::shared_library});
  link.words.push_back({"-L" + libraries.string()});
  for (const Json& word : packed.at("library_words")) link.words.push_back({word});
  for (const auto& library : packed.at("libraries").items()) {
    share_file(file(library.value()), libraries / library.key());
  }
  return program;
}

Json pack_build(const program::Built& built, const fs::path& work) {
  Strings binaries;
  for (const fs::path& binary : built.binaries) {
    share_file(binary, work / binaries.emplace_back(binary.filename()));
  }
  if (built.ok()) share_file(built.executable, work / built.executable.filename());
  return {{"ok", built.ok()},
          {"log", fmt::format("{:.4000}", built.outcome.log)},
          {"commands", built.commands},
          {"executable", built.executable.filename()},
          {"binaries", binaries}};
}

program::Built unpack_build(const Json& packed, const fs::path& work) {
  program::Built built{.outcome = {packed.at("ok"), packed.at("log")},
                       .commands = packed.at("commands")};
  if (!built.ok()) return built;
  built.executable = experiment::saved_file(work, packed.at("executable"));
  for (const Json& name : packed.at("binaries"))
    built.binaries.push_back(experiment::saved_file(work, name));
  return built;
}

}  // namespace fpmatrix::study
