#pragma once

#include "driver/toolchain/compiler.hpp"

// These functions interpret the file names of compilers.
namespace fpmatrix::toolchain {

/// Returns whether the program has the name of a compiler, supported or not.
bool names_compiler(const std::string& program);
/// Returns whether it is `cc`, `c++`, `f95` or a family's program, with at most a target and a
/// version added.
bool is_plain_compiler_name(const std::string& name);
bool names_mpi_wrapper(const std::string& program);
/// Returns the language whose sources and runtime library the program's name stands for.
Language language_of_program(const std::string& program);
/// Returns the family that the program's name points to, or else the default one.
const Family& family_of_program(const std::string& program);
/// Replaces a C++ compiler's name with its family's name: "g++-12" becomes "gcc-12".
std::string with_family_name(const std::string& name);

/// Returns the program of the same installation for another language: gcc-12 for g++-12, or mpif90
/// for mpicc. If the family has none, it returns the default one. Throws Error if that is missing.
Compiler sibling(const Compiler& compiler, Language language);

/// Finds the compiler that printed `banner` when it was called `name`. After an upgrade it is often
/// still there under its version number. Throws Error if it is not on PATH.
Compiler find_by_banner(const std::string& name, const std::string& banner);

}  // namespace fpmatrix::toolchain
