#include "driver/study/kernel/input_study.hpp"

#include "driver/numerics/inputs/shrinking.hpp"
#include "support/error.hpp"

namespace fpmatrix::study {

InputAnswer study_inputs(VariantPair& pair, std::uint64_t seed, Deadline::Time deadline) {
  long count = 0;
  const inputs::RunVariants run = [&](const std::vector<inputs::Edits>& runs) {
    count += std::ssize(runs);
    return pair.run(runs);
  };
  inputs::InputSearch search(pair.space(), run, seed);
  InputAnswer answer{.shrunk = search.find()};
  answer.largest = answer.shrunk.distance;
  answer.runs = count;
  if (answer.largest.kind == inputs::Distance::Kind::none) return answer;
  try {
    const Deadline limit(deadline);
    shrink(pair.space(), run, search, answer.shrunk);
  } catch (const Interrupted&) {
    answer.is_fully_shrunk = false;
  }
  try {
    answer.reproducer = verified_reproducer(pair, answer.shrunk);
  } catch (const Error& error) {
    answer.why_no_reproducer = error.what();
  }
  return answer;
}

}  // namespace fpmatrix::study
