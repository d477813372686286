// The protocol between the driver and a runner. It uses only the C library, so that a host variant
// links in a few milliseconds and needs no 32-bit C++ library.
//
// Each line of standard input is one job. Each finished job prints a line that starts with
// `done_mark`, so the driver knows which one crashed or hung. The runner prints `ready_mark` before
// the first job, which tells the driver that any launcher has started it.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "../include/fpmatrix/problem.hpp"
#include "modes.hpp"

namespace fpmatrix::runner {

constexpr const char* done_mark = "fpmatrix-done";
constexpr const char* ready_mark = "fpmatrix-ready";
constexpr int max_inputs = 8;

struct Job {
  char program[256];
  char symbol[256];
  char input_file[256];  ///< Holds the input arrays, concatenated.
  char output_file[256];
  int items;
  int n;
  int element_bytes;  ///< The size of an element in the files.
  int is_team;
  int timings;  ///< The number of timing samples to take.
  long output_count;
  int inputs;
  long input_counts[max_inputs];
  Standard routine;
  /// "-" means one run on the unedited inputs. Otherwise the file lists runs: for each an int32
  /// count of edits, then each edit's int32 offset and new element. Edits persist in later runs.
  char trials_file[256];
  long watched;  ///< The index of the only output to write for each run, or -1 for all.
};

inline bool read_job(Job& job) {
  static bool is_ready = false;
  if (!is_ready) {
    printf("\n%s\n", ready_mark);
    fflush(stdout);
    is_ready = true;
  }
  if (scanf("%255s %255s %255s %255s %d %d %d %d %d %ld %d", job.program, job.symbol,
            job.input_file, job.output_file, &job.items, &job.n, &job.element_bytes, &job.is_team,
            &job.timings, &job.output_count, &job.inputs) != 11) {
    return false;
  }
  for (int k = 0; k < job.inputs; ++k) {
    if (scanf("%ld", &job.input_counts[k]) != 1) return false;
  }
  int fields[4] = {};
  if (scanf("%d %d %d %d %255s %ld", &fields[0], &fields[1], &fields[2], &fields[3],
            job.trials_file, &job.watched) != 6) {
    return false;
  }
  job.routine = {static_cast<Standard::Kind>(fields[0]), fields[1], fields[2] != 0, fields[3] != 0};
  return true;
}

inline void require(bool holds, const char* what) {
  if (holds) return;
  perror(what);
  exit(3);
}

/// Reads all of the job's inputs into one block, which the caller frees.
inline char* read_inputs(const Job& job) {
  size_t count = 0;
  for (int k = 0; k < job.inputs; ++k) count += job.input_counts[k];
  char* data = static_cast<char*>(calloc(count + 1, job.element_bytes));
  FILE* file = fopen(job.input_file, "rb");
  require(
      data != nullptr && file != nullptr && fread(data, job.element_bytes, count, file) == count,
      job.input_file);
  fclose(file);
  return data;
}

/// Applies the next trial's edits to `inputs`. Returns false if no trial is left.
inline bool edit_inputs(const Job& job, FILE* trials, char* inputs) {
  int edits = 0;
  if (fread(&edits, sizeof edits, 1, trials) != 1) return false;
  for (int offset = 0; edits > 0; --edits) {
    require(fread(&offset, sizeof offset, 1, trials) == 1 &&
                fread(inputs + static_cast<size_t>(offset) * job.element_bytes, job.element_bytes,
                      1, trials) == 1,
            job.trials_file);
  }
  return true;
}

/// Runs the job's trials and writes their outputs to its output file. `compute()` must run the
/// routine on the current `inputs` and return its output.
template <class Compute>
void write_outputs(const Job& job, char* inputs, Compute compute) {
  FILE* file = fopen(job.output_file, "wb");
  require(file != nullptr, job.output_file);
  const size_t count = job.watched < 0 ? job.output_count : 1;
  const size_t skipped = job.watched < 0 ? 0 : job.watched * job.element_bytes;
  const auto run = [&] {
    require(fwrite(compute() + skipped, job.element_bytes, count, file) == count, job.output_file);
  };
  if (job.trials_file[0] == '-') {
    run();
  } else {
    FILE* trials = fopen(job.trials_file, "rb");
    require(trials != nullptr, job.trials_file);
    while (edit_inputs(job, trials, inputs)) run();
    fclose(trials);
  }
  require(fclose(file) == 0, job.output_file);
}

inline long long nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/// Takes the job's timings and prints its `done_mark` line. `time_calls(k)` returns the nanoseconds
/// that k calls take. Only integers are used, because this process may run with reduced precision
/// or flush subnormals.
template <class Timer>
void report(const Job& job, Modes modes, Timer time_calls) {
  constexpr long long shortest_sample = 20000;
  long long samples[16] = {};
  const long long calls = job.timings > 0 ? shortest_sample / (time_calls(1) + 1) + 1 : 1;
  for (int k = 0; k < job.timings; ++k) samples[k] = time_calls(calls) / calls;
  printf("\n%s %u %u", done_mark, modes.mxcsr, modes.x87);
  for (int k = 0; k < job.timings; ++k) printf(" %lld", samples[k]);
  printf("\n");
  fflush(stdout);
}

}  // namespace fpmatrix::runner
