// What the driver asks of a runner, and what it gets back. The C library alone is used, so that
// a host variant links in a few milliseconds and needs no 32-bit C++ library.
//
// Each line of standard input is one job. Each finished job prints a line that starts with
// `done_mark`, so the driver knows which one crashed or hung.
#pragma once

#include <stdio.h>
#include <stdlib.h>

namespace fpmatrix::runner {

constexpr const char* done_mark = "fpmatrix-done";
constexpr int max_inputs = 8;

struct Job {
  char program[256];
  char symbol[256];
  char input_file[256];  ///< The input arrays, end to end.
  char output_file[256];
  int items;
  int n;
  int element_bytes;  ///< In the files.
  int is_team;
  int timings;  ///< How many times to take.
  long output_count;
  int inputs;
  long input_counts[max_inputs];
};

inline bool read_job(Job& job) {
  if (scanf("%255s %255s %255s %255s %d %d %d %d %d %ld %d", job.program, job.symbol,
            job.input_file, job.output_file, &job.items, &job.n, &job.element_bytes, &job.is_team,
            &job.timings, &job.output_count, &job.inputs) != 11) {
    return false;
  }
  for (int k = 0; k < job.inputs; ++k) {
    if (scanf("%ld", &job.input_counts[k]) != 1) return false;
  }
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

inline void write_output(const Job& job, const void* data) {
  FILE* file = fopen(job.output_file, "wb");
  const size_t count = job.output_count;
  require(
      file != nullptr && fwrite(data, job.element_bytes, count, file) == count && fclose(file) == 0,
      job.output_file);
}

/// Prints the done line. `time_calls(k)` gives the nanoseconds that k calls take. All is in
/// integers, as this process may have its precision cut or its subnormals flushed.
template <class Timer>
void report(const Job& job, unsigned mxcsr, unsigned x87, Timer time_calls) {
  constexpr long long shortest_sample = 20000;
  long long samples[16] = {};
  const long long calls = job.timings > 0 ? shortest_sample / (time_calls(1) + 1) + 1 : 1;
  for (int k = 0; k < job.timings; ++k) samples[k] = time_calls(calls) / calls;
  printf("\n%s %u %u", done_mark, mxcsr, x87);
  for (int k = 0; k < job.timings; ++k) printf(" %lld", samples[k]);
  printf("\n");
  fflush(stdout);
}

}  // namespace fpmatrix::runner
