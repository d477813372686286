#include "library.hpp"

#include <map>
#include <stdexcept>

namespace fpmatrix::runner {

std::unique_ptr<Library> open_library(const std::string& family, const Settings& settings) {
  static const std::map<std::string, std::unique_ptr<Library> (*)(const Settings&)> openers = {
      {"blas", open_blas},
      {"cublas", open_cublas},
      {"cudagemm", open_cudagemm},
      {"opencl", open_opencl},
      {"clblast", open_clblast}};
  return openers.at(family)(settings);
}

}  // namespace fpmatrix::runner
