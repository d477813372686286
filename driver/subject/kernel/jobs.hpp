#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "driver/subject/kernel/kernel.hpp"
#include "driver/toolchain/machine.hpp"

namespace fpmatrix::kernel {

enum class Status { ran, built, rejected, ignored, failed, crashed, timed_out, nondeterministic };
/// As in results.json.
const char* status_name(Status status);

/// The reason of a job that was only to be recalled, and could not be.
inline const std::string not_recalled = "no shard ran it";

/// What came of one case in one binary.
struct JobResult {
  Status status = Status::built;
  std::string reason;
  std::string result;  ///< The digest of the output.
  unsigned mxcsr = 0;
  unsigned x87_control = 0;
  std::vector<long> nanoseconds;  ///< One for each timing, sorted.
};

struct Job {
  Strings runner;
  fs::path program;
  const kernel::Case* instance = nullptr;
  fs::path trials;    ///< If any: edited inputs to run in turn, as kernels/runners/job.hpp says.
  long watched = -1;  ///< The one output to keep of each run, or -1 for all.
  JobResult observation;
};

/// Runs jobs, and keeps each distinct output once. A job that this machine has finished before,
/// with the same binary and inputs, is not run again.
class JobRunner {
 public:
  JobRunner(fs::path folder, const toolchain::Machine& machine, int processes,
            double timeout_seconds);

  /// From now on nothing is run: a job that has not been finished before stays `built`.
  void only_recall() { only_recalls_ = true; }

  /// Fills in the observations. A crash or a hang costs that job alone.
  void run(std::vector<Job>& jobs) const;
  /// As run, but one process at a time, and with timings.
  void time(std::vector<Job>& jobs) const;

  [[nodiscard]] std::vector<long double> output(const kernel::Case& instance,
                                                const std::string& result) const;
  [[nodiscard]] int processes() const { return processes_; }
  /// Whether any job has crashed or timed out.
  [[nodiscard]] bool has_failed() const { return has_failed_; }

 private:
  void run_all(std::vector<Job>& jobs, int timings) const;
  void serve(const std::vector<Job*>& jobs, int timings) const;
  void serve_unfinished(std::vector<Job*> jobs, int timings) const;
  void record(Job& job, std::string_view done_line, const fs::path& output_file) const;
  [[nodiscard]] fs::path result_file(const std::string& result) const;

  fs::path folder_;
  std::string machine_identity_;
  Strings launcher_;
  int processes_;
  double timeout_seconds_;
  bool only_recalls_ = false;
  mutable std::atomic<bool> has_failed_ = false;
};

/// Adds the finished jobs of one journal (a work folder's *.runs) to another.
void merge_journal(const fs::path& from, const fs::path& to);

}  // namespace fpmatrix::kernel
