#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "driver/subject/kernel/kernel.hpp"
#include "driver/toolchain/machine.hpp"

namespace fpmatrix::kernel {

enum class Status { ran, built, rejected, ignored, failed, crashed, timed_out, nondeterministic };
/// Returns the name that results.json uses for the status.
const char* status_name(Status status);

/// The `reason` of a job that is not in the cache when only cached results may be used.
inline const std::string not_cached = "no shard ran it";

/// The result of running one case in one binary.
struct JobResult {
  Status status = Status::built;
  std::string reason;
  std::string result;  ///< The digest of the output.
  unsigned mxcsr = 0;
  unsigned x87_control = 0;
  std::vector<long> nanoseconds;  ///< The duration of each timed run, in ascending order.
};

struct Job {
  Strings runner;
  fs::path program;
  const kernel::Case* instance = nullptr;
  /// An optional file of edited inputs to run in turn. See kernels/runners/job.hpp.
  fs::path trials;
  long watched = -1;  ///< The index of the only output to keep from each run, or -1 for all.
  JobResult observation;
};

/// Runs jobs, and stores each distinct output once. Results are cached by machine, binary and
/// inputs.
class JobRunner {
 public:
  JobRunner(fs::path folder, const toolchain::Machine& machine, int processes,
            double timeout_seconds);

  /// Makes later calls use only the cache. A job that is not cached keeps the status `built`.
  void use_cache_only() { is_cache_only_ = true; }

  /// Runs the jobs and fills in their observations. A crash or a timeout fails only that job.
  void run(std::vector<Job>& jobs) const;
  /// Works like run, but also times the jobs, and so runs one process at a time.
  void time(std::vector<Job>& jobs) const;

  [[nodiscard]] std::vector<long double> output(const kernel::Case& instance,
                                                const std::string& result) const;
  [[nodiscard]] int processes() const { return processes_; }
  /// Returns whether any job has crashed or timed out.
  [[nodiscard]] bool has_failed() const { return has_failed_; }

 private:
  void run_all(std::vector<Job>& jobs, int timings) const;
  void run_batch(const std::vector<Job*>& jobs, int timings) const;
  void run_uncached(std::vector<Job*> jobs, int timings) const;
  void record(Job& job, std::string_view done_line, const fs::path& output_file) const;
  [[nodiscard]] fs::path result_file(const std::string& result) const;

  fs::path folder_;
  std::string machine_identity_;
  Strings launcher_;
  int processes_;
  double timeout_seconds_;
  bool is_cache_only_ = false;
  mutable std::atomic<bool> has_failed_ = false;
};

/// Merges one job cache file (*.runs in a work folder) into another.
void merge_job_cache(const fs::path& from, const fs::path& to);

}  // namespace fpmatrix::kernel
