# Runs during `cmake --install`, with the variables that Bundle.cmake sets.
cmake_policy(VERSION 3.25)

set(bundle "${CMAKE_INSTALL_PREFIX}/lib/fpmatrix")
cmake_path(ABSOLUTE_PATH bundle)
file(REAL_PATH "${checkout}" checkout)
set(conda "${checkout}/.conda")
message(STATUS "Installing: $ENV{DESTDIR}${bundle}")

# An earlier installation's copies must not mix with these. Only a folder with the mark is cleared.
set(folder "$ENV{DESTDIR}${bundle}")
foreach(entry bin lib interpreter)
  if(EXISTS "${folder}/${entry}" AND NOT EXISTS "${folder}/installed-by-fpmatrix")
    message(FATAL_ERROR "fpmatrix did not install ${folder}/${entry}. Move it, or choose another prefix.")
  endif()
  file(REMOVE_RECURSE "${folder}/${entry}")
endforeach()
file(WRITE "${folder}/installed-by-fpmatrix" "The next installation replaces bin/ and lib/.\n")
list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${bundle}/installed-by-fpmatrix")

# Copies a file, or the file that a link leads to.
function(bundle_file file folder name)
  file(REAL_PATH "${file}" file)
  file(INSTALL "${file}" DESTINATION "${bundle}/${folder}" RENAME "${name}" TYPE PROGRAM
    MESSAGE_NEVER)
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()

# Copies the shared libraries that the files load. The C library is never copied, nor the system's
# C++ library, which the user's compilers need in their own version.
function(bundle_libraries_of)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "ONLY_IN" "")
  # Unlike file(GET_RUNTIME_DEPENDENCIES), ldd follows the LD_LIBRARY_PATH of a loaded module.
  execute_process(COMMAND ldd ${arg_UNPARSED_ARGUMENTS} OUTPUT_VARIABLE listing ERROR_QUIET)
  string(REGEX MATCHALL "=> /[^\n]* \\(0x" libraries "${listing}")
  list(TRANSFORM libraries REPLACE "^=> (.*) \\(0x$" "\\1")
  list(REMOVE_DUPLICATES libraries)
  list(FILTER libraries EXCLUDE REGEX "/(ld-linux[^/]*|lib(c|m|mvec|dl|rt|pthread|resolv|util))\\.so")
  list(FILTER libraries EXCLUDE REGEX "^(/usr)?/lib(64)?/([^/]+/)?lib(stdc\\+\\+|gcc_s)\\.so")
  foreach(library IN LISTS libraries)
    file(REAL_PATH "${library}" real)
    string(FIND "${real}" "${arg_ONLY_IN}/" position)
    if(position EQUAL 0)
      cmake_path(GET library FILENAME name)
      bundle_file("${library}" lib "${name}")
    endif()
  endforeach()
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()

# Copies a program or library, if it exists, with the libraries that it loads from the checkout.
function(bundle_from_checkout file folder)
  if(EXISTS "${file}")
    cmake_path(GET file FILENAME name)
    bundle_file("${file}" ${folder} "${name}")
    bundle_libraries_of("${file}" ONLY_IN "${checkout}")
  endif()
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()

# Copies the reports' packages from .venv, and notes or copies the interpreter that they are for.
function(bundle_python)
  find_program(python python3 HINTS "${checkout}/.venv/bin" "${conda}/bin" NO_CACHE)
  execute_process(
    COMMAND "${python}" "${checkout}/cmake/report_packages.py" "${checkout}/.venv"
    OUTPUT_VARIABLE packages OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET RESULT_VARIABLE failed)
  if(failed)
    message(WARNING "No Python 3.11 or later with matplotlib, Jinja2 and Pygments was found, and "
      "the reports need one. Run scripts/study quick, and install again.")
    return()
  endif()
  string(REPLACE "\n" ";" packages "${packages}")
  list(POP_FRONT packages interpreter version)
  if(packages)
    file(INSTALL ${packages} DESTINATION "${bundle}/lib/${version}/site-packages"
      USE_SOURCE_PERMISSIONS MESSAGE_NEVER PATTERN tests EXCLUDE)
  endif()

  cmake_path(IS_PREFIX conda "${interpreter}" is_from_conda)
  if(is_from_conda)
    bundle_from_checkout("${conda}/bin/python3" bin)
    file(INSTALL "${conda}/lib/${version}" DESTINATION "${bundle}/lib" USE_SOURCE_PERMISSIONS
      MESSAGE_NEVER PATTERN site-packages EXCLUDE PATTERN "config-*" EXCLUDE)
    file(GLOB modules "${conda}/lib/${version}/lib-dynload/*.so")
    bundle_libraries_of(${modules} ONLY_IN "${checkout}")
  else()
    file(WRITE "$ENV{DESTDIR}${bundle}/interpreter" "${interpreter}\n")
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${bundle}/interpreter")
  endif()
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()

bundle_libraries_of(${programs})
# HDF5 may load MPI and much else, which belongs to the machine.
if(variables_helper)
  bundle_libraries_of("${variables_helper}" ONLY_IN "${checkout}")
endif()

# A wheel gets the rest from its dependencies.
if(NOT is_wheel)
  bundle_python()
  file(GLOB nvdisasm "${checkout}/.venv/lib/*/site-packages/nvidia/*/bin/nvdisasm")
  foreach(program IN LISTS nvdisasm ITEMS "${conda}/bin/ninja")
    bundle_from_checkout("${program}" bin)
  endforeach()
  bundle_from_checkout("${conda}/lib/libclang.so.13" lib)
  if(EXISTS "${conda}/lib/libclang.so.13" AND EXISTS "${conda}/lib/clang")
    file(INSTALL "${conda}/lib/clang" DESTINATION "${bundle}/lib" MESSAGE_NEVER
      REGEX "/lib/clang/[0-9.]+/(lib|share)$" EXCLUDE)
  endif()
endif()
