// The main program of every host variant. It is compiled separately, with strict flags.
#include <string.h>

#include "job.hpp"

// A kernel's entry may declare fewer pointers than this. The ABI lets it ignore the rest.
using Entry = void (*)(int items, int n, char*, char*, char*, char*, char*, char*, char*, char*,
                       char*);
extern "C" const char* const fpmatrix_symbols[];
extern "C" const Entry fpmatrix_entries[];

namespace fpmatrix::runner {
namespace {

Entry find_entry(const char* symbol) {
  int index = 0;
  while (fpmatrix_symbols[index] != nullptr && strcmp(fpmatrix_symbols[index], symbol) != 0) {
    ++index;
  }
  require(fpmatrix_symbols[index] != nullptr, symbol);
  return fpmatrix_entries[index];
}

/// Allocates a zeroed array. Every variant gets the same alignment, because that decides where a
/// vectorised loop starts.
char* zeroed_array(long count, size_t element_bytes) {
  const size_t bytes = (count * element_bytes / 64 + 1) * 64;
  void* array = aligned_alloc(64, bytes);
  require(array != nullptr, "memory for an array");
  return static_cast<char*>(memset(array, 0, bytes));
}

void copy_elements(char* to, size_t to_bytes, const char* from, size_t from_bytes, long count) {
  if (to_bytes == from_bytes) {
    memcpy(to, from, count * to_bytes);
    return;
  }
  for (long k = 0; k < count; ++k) memcpy(to + k * to_bytes, from + k * from_bytes, 10);
}

void run_job(const Job& job) {
  // A long double takes 16 bytes in the files, but 12 in a 32-bit process.
  const size_t native_bytes = job.element_bytes == 16 ? sizeof(long double) : job.element_bytes;
  char* data = read_inputs(job);
  char* arrays[max_inputs + 1] = {};
  for (int k = 0; k < job.inputs; ++k) arrays[k] = zeroed_array(job.input_counts[k], native_bytes);
  arrays[job.inputs] = zeroed_array(job.output_count, native_bytes);
  const Entry entry = find_entry(job.symbol);
  const auto time_calls = [&](long long calls) {
    const long long start = nanoseconds();
    while (calls-- > 0) {
      entry(job.items, job.n, arrays[0], arrays[1], arrays[2], arrays[3], arrays[4], arrays[5],
            arrays[6], arrays[7], arrays[8]);
    }
    return nanoseconds() - start;
  };

  const Modes modes = read_modes();
  char* output = zeroed_array(job.output_count, job.element_bytes);
  write_outputs(job, data, [&] {
    const char* next = data;
    for (int k = 0; k < job.inputs; ++k) {
      copy_elements(arrays[k], native_bytes, next, job.element_bytes, job.input_counts[k]);
      next += job.input_counts[k] * job.element_bytes;
    }
    time_calls(1);
    copy_elements(output, job.element_bytes, arrays[job.inputs], native_bytes, job.output_count);
    return output;
  });
  report(job, modes, time_calls);
  free(output);
  free(data);
  for (char* array : arrays) free(array);
}

}  // namespace
}  // namespace fpmatrix::runner

int main() {
  for (fpmatrix::runner::Job job{}; read_job(job);) fpmatrix::runner::run_job(job);
}
