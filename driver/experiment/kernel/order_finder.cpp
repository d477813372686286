#include "driver/experiment/kernel/order_finder.hpp"

#include <cstring>
#include <map>
#include <numeric>

#include "driver/numerics/order/recovery.hpp"
#include "support/parallel.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::experiment {
namespace {

/// The number of extra runs of the last check input, which may expose a data race.
constexpr int repeats = 16;

template <class Number>
void append_bytes(std::string& bytes, Number number) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

/// Writes the trials in the format that kernels/runners/job.hpp reads, and returns the file.
fs::path write_trials(const kernel::Case& instance, const order::Trials& trials) {
  const bool is_double = instance.precision->data.bytes == 8;
  std::string bytes;
  for (const order::Edits& edits : trials) {
    append_bytes(bytes, static_cast<std::int32_t>(edits.size()));
    for (const auto& [offset, value] : edits) {
      append_bytes(bytes, offset);
      is_double ? append_bytes(bytes, value) : append_bytes(bytes, static_cast<float>(value));
    }
  }
  fs::path file = instance.input_file.parent_path() / (StoredDigest().add(bytes).hex() + ".trials");
  if (!fs::exists(file)) write_file(file, bytes);
  return file;
}

/// One case and its check inputs, in the form that numerics/order takes.
struct OrderCase {
  OrderCase(const kernel::Case& instance, int random_inputs)
      : target{instance.shape.operands(), instance.precision->data.significand_bits} {
    const auto own = instance.precision->data.decode_all(read_file(instance.input_file));
    target.inputs.assign(own.begin(), own.end());
    inputs = order::check_inputs(target, random_inputs);
    order::Trials trials = order::trials_for(target, inputs);
    trials.resize(trials.size() + repeats);
    check_file = write_trials(instance, trials);
  }

  order::Target target;
  std::vector<std::vector<double>> inputs;
  fs::path check_file;
};

struct Search {
  kernel::Job job;
  std::unique_ptr<order::Recovery> recovery;  ///< Null if the results vary between runs.
  std::vector<OrderQuery*> queries;
};

std::vector<double> results_of(const kernel::Job& job, const kernel::JobRunner& runner) {
  const std::vector<long double> values = runner.output(*job.instance, job.observation.result);
  return {values.begin(), values.end()};
}

void begin_search(Search& search, const OrderCase& order_case, const kernel::JobRunner& runner) {
  const std::vector<double> all = results_of(search.job, runner);
  const kernel::Shape& shape = search.job.instance->shape;
  std::vector<double> results;
  for (std::size_t k = 0; k < all.size(); k += shape.output_step()) results.push_back(all[k]);
  const std::size_t count = shape.operands().result_count();
  const double* last = &results[(order_case.inputs.size() - 1) * count];
  if (std::memcmp(last, last + count, repeats * count * sizeof(double)) != 0) return;
  std::vector<int> outputs = search.queries.front()->outputs;
  if (outputs.empty()) {
    outputs.resize(count);
    std::iota(outputs.begin(), outputs.end(), 0);
  }
  search.recovery =
      std::make_unique<order::Recovery>(order_case.target, order_case.inputs, results, outputs);
}

/// Runs all searches one step at a time, so that a runner starts only once per step for all of its
/// jobs.
void run_rounds(std::vector<Search*> open, const kernel::JobRunner& runner) {
  const auto is_over = [](const Search* search) {
    return !search->recovery || search->recovery->is_done();
  };
  for (std::erase_if(open, is_over); !open.empty(); std::erase_if(open, is_over)) {
    std::vector<kernel::Job> jobs;
    for (const Search* search : open) {
      kernel::Job& job = jobs.emplace_back(search->job);
      job.trials = write_trials(*job.instance, search->recovery->trials());
      job.watched = search->recovery->watched() * job.instance->shape.output_step();
    }
    runner.run(jobs);
    parallel_for(jobs.size(), runner.processes(), [&](std::size_t k) {
      if (jobs[k].observation.status == kernel::Status::ran) {
        open[k]->recovery->take(results_of(jobs[k], runner));
      } else {
        open[k]->recovery->give_up("on crafted inputs: " + jobs[k].observation.reason);
      }
    });
  }
}

}  // namespace

void find_orders(std::vector<OrderQuery>& queries, const kernel::JobRunner& runner,
                 int random_inputs) {
  std::map<const kernel::Case*, OrderCase> order_cases;
  std::vector<kernel::Job> checks;
  for (const OrderQuery& query : queries) {
    const kernel::Case* instance = query.job.instance;
    checks.emplace_back(query.job).trials =
        order_cases.try_emplace(instance, *instance, random_inputs).first->second.check_file;
  }
  runner.run(checks);

  std::map<std::pair<const kernel::Case*, std::string>, Search> searches;
  std::vector<Search*> all;
  for (std::size_t k = 0; k < checks.size(); ++k) {
    const kernel::JobResult& seen = checks[k].observation;
    if (seen.status != kernel::Status::ran) {
      queries[k].model = std::make_shared<order::Model>(
          order::Model{.outputs = 1, .trouble = "on random inputs: " + seen.reason});
      continue;
    }
    const auto [search, is_new] =
        searches.try_emplace({checks[k].instance, seen.result}, Search{checks[k]});
    search->second.queries.push_back(&queries[k]);
    if (is_new) all.push_back(&search->second);
  }
  parallel_for(all.size(), runner.processes(), [&](std::size_t k) {
    begin_search(*all[k], order_cases.at(all[k]->job.instance), runner);
  });
  run_rounds(all, runner);
  for (const Search* search : all) {
    const auto model =
        search->recovery ? std::make_shared<order::Model>(search->recovery->model()) : nullptr;
    for (OrderQuery* query : search->queries) {
      query->model = model;
      query->varies = !model;
    }
  }
}

}  // namespace fpmatrix::experiment
