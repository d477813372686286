#include "driver/report/python.hpp"

#include <cstdlib>

#include "support/error.hpp"
#include "support/process.hpp"
#include "support/resources.hpp"

namespace fpmatrix::report {

std::string python_program() {
  if (const char* chosen = std::getenv("FPMATRIX_PYTHON")) return chosen;
  // Do not resolve the symlink, or Python would not find its virtual environment.
  return find_program(resource_path(".venv/bin") / "python3").value_or("python3");
}

std::string python_problem() {
  if (!find_program(python_program())) return python_program() + " was not found";
  const Finished answer = run_process(
      {.words = {python_program(), "-c",
                 "import importlib.util as u; print(*[m for m in ('matplotlib', 'jinja2', "
                 "'pygments') if not u.find_spec(m)])"}});
  if (!answer.ok()) return fmt::format("{} failed: {}", python_program(), trim(answer.err));
  if (trim(answer.out).empty()) return {};
  return fmt::format("{} lacks {}", python_program(), trim(answer.out));
}

std::string run_report_module(const std::string& module, const Strings& arguments) {
  if (const std::string problem = python_problem(); !problem.empty()) {
    throw Error("{}; install what is missing, or name another Python in FPMATRIX_PYTHON", problem);
  }
  // PYTHONSAFEPATH keeps a user's own numpy.py, in the current folder, from being imported.
  Command command{
      .words = {python_program(), "-m", module},
      .environment = {{"PYTHONPATH", resource_path("scripts")}, {"PYTHONSAFEPATH", "1"}}};
  append(command.words, arguments);
  const Finished finished = run_process(command);
  if (!finished.ok()) {
    throw Error("{}", finished.err.empty() ? module + ": " + finished.describe()
                                           : std::string(trim(finished.err)));
  }
  return finished.out;
}

}  // namespace fpmatrix::report
