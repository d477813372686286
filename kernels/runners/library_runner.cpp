// fpmatrix-library-runner FAMILY
//   serves jobs. A job's program is a cubin, or a variant's settings: see read_settings.
// fpmatrix-library-runner FAMILY --describe FILE
//   prints the name, version, banner, file and device of each installation, a line each.
#include <fstream>
#include <map>

#include "../libraries/serve.hpp"

namespace fpmatrix::runner {
namespace {

/// Reads a variant's settings file. Its lines are what the results depend on (ignored here), the
/// library file, the platform, the source, and then one flag each.
Settings read_settings(const std::string& program) {
  if (program.ends_with(".cubin")) return {program};
  std::ifstream file(program);
  Settings settings;
  std::string line;
  for (std::string* field : {&line, &settings.file, &settings.platform, &settings.source}) {
    std::getline(file, *field);
  }
  while (std::getline(file, line)) settings.flags.push_back(line);
  return settings;
}

void describe(const std::string& family, const std::string& file) {
  const std::map<std::string, std::vector<Installation> (*)(const std::string&)> describers = {
      {"blas", describe_blas},
      {"cublas", describe_cublas},
      {"opencl", describe_opencl},
      {"clblast", describe_clblast}};
  for (const Installation& found : describers.at(family)(file)) {
    printf("%s\n%s\n%s\n%s\n%s\n", found.name.c_str(), found.version.c_str(), found.banner.c_str(),
           found.file.c_str(), found.on_gpu ? "gpu" : "cpu");
  }
}

void serve_all(const std::string& family) {
  std::map<std::string, std::unique_ptr<Library>> opened;
  for (Job job{}; read_job(job);) {
    std::unique_ptr<Library>& library = opened[job.program];
    if (!library) library = open_library(family, read_settings(job.program));
    serve(job, *library, {});
  }
}

}  // namespace
}  // namespace fpmatrix::runner

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() == 3) {
      fpmatrix::runner::describe(arguments[0], arguments[2]);
    } else {
      fpmatrix::runner::serve_all(arguments.at(0));
    }
  } catch (const std::exception& error) {
    fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
