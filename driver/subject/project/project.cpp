#include "driver/subject/project/project.hpp"

#include "driver/subject/project/readers.hpp"
#include "support/error.hpp"

namespace fpmatrix::project {
namespace {

bool is_cmake(const fs::path& input) {
  return input.filename() == "CMakeLists.txt" || fs::exists(input / "CMakeLists.txt") ||
         fs::exists(input / "CMakeCache.txt");
}

bool is_database(const fs::path& input) {
  return lower_case(input.extension().string()) == ".json";
}

}  // namespace

bool names_project(const ProjectRequest& request) {
  const Strings& inputs = request.inputs;
  const bool cmake = std::any_of(inputs.begin(), inputs.end(), is_cmake);
  const bool database = std::any_of(inputs.begin(), inputs.end(), is_database);
  const bool recorded = !request.build_command.empty();
  if (recorded && !inputs.empty()) {
    throw Error("--build finds the sources by itself, in the current folder: leave {} out",
                inputs[0]);
  }
  if ((cmake || database) && inputs.size() > 1) {
    throw Error("name one project and nothing beside it; the program's arguments go after --");
  }
  if (!cmake && !request.cmake_options.empty())
    throw Error("--cmake-option needs a CMake project's folder");
  if (!database && !request.link_commands.empty())
    throw Error("--link needs a compile_commands.json");
  if (!recorded && !request.run_command.empty()) {
    throw Error("--run goes with --build; the program's arguments go after --");
  }
  if (!cmake && !recorded && !request.target.empty()) {
    throw Error("--target needs a CMake project's folder, or --build");
  }
  return cmake || database || recorded;
}

void read_project(const ProjectRequest& request, const fs::path& scratch,
                  program::Program& program) {
  program.generated_files = std::make_shared<FolderLock>(scratch);
  const fs::path folder = fs::canonical(scratch);
  if (!request.build_command.empty()) return record_build(request, folder, program);
  const fs::path input = request.inputs.front();
  if (!fs::exists(input)) throw Error("{}: no such file", input.string());
  if (is_database(input)) return read_database(request, input, program);
  const fs::path project = fs::is_directory(input) ? input : fs::absolute(input).parent_path();
  read_cmake(request, fs::canonical(project), folder, program);
}

}  // namespace fpmatrix::project
