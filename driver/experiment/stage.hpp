#pragma once

namespace fpmatrix::experiment {

/// The part of a study that this command does.
enum class Stage {
  whole,
  build_only,
  merge  ///< Nothing is built or run: the shards have done that.
};

}  // namespace fpmatrix::experiment
