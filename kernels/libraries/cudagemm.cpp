// Launches a cubin made from cudagemm.cu.
#include <array>

#include "cuda_library.hpp"

namespace fpmatrix::runner {
namespace {

class CudaGemm : public CudaLibrary {
 public:
  explicit CudaGemm(const Settings& settings) {
    cuda_.call("cuModuleLoad", &module_, settings.file.c_str());
    DevicePointer variable = 0;
    std::size_t bytes = 0;
    cuda_.call("cuModuleGetGlobal_v2", &variable, &bytes, module_, "fpmatrix_launch");
    cuda_.call("cuMemcpyDtoH_v2", &launch_, variable, sizeof launch_);
  }

  void compute() override {
    Handle function = nullptr;
    cuda_.call("cuModuleGetFunction", &function, module_,
               (std::string("product_") + call_.letter()).c_str());
    const long elements = call_.rows * call_.columns();
    std::array<long, 7> shape = {elements,
                                 call_.columns(),
                                 call_.depth,
                                 call_.left_row_stride(),
                                 call_.left_depth_stride(),
                                 call_.right_depth_stride(),
                                 call_.right_column_stride()};
    std::array<void*, 4> arguments = {&shape, &left_, &right_, &result_};
    const auto blocks = static_cast<unsigned>((elements * launch_.lanes - 1) / launch_.threads + 1);
    cuda_.call("cuMemsetD8_v2", result_, static_cast<unsigned char>(0),
               call_.bytes(call_.result_count()));
    cuda_.call("cuLaunchKernel", function, blocks, 1U, 1U, launch_.threads, 1U, 1U, 0U, nullptr,
               arguments.data(), nullptr);
    cuda_.call("cuCtxSynchronize");
  }

 private:
  Handle module_ = nullptr;
  struct {
    unsigned threads = 0;  ///< In a block.
    unsigned lanes = 0;    ///< The threads that share an element.
  } launch_;
};

}  // namespace

std::unique_ptr<Library> open_cudagemm(const Settings& settings) {
  return std::make_unique<CudaGemm>(settings);
}

}  // namespace fpmatrix::runner
