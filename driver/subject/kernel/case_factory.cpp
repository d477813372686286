#include "driver/subject/kernel/case_factory.hpp"

#include "driver/build/depfile.hpp"
#include "driver/subject/backend/steps.hpp"
#include "driver/subject/kernel/sources.hpp"
#include "host_ref/inputs.hpp"
#include "support/digest.hpp"
#include "support/disk.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"
#include "support/resources.hpp"
#include "support/stored_digest.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::kernel {
namespace {

/// A reference gets a longer timeout, because MPFR is hundreds of times slower than hardware.
constexpr double reference_timeout_factor = 30;

void check_count(const std::string& what, long count) {
  if (count < 1 || count > max_elements) {
    throw Error("{} is {}, and must be from 1 to {}", what, count, max_elements);
  }
}

InputArray read_input(const Json& json) {
  InputArray input{json["name"], json["count"], {json["distribution"]}};
  check_count(fmt::format("the count of input '{}'", input.name), input.count);
  const bool finite = json["low"].is_number() && json["high"].is_number();
  if (finite) input.values = {input.values.distribution, json["low"], json["high"]};
  if (!finite || input.values.low > input.values.high ||
      (input.values.distribution == Distribution::wide && input.values.high > 1)) {
    throw Error(
        "input '{}' needs uniform(low, high) with low <= high, or wide(share) with a "
        "share from 0 to 1",
        input.name);
  }
  return input;
}

Shape read_shape(const Json& json) {
  Shape shape{json["about"], json["items"], json["n"], json["accumulates"]};
  check_count(".items", shape.items);
  long input_count = 0;
  for (const Json& input : json["inputs"]) {
    input_count += shape.inputs.emplace_back(read_input(input)).count;
  }
  check_count("the number of input elements", input_count);
  for (const Json& output : json["outputs"]) {
    const std::string name = output["name"];
    const int count = output["count"];
    check_count(fmt::format("the count of output '{}'", name), count);
    for (int k = 0; k < count; ++k) {
      shape.output_names.push_back(count == 1 ? name : fmt::format("{}[{}]", name, k));
      shape.decisions.push_back(output["decision"]);
    }
  }
  check_count("the number of output elements", shape.output_count());
  const Json& routine = json["routine"];
  shape.routine = {routine[0], routine[1], routine[2], routine[3]};
  check_routine(shape);
  return shape;
}

Values replacement(Distribution distribution) {
  return distribution == Distribution::wide ? wide(0.4) : Values{distribution};
}

std::string given_in_place_of(const std::string& drawn, const std::vector<double>& given,
                              const Case& made) {
  std::string elements;
  for (const double value : given) made.precision->data.encode(value, elements);
  if (elements.size() != drawn.size()) {
    throw Error("kernel {} does not take {} inputs", made.kernel->name, given.size());
  }
  return elements;
}

std::string paths_of(const std::vector<const KernelFile*>& kernels) {
  return kernels.size() == 1 ? kernels.front()->path : kernels.front()->path.parent_path();
}

}  // namespace

CaseFactory::CaseFactory(const std::vector<KernelFile>& kernels,
                         const toolchain::Compiler& compiler, build::Builder& builder,
                         const InputOptions& options, const Json& saved)
    : folder_(builder.folder()), jobs_(builder.jobs()), options_(options) {
  const auto program = find_helper("fpmatrix-reference");
  if (!program) throw Error("fpmatrix-reference is not installed beside fpmatrix");
  program_ = *program;
  for (const KernelFile& kernel : kernels) libraries_[kernel.bundle].kernels.push_back(&kernel);
  if (saved.is_null()) {
    compile(compiler, builder);
    return;
  }
  for (auto& [bundle, library] : libraries_) {
    const Json& entry = saved.at(std::to_string(bundle));
    library.path = folder_ / entry.at(0).get<std::string>();
    library.digest = entry.at(1);
    library.source_digest = entry.at(2);
  }
}

Json CaseFactory::saved() const {
  Json json;
  for (const auto& [bundle, library] : libraries_) {
    json[std::to_string(bundle)] = {library.path.filename(), library.digest, library.source_digest};
  }
  return json;
}

std::string CaseFactory::source_digest(const KernelFile& kernel) const {
  if (kernel.is_built_in()) return StoredDigest().add(kernel.source).hex();
  return libraries_.at(kernel.bundle).source_digest;
}

void CaseFactory::note_sources(Library& library) {
  StoredDigest own;
  for (const std::string& name : build::read_depfile(library.path.string() + ".d")) {
    const fs::path file = fs::canonical(folder_ / name);
    if (file.parent_path() == folder_) continue;
    const std::string& digest = sources_[file] = StoredDigest().add(read_file(file)).hex();
    const auto holds = [&](const char* ours) { return lies_in(file, resource_path(ours)); };
    if (!holds("kernels/include") && !holds("host_ref")) own.add(digest);
  }
  library.source_digest = own.hex();
}

void CaseFactory::compile(const toolchain::Compiler& compiler, build::Builder& builder) {
  for (auto& [bundle, library] : libraries_) {
    build::Step step = backend::compile_step(
        compiler,
        {"-std=gnu++20", "-O0", "-shared", "-fPIC", "-I", resource_path("host_ref/include")},
        write_source(folder_, reference_source(library.kernels)), "reference.so");
    // -MMD leaves out system headers, which are not part of a kernel and differ between machines.
    std::replace(step.command.begin(), step.command.end(), std::string("-MD"), std::string("-MMD"));
    step.launcher = options_.compiler_launcher;
    library.path = builder.add(step);
  }
  builder.build("compiling references");
  const std::string program_text = read_file(program_);
  for (auto& [bundle, library] : libraries_) {
    const build::Outcome outcome = builder.outcome(library.path);
    if (!outcome.ok) {
      throw Error("{}: the kernel does not compile\n{}\n{:.4000}", paths_of(library.kernels),
                  shell_join(outcome.command), trim(outcome.log));
    }
    note_sources(library);
    // Built-in kernels share a library. Its digest leaves out their files, so that editing one
    // kernel does not invalidate the cached references of the others.
    Digest digest;
    if (library.kernels.front()->is_built_in()) {
      digest.add(compiler.identity);
      for (const auto& [file, content] : sources_) {
        const auto is_it = [&file = file](const KernelFile* kernel) {
          return kernel->path == file;
        };
        if (std::none_of(library.kernels.begin(), library.kernels.end(), is_it))
          digest.add(content);
      }
    } else {
      digest.add(read_file(library.path));
    }
    library.digest = digest.add(program_text).hex();
  }
}

std::string CaseFactory::ask(const Library& library, const Strings& arguments,
                             const std::string& subject) const {
  Command command{.words = {program_, library.path},
                  .folder = folder_,
                  .timeout_seconds = options_.timeout_seconds * reference_timeout_factor};
  append(command.words, arguments);
  const Finished finished = run_process(command);
  if (!finished.ok() || finished.out.empty()) {
    require_room(folder_, finished.err + "\n" + finished.describe());
    throw Error(
        "{}: the kernel failed in exact arithmetic: {}. Does it stay within the counts that "
        "problem() declares?\n{:.2000}",
        subject, finished.describe(), trim(finished.err));
  }
  return std::string(split_lines(finished.out).back());
}

const Shape& CaseFactory::shape(const KernelFile& kernel, int size) {
  if (!shapes_.contains({&kernel, size})) {
    const Library& library = libraries_.at(kernel.bundle);
    StoredDigest digest;
    for (const KernelFile* member : library.kernels) digest.add(member->source);
    const fs::path file =
        folder_ / (digest.add(library.digest).add(std::to_string(size)).hex() + ".shapes");
    if (!fs::exists(file)) {
      write_file(file, ask(library, {std::to_string(size)}, paths_of(library.kernels)));
    }
    const Json problems = read_json(file);
    for (std::size_t k = 0; k < library.kernels.size(); ++k) {
      try {
        shapes_[{library.kernels[k], size}] = read_shape(problems.at(k));
      } catch (const Error& error) {
        throw Error("{}: problem({}): {}", library.kernels[k]->path.string(), size, error.what());
      }
    }
  }
  return shapes_.at({&kernel, size});
}

std::optional<int> CaseFactory::length(const KernelFile& kernel, int size) {
  try {
    return shape(kernel, size).n;
  } catch (const Error&) {
    return {};
  }
}

void CaseFactory::draw_inputs(Case& made) const {
  std::string elements;
  Strings earlier_names;
  for (InputArray& input : made.shape.inputs) {
    if (options_.distribution) input.values = replacement(*options_.distribution);
    // The seed depends on the input's name, so that kernels which write one formula in different
    // ways get the same data.
    StoredDigest seed;
    seed.add(std::to_string(options_.seed)).add(input.name);
    if (contains(earlier_names, input.name)) seed.add(earlier_names);
    earlier_names.push_back(input.name);
    elements += host_ref::make_input(made.precision->data, input.values, input.count, seed.value());
  }
  if (!options_.given.empty()) elements = given_in_place_of(elements, options_.given, made);
  made.input_file = folder_ / (StoredDigest().add(elements).hex() + ".in");
  if (!fs::exists(made.input_file)) write_file(made.input_file, elements);
}

void CaseFactory::evaluate_reference(Case& made) const {
  const Library& library = libraries_.at(made.kernel->bundle);
  const auto index = std::find(library.kernels.begin(), library.kernels.end(), made.kernel) -
                     library.kernels.begin();
  Strings arguments = {std::to_string(made.size), std::to_string(index), made.precision->name,
                       made.input_file.filename()};
  const std::string key = StoredDigest()
                              .add(library.digest)
                              .add(made.kernel->source)
                              .add(std::to_string(made.size))
                              .add(made.precision->name)
                              .add(made.input_file.filename().string())
                              .hex();
  made.reference_file = folder_ / (key + ".exact");
  const fs::path summary_file = folder_ / (key + ".json");
  if (!fs::exists(summary_file) || !fs::exists(made.reference_file)) {
    arguments.push_back(made.reference_file);
    write_file(summary_file,
               ask(library, arguments,
                   fmt::format("{}: at size {}", made.kernel->path.string(), made.size)));
  }
  const Json summary = read_json(summary_file);
  made.working_bits = summary.at("working_bits");
  made.unsettled = summary.at("unsettled");
  made.uses = summary.at("uses").get<std::set<std::string>>();
}

Cases CaseFactory::make(const std::vector<Wanted>& wanted) {
  const std::size_t first = cases_.size();
  Cases made;
  for (const auto& [kernel, precision, size] : wanted) {
    made.push_back(&cases_.emplace_back(Case{kernel, precision, size, shape(*kernel, size)}));
  }
  Progress progress("evaluating references", made.size());
  parallel_for(made.size(), jobs_, [&](std::size_t k) {
    draw_inputs(cases_[first + k]);
    evaluate_reference(cases_[first + k]);
    progress.advance(made[k]->kernel->name);
  });
  return made;
}

}  // namespace fpmatrix::kernel
