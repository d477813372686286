#include "driver/subject/kernel/sources.hpp"

#include "support/digest.hpp"
#include "support/error.hpp"

namespace fpmatrix::kernel {
namespace {

std::string inclusion(const KernelFile& kernel) {
  // An #include cannot escape characters, so a path with a quote needs angle brackets.
  const std::string path = kernel.path;
  const bool quotable = path.find('"') == std::string::npos;
  if (path.find_first_of(quotable ? "\r\n" : "\r\n>") != std::string::npos) {
    throw Error("{}: no #include can name this path", path);
  }
  return fmt::format("#undef FPMATRIX_KERNEL\n#define FPMATRIX_KERNEL Kernel_{}\n#include {}\n",
                     kernel.name, quotable ? '"' + path + '"' : '<' + path + '>');
}

std::string copy_of(const KernelFile& kernel) {
  const std::string path = replace_all(replace_all(kernel.path, "\\", "\\\\"), "\"", "\\\"");
  return fmt::format(
      "#undef FPMATRIX_KERNEL\n#define FPMATRIX_KERNEL Kernel_{}\n#line 1 \"{}\"\n{}\n",
      kernel.name, path, kernel.source);
}

std::string entry_of(const backend::Backend& backend, const Case& instance) {
  const host_ref::Precision& precision = *instance.precision;
  std::string parameters;
  std::string arguments;
  for (std::size_t k = 0; k < instance.shape.inputs.size(); ++k) {
    parameters += fmt::format("const {}* in{}, ", precision.type, k);
    arguments += fmt::format("in{}, ", k);
  }
  const std::string types =
      precision.type + (instance.shape.accumulates ? ", " + precision.accumulator : "");
  return backend.entry(
      instance.symbol(), parameters + precision.type + "* out",
      fmt::format("Kernel_{}::run<{}>(i, n, {}out)", instance.kernel->name, types, arguments));
}

}  // namespace

bool is_copied_in(const KernelFile& kernel) {
  return kernel.is_built_in() && !has_text(kernel.source, "#include \"") &&
         !has_text(kernel.path.string(), "\n");
}

std::string variant_source(const backend::Backend& backend, const Cases& cases) {
  const bool needs_half = std::any_of(cases.begin(), cases.end(), [](const Case* instance) {
    return instance->precision->data.bytes == 2;
  });
  std::string text = needs_half ? "" : "#define FPMATRIX_NO_HALF\n";
  text += "#include <fpmatrix/kernel.hpp>\n";
  std::set<const KernelFile*> included;
  Strings symbols;
  std::string entries = "#line 1 \"entries.cpp\"\n";
  for (const Case* instance : cases) {
    if (contains(symbols, instance->symbol())) continue;
    const KernelFile& kernel = *instance->kernel;
    if (included.insert(&kernel).second)
      text += is_copied_in(kernel) ? copy_of(kernel) : inclusion(kernel);
    entries += entry_of(backend, *instance);
    symbols.push_back(instance->symbol());
  }
  return text + entries + backend.entry_table(symbols);
}

std::string reference_source(const std::vector<const KernelFile*>& kernels) {
  std::string text = "#define FPMATRIX_REFERENCE\n#include <fpmatrix/kernel.hpp>\n";
  text += "#include <fpmatrix/reference_kernel.hpp>\n";
  std::string table;
  for (const KernelFile* kernel : kernels) {
    text += inclusion(*kernel);
    table += fmt::format("  fpmatrix::reference_kernel<Kernel_{}>(),\n", kernel->name);
  }
  return text + "extern \"C\" const fpmatrix::ReferenceKernel fpmatrix_kernels[] = {\n" + table +
         "  {}};\n";
}

fs::path write_source(const fs::path& folder, const std::string& text) {
  fs::path path = folder / (Digest().add(text).hex() + ".cpp");
  write_if_changed(path, text);
  return path;
}

}  // namespace fpmatrix::kernel
