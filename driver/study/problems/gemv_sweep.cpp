// Runs GEMV at many sizes. The matrix reaches 1.4 GB, so the libraries and the exact reference
// share one copy of it.
#include <sys/resource.h>

#include <cmath>
#include <random>

#include "driver/study/kernel/result_json.hpp"
#include "driver/study/kernel/routine_json.hpp"
#include "driver/study/problems/studies.hpp"
#include "driver/study/setup.hpp"
#include "support/parallel.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::problems {
namespace {

using linear::Order;

constexpr std::array layouts = {Order::row_major, Order::column_major};

const char* layout_name(Order layout) {
  return layout == Order::row_major ? "row" : "column";
}

/// Returns sizes that grow in steps of about 10% and include three sizes from the problem report.
std::vector<long> sweep_sizes(long largest) {
  std::vector<long> sizes = {64};
  for (const auto& [end, steps] : {std::pair(6793L, 49), {largest_reported_size, 7}}) {
    const auto start = static_cast<double>(sizes.back());
    for (int step = 1; step <= steps; ++step) {
      sizes.push_back(
          std::lround(start * std::pow(static_cast<double>(end) / start, 1.0 * step / steps)));
    }
  }
  std::erase_if(sizes, [&](long size) { return size > largest; });
  return sizes;
}

struct SweptLibrary {
  std::string id;
  std::unique_ptr<runner::Library> library;
  /// If true, it is also called with the wrong layout, as was reported.
  bool gets_wrong_layout = false;
};

/// Opens the plan's libraries that can run here. The CPU BLAS comes first, if there is one.
std::vector<SweptLibrary> open_libraries(const study::StudySetup& setup) {
  std::vector<SweptLibrary> all;
  for (const plan::Configuration& variant : setup.plan) {
    const backend::Backend& backend = setup.backends.of(variant);
    if (backend.serves({}) || !backend.obstacle(variant).empty()) continue;
    const std::string& family = variant.compiler().family;
    all.insert(family == "blas" ? all.begin() : all.end(),
               {variant.id(), runner::open_library(family, backend::library_settings(variant)),
                family == "clblast"});
  }
  const auto gets_wrong_layout = [](const SweptLibrary& each) { return each.gets_wrong_layout; };
  if (!all.empty() && std::none_of(all.begin(), all.end(), gets_wrong_layout)) {
    all.back().gets_wrong_layout = true;
  }
  return all;
}

/// A square matrix and a vector, uniform in [0, 1).
template <class T>
class SquareProblem {
 public:
  SquareProblem(long n, int jobs) : n_(n), jobs_(jobs) {
    parallel_for(n + 1, jobs, [&](std::size_t line) {
      constexpr int bits = std::numeric_limits<T>::digits;
      std::mt19937_64 engine(n * largest_reported_size + line);
      T* values =
          line == static_cast<std::size_t>(n) ? as_array(vector_) : as_array(matrix_) + line * n;
      for (long k = 0; k < n; ++k) values[k] = T(engine() >> (64 - bits)) / T(1ULL << bits);
    });
  }

  /// Appends a point for each library and each layout of the matrix, including the wrong layout
  /// where that is tested.
  void measure(const std::vector<SweptLibrary>& libraries, Json& points) const {
    std::map<std::pair<Order, std::string>, std::vector<T>> results;
    for (const Order told : layouts) {
      for (const SweptLibrary& each : libraries)
        results[{told, each.id}] = call(*each.library, told);
    }
    for (const Order stored : layouts) {
      const verdict::Reference reference(
          linear::gemv(linear::matrix_view(as_array(matrix_), n_, n_, stored),
                       linear::vector_view(as_array(vector_), n_)),
          jobs_);
      const T first_of_cpu = results.at({stored, libraries.front().id})[0];
      for (const Order told : layouts) {
        for (const SweptLibrary& each : libraries) {
          if (told != stored && !each.gets_wrong_layout) continue;
          Json& point = points.emplace_back(Json{
              {"library", each.id}, {"stored", layout_name(stored)}, {"told", layout_name(told)}});
          point.update(assess(reference, results.at({told, each.id}), first_of_cpu));
        }
      }
    }
  }

 private:
  using Memory = decltype(runner::aligned_array(0));
  static T* as_array(const Memory& memory) { return reinterpret_cast<T*>(memory.get()); }

  std::vector<T> call(runner::Library& library, Order told) const {
    const Memory result = runner::aligned_array(n_ * sizeof(T));
    std::fill_n(as_array(result), n_, 0);
    const Standard routine{.kind = Standard::gemv, .column_major = told == Order::column_major};
    library.bind({{routine, n_, n_}, sizeof(T) == 8, matrix_.get(), vector_.get(), result.get()});
    library.run();
    library.release();
    return {as_array(result), as_array(result) + n_};
  }

  [[nodiscard]] Json assess(const verdict::Reference& reference, const std::vector<T>& result,
                            double first_of_cpu) const {
    const host_ref::Format& format = sizeof(T) == 8 ? host_ref::f64 : host_ref::f32;
    const linear::MatrixView view = linear::vector_view(result.data(), n_);
    const verdict::OutputError first = error_at(reference, view, format, 0);
    return {{"precision", format.name},
            {"n", n_},
            {"first_apart", study::rounded_measure(std::abs(result[0] / first_of_cpu - 1))},
            {"first_error", study::rounded_measure(first.error / first.exact)},
            {"first_bound", study::rounded_measure(first.worst_case_bound / first.exact)},
            {"first_is_within_bound", first.error <= first.worst_case_bound},
            {"verdict", study::brief_json(judge(reference, view, format))}};
  }

  long n_;
  int jobs_;
  Memory matrix_ = runner::aligned_array(n_ * n_ * sizeof(T));
  Memory vector_ = runner::aligned_array(n_ * sizeof(T));
};

long peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024;
}

}  // namespace

Json gemv_sweep(Studies& studies, long largest) {
  study::StudyRequest request = studies.request("gemv", "gemv");
  request.kernels = {"gemv", "strided_dot"};
  Json json = {{"cases", studies.run(request)}, {"points", Json::array()}};

  const study::StudySetup setup(request);
  const std::vector<SweptLibrary> libraries = open_libraries(setup);
  if (libraries.empty()) return json;
  const std::vector<long> sizes = sweep_sizes(largest);
  const auto start = std::chrono::steady_clock::now();
  Progress progress("GEMV sweep", sizes.size());
  for (const long n : sizes) {
    SquareProblem<float>(n, studies.jobs()).measure(libraries, json["points"]);
    SquareProblem<double>(n, studies.jobs()).measure(libraries, json["points"]);
    progress.advance(fmt::format("n = {}", n));
  }
  json["compared_with"] = libraries.front().id;
  json["seconds"] = (std::chrono::steady_clock::now() - start) / std::chrono::seconds(1);
  json["largest_matrix_bytes"] = sizes.back() * sizes.back() * sizeof(double);
  json["peak_memory_bytes"] = peak_memory_bytes();
  return json;
}

}  // namespace fpmatrix::problems
