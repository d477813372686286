#include "driver/subject/kernel/jobs.hpp"

#include <unistd.h>

#include <map>
#include <sstream>

#include "kernels/runners/job.hpp"
#include "support/disk.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"
#include "support/shortcuts.hpp"
#include "support/stored_digest.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::kernel {
namespace {

/// Part of the names of cached jobs, which saved studies hold. It does not follow the release.
constexpr const char* job_cache_format = "0.1.0";

constexpr int timing_repeats = 5;

/// Returns the line that describes a job to the runner. It names files relative to the work folder,
/// so the names contain no spaces.
std::string job_line(const Job& job, const fs::path& output_file, int timings) {
  const kernel::Case& instance = *job.instance;
  std::string line = fmt::format(
      "{} {} {} {} {} {} {} {:d} {} {} {}", job.program.filename().string(), instance.symbol(),
      instance.input_file.filename().string(), output_file.filename().string(),
      instance.shape.items, instance.shape.n, instance.precision->data.bytes, instance.is_team(),
      timings, instance.shape.output_count(), instance.shape.inputs.size());
  for (const kernel::InputArray& input : instance.shape.inputs)
    line += fmt::format(" {}", input.count);
  const Standard& routine = instance.shape.routine;
  return line + fmt::format(" {} {} {:d} {:d} {} {}\n", static_cast<int>(routine.kind),
                            routine.columns, routine.column_major, routine.is_complex,
                            job.trials.empty() ? "-" : job.trials.filename().string(), job.watched);
}

/// The cached results of one binary's jobs on one machine.
class JobCache {
 public:
  explicit JobCache(fs::path file)
      : file_(std::move(file)), entries_(fs::exists(file_) ? read_json(file_) : Json::object()) {}

  bool recall(const std::string& key, JobResult& observation) const {
    const auto entry = entries_.find(key);
    if (entry == entries_.end()) return false;
    observation = {Status::ran, "", entry->at(0), entry->at(1), entry->at(2), entry->at(3)};
    return true;
  }
  void note(const std::string& key, const JobResult& seen) {
    entries_[key] = {seen.result, seen.mxcsr, seen.x87_control, seen.nanoseconds};
    changed_ = true;
  }
  void save() const {
    if (changed_) write_file(file_, dump_json(entries_));
  }

 private:
  fs::path file_;
  Json entries_;
  bool changed_ = false;
};

JobResult failure(const Finished& finished, double timeout_seconds) {
  if (finished.ending == Ending::timed_out) {
    return {Status::timed_out, fmt::format("no result after {} s", timeout_seconds)};
  }
  const auto messages = split_lines(finished.err);
  return {Status::crashed, finished.describe() +
                               (messages.empty() ? "" : fmt::format(": {:.300}", messages.back()))};
}

}  // namespace

const char* status_name(Status status) {
  constexpr std::array names = {"ran",    "built",   "rejected",  "ignored",
                                "failed", "crashed", "timed-out", "nondeterministic"};
  return names.at(static_cast<std::size_t>(status));
}

void merge_job_cache(const fs::path& from, const fs::path& to) {
  Json entries = read_json(from);
  if (fs::exists(to)) entries.update(read_json(to));
  write_file(to, dump_json(entries));
}

JobRunner::JobRunner(fs::path folder, const toolchain::Machine& machine, int processes,
                     double timeout_seconds)
    : folder_(std::move(folder)),
      machine_identity_(machine.identity() + job_cache_format),
      launcher_(machine.launcher),
      processes_(processes),
      timeout_seconds_(timeout_seconds) {
  if (machine.copies == 1) return;
  throw Error("the launcher `{}` starts {} copies of a command, and a kernel's runner needs one",
              shell_join(launcher_), machine.copies);
}

fs::path JobRunner::result_file(const std::string& result) const {
  return folder_ / (result + ".out");
}

std::vector<long double> JobRunner::output(const kernel::Case& instance,
                                           const std::string& result) const {
  return instance.precision->data.decode_all(read_file(result_file(result)));
}

void JobRunner::record(Job& job, std::string_view done_line, const fs::path& output_file) const {
  JobResult& seen = job.observation = {Status::ran};
  std::istringstream fields{std::string(done_line.substr(done_line.find(' ')))};
  fields >> seen.mxcsr >> seen.x87_control;
  for (long time = 0; fields >> time;) seen.nanoseconds.push_back(time);
  std::sort(seen.nanoseconds.begin(), seen.nanoseconds.end());

  std::string elements = read_file(output_file);
  fs::remove(output_file);
  host_ref::canonicalise(job.instance->precision->data, elements);
  seen.result = StoredDigest().add(elements).hex();
  if (!fs::exists(result_file(seen.result))) write_file(result_file(seen.result), elements);
}

void JobRunner::run_uncached(std::vector<Job*> jobs, int timings) const {
  const auto scratch = [&](const std::string& name) {
    return folder_ / fmt::format("{}.{}.tmp", gettid(), name);
  };
  while (!jobs.empty()) {
    std::string lines;
    for (std::size_t k = 0; k < jobs.size(); ++k) {
      lines += job_line(*jobs[k], scratch(std::to_string(k)), timings);
    }
    write_file(scratch("jobs"), lines);
    std::size_t done = 0;
    Command command{.words = launcher_,
                    .folder = folder_,
                    .input = scratch("jobs"),
                    .timeout_seconds = timeout_seconds_,
                    .line_restarts_timeout = true,
                    .output_limit = 1 << 24};
    append(command.words, jobs.front()->runner);
    command.is_queued = [&](std::string_view out, std::string_view /*err*/) {
      return !launcher_.empty() && !has_text(out, runner::ready_mark);
    };
    command.on_line = [&](std::string_view line) {
      if (!line.starts_with(runner::done_mark) || done == jobs.size()) return;
      record(*jobs[done], line, scratch(std::to_string(done)));
      ++done;
    };
    const Finished finished = run_process(command);
    fs::remove(scratch("jobs"));
    if (done < jobs.size()) {
      // A full disk or a failed launcher is an error, and is not recorded as the variant's result.
      require_room(folder_, finished.err + "\n" + finished.describe());
      if (command.is_queued(finished.out, finished.err)) {
        throw Error("the launcher did not start `{}`: {}\n{:.2000}", shell_join(command.words),
                    finished.describe(), trim(finished.err));
      }
      jobs[done++]->observation = failure(finished, timeout_seconds_);
      has_failed_ = true;
    }
    jobs.erase(jobs.begin(), jobs.begin() + static_cast<long>(done));
  }
}

void JobRunner::run_batch(const std::vector<Job*>& jobs, int timings) const {
  const auto key_of = [&](const Job& job) {
    return StoredDigest()
        .add(job_line({{}, {}, job.instance, job.trials, job.watched}, "", timings))
        .hex();
  };
  std::map<fs::path, JobCache> job_caches;
  std::map<std::pair<fs::path, std::string>, Job*> first_of_kind;
  std::vector<Job*> unfinished;
  for (Job* job : jobs) {
    if (!job_caches.contains(job->program)) {
      const std::string name =
          StoredDigest().add(read_file(job->program)).add(machine_identity_).hex();
      job_caches.emplace(job->program, folder_ / (name + ".runs"));
    }
    if (!first_of_kind.emplace(std::pair(job->program, key_of(*job)), job).second) continue;
    const bool known = (takes_shortcuts || is_cache_only_) &&
                       job_caches.at(job->program).recall(key_of(*job), job->observation) &&
                       fs::exists(result_file(job->observation.result));
    if (known) continue;
    job->observation = {Status::built, not_cached};
    if (!is_cache_only_) unfinished.push_back(job);
  }
  run_uncached(unfinished, timings);
  for (const Job* job : unfinished) {
    if (job->observation.status != Status::ran) continue;
    job_caches.at(job->program).note(key_of(*job), job->observation);
  }
  for (const auto& [program, job_cache] : job_caches) job_cache.save();
  for (Job* job : jobs)
    job->observation = first_of_kind.at({job->program, key_of(*job)})->observation;
}

void JobRunner::run_all(std::vector<Job>& jobs, int timings) const {
  std::map<std::pair<Strings, fs::path>, std::vector<Job*>> by_runner;
  for (Job& job : jobs)
    by_runner[{job.runner, takes_shortcuts ? fs::path() : job.program}].push_back(&job);
  std::vector<std::vector<Job*>> batches;
  batches.reserve(by_runner.size());
  for (auto& [command, batch] : by_runner) batches.push_back(std::move(batch));
  if (batches.empty()) return;
  Progress progress(timings > 0 ? "timing" : "running", batches.size());
  parallel_for(batches.size(), timings > 0 ? 1 : processes_, [&](std::size_t k) {
    run_batch(batches[k], timings);
    progress.advance();
  });
}

void JobRunner::run(std::vector<Job>& jobs) const {
  run_all(jobs, 0);
}

void JobRunner::time(std::vector<Job>& jobs) const {
  run_all(jobs, timing_repeats);
}

}  // namespace fpmatrix::kernel
