// The only header that a kernel file needs. docs/kernels.md describes it.
#pragma once

#include "problem.hpp"

#if defined(FPMATRIX_REFERENCE)
#define FPMATRIX_FUNCTION inline
#include <fpmatrix/exact.hpp>
#elif defined(__CUDACC__) || defined(__HIP__)
#define FPMATRIX_FUNCTION __device__ __forceinline__
#include "device_math.cuh"
#else
#define FPMATRIX_FUNCTION inline __attribute__((always_inline))
#include "host_math.hpp"
#endif

// A study defines a unique name for each kernel's struct. This default is for editors and linters.
#ifndef FPMATRIX_KERNEL
#define FPMATRIX_KERNEL Kernel
#endif
