// Work item g sums one row of A against x. The build options define REAL, and may define CONTRACT.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#ifdef CONTRACT
#pragma OPENCL FP_CONTRACT ON
#else
#pragma OPENCL FP_CONTRACT OFF
#endif

kernel void strided_dot(global const REAL* a, global const REAL* x, global REAL* result, long n,
                        long row_stride, long stride) {
  const long g = get_global_id(0);
  REAL sum = 0;
  for (long k = 0; k < n; ++k) sum += a[g * row_stride + k * stride] * x[k];
  result[g] = sum;
}
