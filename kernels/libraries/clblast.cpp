// Calls CLBlast's GEMV through its C interface.
#include <filesystem>

#include "opencl_library.hpp"

namespace fpmatrix::runner {
namespace {

class Clblast : public OpenclLibrary {
 public:
  explicit Clblast(const Settings& settings)
      : OpenclLibrary(settings.platform), clblast_(settings.file) {}

  void compute() override {
    if (call_.is_double) {
      gemv<double>("CLBlastDgemv");
    } else {
      gemv<float>("CLBlastSgemv");
    }
    opencl_.check("clFinish", queue_);
  }

 private:
  template <class T>
  void gemv(const char* function) {
    enum { by_rows = 101, by_columns = 102, untransposed = 111 };
    constexpr std::size_t start = 0;
    constexpr std::size_t step = 1;
    const bool column_major = call_.routine.column_major;
    clblast_.check(function, column_major ? by_columns : by_rows, untransposed, call_.rows,
                   call_.depth, T(1), buffers_[0], start, column_major ? call_.rows : call_.depth,
                   buffers_[1], start, step, T(0), buffers_[2], start, step, &queue_, nullptr);
  }

  SharedLibrary clblast_;
};

}  // namespace

std::unique_ptr<Library> open_clblast(const Settings& settings) {
  return std::make_unique<Clblast>(settings);
}

std::vector<Installation> describe_clblast(const std::string& file) {
  const std::string path = SharedLibrary(file).file_of("CLBlastSgemv");
  // The library has no function for its version, so that is read from the end of its file name.
  const std::string name = std::filesystem::canonical(path).filename();
  const std::size_t suffix = name.rfind(".so.");
  const std::string version = suffix == std::string::npos ? "unknown" : name.substr(suffix + 4);
  std::vector<Installation> found = describe_opencl(opencl_loader);
  for (Installation& platform : found) {
    platform = {platform.name, version,
                "CLBlast " + version + ", " + platform.banner + ", driver " + platform.version,
                path, platform.on_gpu};
  }
  return found;
}

}  // namespace fpmatrix::runner
