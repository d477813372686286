#include "driver/study/kernel/routine_json.hpp"

#include "driver/study/kernel/result_json.hpp"

namespace fpmatrix::study {
namespace {

/// Returns the format to pass to the verdict library, which reads only floats and doubles. A float
/// holds any 16-bit number exactly.
const host_ref::Format& storage_of(const kernel::Case& instance) {
  return instance.precision->data.bytes == 8 ? host_ref::f64 : host_ref::f32;
}

std::string stored(const kernel::Case& instance, const std::vector<long double>& values) {
  std::string bytes;
  for (const long double value : values) storage_of(instance).encode(value, bytes);
  return bytes;
}

std::string stored_inputs(const kernel::Case& instance) {
  const host_ref::Format& format = instance.precision->data;
  const std::string bytes = read_file(instance.input_file);
  return format.bytes >= 4 ? bytes : stored(instance, format.decode_all(bytes));
}

/// Returns a matrix view of `data`. Strides are in elements, and a complex number is one element.
linear::MatrixView view_of(const kernel::Case& instance, const char* data, long rows, long columns,
                           long row_stride, long column_stride) {
  const int parts = instance.shape.operands().parts();
  return {data,
          storage_of(instance).bytes == 8 ? linear::Scalar::f64 : linear::Scalar::f32,
          static_cast<std::size_t>(rows),
          static_cast<std::size_t>(columns),
          parts * row_stride,
          parts * column_stride,
          parts - 1};
}

linear::Product product_of(const kernel::Case& instance, const std::string& inputs) {
  const runner::Operands at = instance.shape.operands();
  const linear::MatrixView left = view_of(instance, inputs.data(), at.rows, at.depth,
                                          at.left_row_stride(), at.left_depth_stride());
  if (at.is_gram()) return linear::gram(left.transposed());
  if (at.routine.kind == Standard::sum) {
    static constexpr float single_one = 1;
    static constexpr double double_one = 1;
    const void* one =
        left.scalar == linear::Scalar::f64 ? static_cast<const void*>(&double_one) : &single_one;
    return linear::gemv(left, view_of(instance, static_cast<const char*>(one), at.depth, 1, 0, 0));
  }
  const char* right = inputs.data() + at.right_offset() * storage_of(instance).bytes;
  return linear::gemm(left, view_of(instance, right, at.depth, at.columns(), at.columns(), 1));
}

/// Adds the summation order of the first variant in the group whose order was searched for.
void add_order(Json& result, const KernelCase& study, const Group& group) {
  for (const plan::Configuration& variant : group.variants) {
    const auto& model = study.subject.seen.at(variant).model;
    if (!model) continue;
    result["order"] = {{"variant", variant.id()},
                       {"replayed", model->is_complete()},
                       {"words", model->is_complete() ? in_words(*model) : model->trouble}};
    return;
  }
}

/// A case that computes a standard routine, with its inputs converted for the verdict library.
class RoutineCase {
 public:
  explicit RoutineCase(const kernel::Case& instance);
  RoutineCase(const RoutineCase&) = delete;
  RoutineCase& operator=(const RoutineCase&) = delete;

  [[nodiscard]] const verdict::Reference& reference() const { return reference_; }
  /// Returns the verdict on `output`, which must be the case's whole output, including decisions.
  [[nodiscard]] verdict::Verdict judge(const std::vector<long double>& output) const;

 private:
  const kernel::Case& instance_;
  std::string inputs_;
  verdict::Reference reference_;
};

RoutineCase::RoutineCase(const kernel::Case& instance)
    : instance_(instance),
      inputs_(stored_inputs(instance)),
      reference_(product_of(instance, inputs_), 1) {}

verdict::Verdict RoutineCase::judge(const std::vector<long double>& output) const {
  const runner::Operands at = instance_.shape.operands();
  const long step = instance_.shape.output_step();
  const std::string bytes = stored(instance_, output);
  return verdict::judge(
      reference_,
      view_of(instance_, bytes.data(), at.rows, at.columns(), step * at.columns(), step),
      instance_.precision->data);
}

}  // namespace

Json brief_json(const verdict::Verdict& verdict) {
  Json json = {{"kind", name_of(verdict.kind)},
               {"hypotheses", Json::array()},
               {"beyond_worst_case", verdict.beyond_worst_case},
               {"beyond_probabilistic", verdict.beyond_probabilistic},
               {"normwise_error", rounded_measure(verdict.normwise_error)}};
  for (const verdict::Hypothesis& hypothesis : verdict.hypotheses) {
    json["hypotheses"].push_back(hypothesis.id);
  }
  if (verdict.kind == verdict::VerdictKind::lower_precision) {
    json["significand_bits"] = verdict.significand_bits;
  }
  return json;
}

void add_routine(Json& json, const KernelCase& study, const kernel::JobRunner& runner) {
  const kernel::Case& instance = *study.instance;
  const Standard::Kind kind = instance.shape.routine.kind;
  if (kind == Standard::none || instance.precision->data.bytes > 8) return;
  const RoutineCase routine(instance);
  json["routine"] = kernel::routine_names().at(kind);
  if (instance.shape.output_step() > 1) {
    json["unsafe_decisions"] =
        verdict::unsafe_decisions(routine.reference(), instance.precision->data, 0);
  }
  for (std::size_t k = 0; k < study.groups.size(); ++k) {
    const Group& group = study.groups[k];
    Json& result = json["results"][k];
    result["verdict"] = brief_json(routine.judge(runner.output(instance, group.result)));
    add_order(result, study, group);
  }
}

}  // namespace fpmatrix::study
