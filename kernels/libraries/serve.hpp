// Runs a job through a library in place of the job's kernel.
#pragma once

#include <cstring>

#include "../runners/job.hpp"
#include "library.hpp"

namespace fpmatrix::runner {

template <class T>
void follow_with_decisions(const char* results, long count, char* output) {
  for (long k = 0; k < count; ++k) {
    T pair[2] = {};
    std::memcpy(pair, results + k * sizeof(T), sizeof(T));
    pair[1] = pair[0] <= 0 ? 1 : 0;
    std::memcpy(output + k * sizeof pair, pair, sizeof pair);
  }
}

inline void serve(const Job& job, Library& library, Modes modes) {
  Call call{{job.routine, job.items / job.routine.columns, job.n}, job.element_bytes == 8};
  const auto left = aligned_array(call.bytes(call.left_count()));
  const auto right = aligned_array(call.bytes(call.right_count()));
  const auto result = aligned_array(call.bytes(call.result_count()));
  call.left = left.get();
  call.right = call.has_own_right() ? right.get() : left.get();
  call.result = result.get();
  library.bind(call);

  char* inputs = read_inputs(job);
  std::vector<char> decided(call.bytes(job.output_count));
  write_outputs(job, inputs, [&] {
    std::memcpy(left.get(), inputs, call.bytes(call.left_count()));
    if (call.has_own_right()) {
      std::memcpy(right.get(), inputs + call.bytes(call.right_offset()),
                  call.bytes(call.right_count()));
    }
    // Some libraries scale the old result by beta = 0, which keeps a NaN.
    std::memset(result.get(), 0, call.bytes(call.result_count()));
    library.run();
    if (job.output_count == call.result_count()) return result.get();
    (call.is_double
         ? follow_with_decisions<double>
         : follow_with_decisions<float>)(result.get(), call.result_count(), decided.data());
    return decided.data();
  });
  report(job, modes, [&](long long calls) {
    const long long start = nanoseconds();
    while (calls-- > 0) library.compute();
    return nanoseconds() - start;
  });
  library.release();
  free(inputs);
}

}  // namespace fpmatrix::runner
