#include <regex>

#include "driver/subject/project/folder_copy.hpp"
#include "driver/subject/project/graph.hpp"
#include "driver/subject/project/readers.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::project {
namespace {

struct CMakeSetup {
  fs::path source;
  Strings options;
};

/// Reads the settings in the user's CMakeCache.txt, in order to configure a separate build. The
/// user's build folder is never written to.
CMakeSetup setup_of_cache(const fs::path& build) {
  static const std::regex of_generator(
      "CMAKE_(MAKE_PROGRAM|CONFIGURATION_TYPES|DEFAULT_.*|CROSS_CONFIGS)");
  CMakeSetup setup;
  const std::string cache = read_file(build / "CMakeCache.txt");
  for (const std::string_view line : split_lines(cache)) {
    const std::size_t colon = line.find(':');
    const std::size_t equals = line.find('=', colon);
    if (line.starts_with("//") || line.starts_with('#') || equals == std::string_view::npos)
      continue;
    const std::string name(line.substr(0, colon));
    const std::string_view type = line.substr(colon + 1, equals - colon - 1);
    const std::string value(line.substr(equals + 1));
    if (name == "CMAKE_HOME_DIRECTORY") setup.source = value;
    const bool writes_there =
        lies_in(value, build) && (name == "FETCHCONTENT_BASE_DIR" || has_text(name, "OUTPUT"));
    if (type != "INTERNAL" && type != "STATIC" && !writes_there &&
        !std::regex_match(name, of_generator)) {
      setup.options.push_back(fmt::format("-D{}", line));
    }
  }
  // Reuse the sources that FetchContent has already downloaded.
  std::error_code none;
  for (const auto& entry : fs::directory_iterator(build / "_deps", none)) {
    std::string name = entry.path().filename();
    if (!name.ends_with("-src")) continue;
    name.resize(name.size() - std::size("-src") + 1);
    std::transform(name.begin(), name.end(), name.begin(),
                   [](unsigned char c) { return std::toupper(c); });
    setup.options.push_back(
        fmt::format("-DFETCHCONTENT_SOURCE_DIR_{}={}", name, entry.path().string()));
  }
  if (!fs::exists(setup.source / "CMakeLists.txt")) {
    throw Error("{} is a build of {}, which is not there", build.string(), setup.source.string());
  }
  return setup;
}

/// Returns the path of each executable target by its name, from CMake's file API.
std::map<std::string, fs::path> executable_targets(const fs::path& build) {
  std::map<std::string, fs::path> targets;
  for (const auto& entry : fs::directory_iterator(build / ".cmake/api/v1/reply")) {
    if (!entry.path().filename().string().starts_with("target-")) continue;
    const Json target = read_json(entry.path());
    if (target.at("type") != "EXECUTABLE" || target.value("imported", false)) continue;
    targets[target.at("name")] =
        (build / target.at("artifacts").at(0).at("path").get<std::string>()).lexically_normal();
  }
  return targets;
}

std::string choose_target(const std::map<std::string, fs::path>& targets, const std::string& name) {
  Strings names;
  for (const auto& [known, file] : targets) names.push_back(known);
  if (names.empty()) throw Error("the CMake project has no executable target");
  if (contains(names, name)) return name;
  if (!name.empty()) throw Error("{}", unknown_name("executable target", name, names));
  if (names.size() == 1) return names.front();
  throw Error("the project has several executables; name one with --target: {}", join(names, ", "));
}

std::string ninja(const fs::path& build, const Strings& arguments,
                  const build::WriteGuard* guard = nullptr) {
  Strings words{"ninja"};
  append(words, arguments);
  return run_build_step({build, words}, shell_join(words), guard);
}

/// Returns the Ninja targets that make the generated files which the target's objects depend on.
Strings generating_targets(const fs::path& build, const std::string& target) {
  Strings targets;
  const std::string inputs = ninja(build, {"-t", "targets", "all"});
  const std::string own = "cmake_object_order_depends_target_" + target;
  for (const std::string_view line : split_lines(inputs)) {
    const std::string name(line.substr(0, line.rfind(':')));
    if (name == own || name == own + "_private") targets.push_back(name);
  }
  return targets;
}

/// Returns the missing files in the build folder that the program uses as they are, such as
/// assembled objects.
Strings missing_files(const program::Program& program, const fs::path& build) {
  Strings files;
  for (const program::Source& source : program.sources) files.push_back(source.path());
  for (const program::Link& link : program.links) append(files, link.texts());
  std::erase_if(files,
                [&](const std::string& file) { return !lies_in(file, build) || fs::exists(file); });
  for (std::string& file : files) file = fs::path(file).lexically_relative(build);
  return files;
}

/// Is thrown when a step of the project's build has tried to write among the user's files.
struct WritesInSources {};

/// Runs a guarded step. What it tried to write was discarded, so its outcome then means nothing.
template <class Step>
void stop_at_writes(const build::WriteGuard& guard, const Step& step) {
  try {
    step();
  } catch (const Error&) {
    if (guard.events().empty()) throw;
  }
  if (!guard.events().empty()) throw WritesInSources();
}

void configure_and_read(const ProjectRequest& request, const CMakeSetup& setup,
                        const fs::path& scratch, const build::WriteGuard& guard,
                        program::Program& program) {
  const fs::path build =
      scratch / Digest().add(setup.source.string()).add(setup.options).hex().substr(0, 8);
  const fs::path configured = build / "fpmatrix-configured";
  if (!fs::exists(configured)) fs::remove_all(build);
  // An old cache would keep the compilers and flags of an earlier environment.
  fs::remove(build / "CMakeCache.txt");
  write_file(build / ".cmake/api/v1/query/codemodel-v2", "");

  Progress progress("reading the project");
  progress.set(0, 2, "cmake");
  Strings configure{"cmake", "-S", setup.source, "-B", build};
  append(configure, setup.options);
  // A precompiled header would be tied to the project's own flags.
  append(configure, {"-G", "Ninja", "-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON"});
  fs::remove(configured);
  stop_at_writes(guard, [&] {
    run_build_step({program.folder, configure}, shell_join(configure), &guard);
  });
  write_file(configured, "");

  const auto targets = executable_targets(build);
  const std::string target = choose_target(targets, request.target);
  progress.set(1, 2, "generated files");
  const auto make = [&](Strings files) {
    if (files.empty()) return;
    files.insert(files.begin(), {"-j", std::to_string(request.jobs), "--"});
    stop_at_writes(guard, [&] { ninja(build, files, &guard); });
  };
  make(generating_targets(build, target));

  std::vector<Invocation> commands;
  const std::string listed = ninja(build, {"-t", "commands", target});
  for (const std::string_view line : split_lines(listed)) {
    append(commands, invocations_of(std::string(line), build));
  }
  const Graph graph(commands);
  if (!contains(graph.executables(), fs::weakly_canonical(targets.at(target)))) {
    throw Error("{} is not linked by a supported compiler", target);
  }
  graph.describe(targets.at(target), program);
  program.name = target;
  make(missing_files(program, build));
}

}  // namespace

void read_cmake(const ProjectRequest& request, const fs::path& input, const fs::path& scratch,
                program::Program& program) {
  CMakeSetup setup =
      fs::exists(input / "CMakeLists.txt") ? CMakeSetup{input} : setup_of_cache(input);
  append(setup.options, request.cmake_options);
  const build::WriteGuard guard{
      {program.folder, input, setup.source}, {scratch}, scratch / "writes"};
  try {
    program::Program read = program;
    configure_and_read(request, setup, scratch, guard, read);
    program = std::move(read);
    return;
  } catch (const WritesInSources&) {
    // The project generates files among its sources, so it is given a copy of them.
  }
  const fs::path original = setup.source;
  setup.source = scratch_copy_path(scratch, original);
  fs::remove_all(setup.source);
  copy_folder(original, {program.not_data, scratch, input == original ? fs::path() : input},
              setup.source);
  try {
    configure_and_read(request, setup, scratch, guard, program);
  } catch (const WritesInSources&) {
    throw Error(
        "the CMake project tries to change {}, even when it is built from a copy of {}. "
        "Nothing was changed",
        guard.events().at(file_guard::discarded).front(), original.string());
  }
}

}  // namespace fpmatrix::project
