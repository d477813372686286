#pragma once

#include "../runners/cuda_driver.hpp"
#include "library.hpp"

namespace fpmatrix::runner {

/// Keeps copies of a call's arrays on the GPU.
class CudaLibrary : public Library {
 public:
  CudaLibrary() { cuda_.enter_context(); }

  void release() override {
    for (const DevicePointer array : {left_, right_, result_}) cuda_.call("cuMemFree_v2", array);
  }

 protected:
  void allocate() override {
    cuda_.call("cuMemAlloc_v2", &left_, call_.bytes(call_.left_count()));
    cuda_.call("cuMemAlloc_v2", &right_, call_.bytes(call_.right_count()));
    cuda_.call("cuMemAlloc_v2", &result_, call_.bytes(call_.result_count()));
  }
  void upload() override {
    cuda_.call("cuMemcpyHtoD_v2", left_, call_.left, call_.bytes(call_.left_count()));
    cuda_.call("cuMemcpyHtoD_v2", right_, call_.right, call_.bytes(call_.right_count()));
  }
  void download() override {
    cuda_.call("cuMemcpyDtoH_v2", call_.result, result_, call_.bytes(call_.result_count()));
  }

  CudaDriver cuda_;
  DevicePointer left_ = 0;
  DevicePointer right_ = 0;
  DevicePointer result_ = 0;
};

}  // namespace fpmatrix::runner
