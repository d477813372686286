#include "driver/experiment/observation.hpp"

#include <atomic>
#include "driver/code/signature.hpp"
#include "support/text.hpp"

namespace fpmatrix::experiment {

code::Instructions Code::executed() const {
  code::Instructions all = views.begin()->second;
  append(all, late_fusions);
  return all;
}

std::uint64_t Code::signature() const {
  const std::atomic_ref known(known_signature);
  if (known == 0) known = code::signature(executed());
  return known;
}

}  // namespace fpmatrix::experiment
