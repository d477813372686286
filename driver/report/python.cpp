#include "driver/report/python.hpp"

#include <cstdlib>
#include <optional>

#include "support/error.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"
#include "support/resources.hpp"

namespace fpmatrix::report {
namespace {

/// Takes the bundle's folder. Prints where its packages for this version of Python would be, and
/// then what is missing. Any Python can run it.
constexpr const char* python_probe = R"(
import sys
version = "%d.%d" % sys.version_info[:2]
if sys.version_info < (3, 11):
    sys.exit("it is version %s, and not 3.11 or later" % version)
from importlib.util import find_spec
folder = "lib/python%s/site-packages" % version
sys.path.insert(0, sys.argv[1] + "/" + folder)
print(folder)
print(" ".join(name for name in ("matplotlib", "jinja2", "pygments") if not find_spec(name)))
)";

struct Interpreter {
  std::string program;
  std::string module_path;
  std::string problem;
};

Finished run_python(const Interpreter& python, const Strings& arguments) {
  // PYTHONSAFEPATH keeps a user's own numpy.py, in the current folder, from being imported.
  Command command{.words = {python.program},
                  .environment = {{"PYTHONPATH", python.module_path}, {"PYTHONSAFEPATH", "1"}}};
  append(command.words, arguments);
  return run_process(command);
}

Interpreter probe_interpreter(const std::string& program) {
  Interpreter python{program, resource_path("scripts")};
  if (!find_program(program)) return {program, "", program + " was not found"};
  const Finished answer = run_python(python, {"-c", python_probe, bundle_prefix()});
  const auto lines = split(answer.out, '\n');
  if (!answer.ok() || lines.size() < 3) {
    python.problem = fmt::format("{} failed: {}", program,
                                 answer.err.empty() ? answer.describe() : trim(answer.err));
    return python;
  }
  const std::string_view missing = lines[lines.size() - 2];
  if (!missing.empty()) python.problem = fmt::format("{} lacks {}", program, missing);
  python.module_path += ":" + (bundle_prefix() / lines[lines.size() - 3]).string();
  return python;
}

/// Returns the interpreters to try. Their links are not resolved, or Python would not find its
/// virtual environment.
Strings interpreter_candidates() {
  Strings programs{resource_path(".venv/bin") / "python3", bundle_prefix() / "bin/python3"};
  if (const fs::path note = bundle_prefix() / "interpreter"; fs::exists(note))
    programs.emplace_back(trim(read_file(note)));
  programs.push_back(install_prefix() / "bin/python3");
  // The bundle's packages are for one version, which may have another path on this machine.
  for (const fs::path& folder : entries_starting(bundle_prefix() / "lib", "python3"))
    programs.push_back(folder.filename());
  programs.emplace_back("python3");
  return programs;
}

Interpreter find_interpreter() {
  if (const char* chosen = std::getenv("FPMATRIX_PYTHON")) return probe_interpreter(chosen);
  std::optional<Interpreter> first;
  for (const std::string& program : interpreter_candidates()) {
    if (!find_program(program)) continue;
    Interpreter python = probe_interpreter(program);
    if (python.problem.empty()) return python;
    if (!first) first = python;
  }
  return first ? *first : probe_interpreter("python3");
}

const Interpreter& interpreter() {
  static const Interpreter found = find_interpreter();
  return found;
}

}  // namespace

std::string python_program() {
  return interpreter().program;
}

std::string python_problem() {
  return interpreter().problem;
}

std::string python_remedy() {
  return "run `python3 -m pip install matplotlib jinja2 pygments` with Python 3.11 or later, or "
         "name a Python that has them in FPMATRIX_PYTHON";
}

void require_python() {
  if (!python_problem().empty()) throw Error("{}; {}", python_problem(), python_remedy());
}

std::string run_report_module(const std::string& module, const Strings& arguments) {
  require_python();
  Strings words{"-m", module};
  append(words, arguments);
  const Finished finished = run_python(interpreter(), words);
  if (!finished.ok()) {
    throw Error("{}", finished.err.empty() ? module + ": " + finished.describe()
                                           : std::string(trim(finished.err)));
  }
  return finished.out;
}

}  // namespace fpmatrix::report
