#include "driver/toolchain/optional.hpp"

#include <regex>

#include "driver/toolchain/probe.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/resources.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::toolchain {
namespace {

using Compilers = std::vector<Compiler>;

/// Returns a library's short name, such as "mkl_rt" for "libmkl_rt.so.2".
std::string library_stem(const fs::path& file) {
  const std::string stem = std::regex_replace(lower_case(file.filename().string()),
                                              std::regex(R"(^lib|\.so(\..*)?$)"), "");
  return std::regex_replace(stem, std::regex("[^a-z0-9_]"), "_");
}

/// Identifies a library. A helper process loads it, so a broken one cannot crash the driver.
Compilers describe_library(const std::string& family, const std::string& file) {
  const auto runner = find_helper("fpmatrix-library-runner");
  if (!runner) throw Error("fpmatrix-library-runner is not installed");
  const Finished answer =
      run_process({.words = {*runner, family, "--describe", file}, .timeout_seconds = 120});
  if (!answer.ok()) throw Error("{}", answer.err.empty() ? answer.describe() : trim(answer.err));
  const auto lines = split_lines(answer.out);
  Compilers found;
  for (std::size_t k = 0; k + 4 < lines.size(); k += 5) {
    const fs::path path = fs::absolute(lines[k + 3]);
    const auto changed_at = fs::last_write_time(path).time_since_epoch().count();
    StoredDigest identity;
    identity.add(lines[k + 1]).add(lines[k + 2]).add(std::to_string(changed_at));
    found.push_back({family + "-" + (lines[k].empty() ? library_stem(path) : std::string(lines[k])),
                     family, std::string(lines[k + 1]), std::string(lines[k + 2]), path,
                     identity.add(fs::canonical(path).string()).hex(), lines[k + 4] == "gpu"});
  }
  return found;
}

/// Returns the first compiler of a family, renamed after the back end `as` that builds with it.
Compiler first_compiler_as(const Compilers& compilers, const std::string& family,
                           const std::string& as) {
  for (Compiler compiler : compilers) {
    if (compiler.family != family) continue;
    compiler.family = as;
    compiler.id = fmt::format("{}-{}", as, compiler.major());
    return compiler;
  }
  throw Error("{} was not found", family);
}

Compilers find_cublas(const Compilers& compilers) {
  Strings files;
  for (const Compiler& compiler : compilers) {
    if (compiler.family != "nvcc") continue;
    files.push_back(fs::canonical(compiler.path).parent_path().parent_path() /
                    fmt::format("lib64/libcublas.so.{}", compiler.major()));
  }
  append(files, {"libcublas.so.13", "libcublas.so.12", "libcublas.so.11"});
  for (const std::string& file : files) {
    try {
      return describe_library("cublas", file);
    } catch (const Error&) {
      continue;
    }
  }
  throw Error("no libcublas.so could be loaded");
}

Compilers find_gfortran(const Compilers& /*compilers*/) {
  return {first_compiler_as({identify_compiler("gfortran")}, "gcc", "gfortran")};
}

Compilers find_aarch64(const Compilers& compilers) {
  const Compiler clang = first_compiler_as(compilers, "clang", "aarch64");
  for (const char* tool : {aarch64_emulator, "aarch64-linux-gnu-ld"}) {
    if (!find_program(tool)) throw Error("{} was not found", tool);
  }
  // The compiler prints a bare name for a file that it cannot find.
  const Finished library =
      run_process({.words = {clang.path, aarch64_target, "-print-file-name=libstdc++.a"}});
  if (!has_text(library.out, "aarch64")) throw Error("the Arm C++ library was not found");
  return {clang};
}

/// Returns the newest clang, with the first CUDA Toolkit whose headers it can read.
Compilers find_clang_for_cuda(const Compilers& compilers) {
  Compilers newest_first = compilers;
  std::stable_sort(newest_first.begin(), newest_first.end(),
                   [](auto& one, auto& other) { return one.major() > other.major(); });
  Compiler clang = first_compiler_as(newest_first, "clang", "clangcuda");
  clang.on_gpu = true;
  for (const Compiler& nvcc : compilers) {
    if (!nvcc.is_cuda()) continue;
    clang.fixed_flags = {"--cuda-path=" +
                         fs::canonical(nvcc.path).parent_path().parent_path().string()};
    if (ask(clang, {"-x", "cuda", "--offload-arch=sm_80", "--cuda-device-only", "-fsyntax-only",
                    "/dev/null"})
            .ok())
      return {clang};
  }
  throw Error("clang {} can read the headers of no installed CUDA Toolkit", clang.version);
}

Compilers find_hip(const Compilers& /*compilers*/) {
  const auto path = find_program(find_program("hipcc") ? "hipcc" : "/opt/rocm/bin/hipcc");
  if (!path) throw Error("hipcc was not found");
  const std::string text = ask({.path = *path}, {"--offload-arch=gfx90a", "--version"}).out;
  std::smatch match;
  if (!std::regex_search(text, match, std::regex(R"(HIP version: (\d+)(\.\d+)\S*)")))
    throw Error("hipcc does not give its version");
  return {{"hip-" + match.str(1), "hip", match.str(1) + match.str(2), match.str(0), *path,
           StoredDigest().add(text).hex(), true}};
}

}  // namespace

const std::vector<OptionalFamily>& optional_families() {
  static const std::vector<OptionalFamily> families = {
      {"blas", "CPU BLAS variants", "apt install libopenblas0, or name a CBLAS with --compiler",
       [](const Compilers&) { return describe_library("blas", "libopenblas.so.0"); }},
      {"cublas", "cuBLAS variants", "install NVIDIA's CUDA Toolkit", find_cublas},
      {"cudagemm", "hand-written CUDA GEMV and GEMM", "install NVIDIA's CUDA Toolkit",
       [](const Compilers& known) {
         return Compilers{first_compiler_as(known, "nvcc", "cudagemm")};
       }},
      {"opencl", "OpenCL variants", "apt install pocl-opencl-icd",
       [](const Compilers&) { return describe_library("opencl", "libOpenCL.so.1"); }},
      {"clblast", "CLBlast's GEMV", "apt install libclblast1 pocl-opencl-icd",
       [](const Compilers&) { return describe_library("clblast", "libclblast.so.1"); }},
      {"clangcuda", "clang as a CUDA compiler",
       "install the CUDA Toolkit, and a clang that is as new", find_clang_for_cuda},
      {"hip", "the code of HIP variants", "apt install hipcc libamdhip64-dev rocm-device-libs",
       find_hip},
      {"gfortran", "Fortran variants", "apt install gfortran", find_gfortran},
      {"aarch64", "AArch64 variants",
       "apt install clang qemu-user binutils-aarch64-linux-gnu libstdc++-12-dev-arm64-cross",
       find_aarch64},
  };
  return families;
}

Strings add_optional(const Strings& names, Compilers& compilers) {
  Strings missing;
  for (const OptionalFamily& family : optional_families()) {
    const auto is_meant = [&](const std::string& name) {
      return trim(lower_case(name.substr(0, name.find_first_of("-,")))) == family.name;
    };
    if (std::none_of(names.begin(), names.end(), is_meant)) continue;
    try {
      append(compilers, family.find(compilers));
    } catch (const Error& error) {
      missing.push_back(fmt::format("no {}: {} ({})", family.name, error.what(), family.remedy));
    }
  }
  return missing;
}

bool names_library(const std::string& name) {
  return std::regex_search(name, std::regex(R"(\.so(\.[0-9]+)*$)"));
}

Compiler identify_blas(const std::string& file) {
  try {
    return describe_library("blas", fs::exists(file) ? fs::absolute(file).string() : file).at(0);
  } catch (const Error& error) {
    throw Error("{} cannot serve as a CBLAS: {}", file, error.what());
  }
}

}  // namespace fpmatrix::toolchain
