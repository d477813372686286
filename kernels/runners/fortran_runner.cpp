// The main program of every Fortran variant. It is compiled separately, with strict flags.
#include "../libraries/serve.hpp"

using Product = void(int routine, int column_major, int rows, int columns, int n, const void* left,
                     const void* right, void* result);
extern "C" Product product_s, product_d, product_c, product_z;

namespace fpmatrix::runner {
namespace {

class Fortran : public Library {
 public:
  void compute() override {
    Product* product = call_.routine.is_complex ? (call_.is_double ? product_z : product_c)
                                                : (call_.is_double ? product_d : product_s);
    product(call_.routine.kind, call_.routine.column_major ? 1 : 0, static_cast<int>(call_.rows),
            call_.routine.columns, static_cast<int>(call_.depth), call_.left, call_.right,
            call_.result);
  }
};

}  // namespace
}  // namespace fpmatrix::runner

int main() {
  using namespace fpmatrix::runner;
  Fortran fortran;
  for (Job job{}; read_job(job);) serve(job, fortran, read_modes());
}
