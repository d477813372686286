# fpmatrix_add(TARGET [NAME name] [BASELINE file] [WORKING_DIRECTORY folder] [OPTIONS word...]
#              [STUDY_OPTIONS word...] [CHECK_OPTIONS word...] [ARGS word...])
#
# Adds the targets NAME-fpmatrix-study and NAME-fpmatrix-record, and the test NAME-fpmatrix-check.
# ARGS comes last: all that follows it goes to the program.
include_guard(GLOBAL)
cmake_policy(VERSION 3.25)

function(_fpmatrix_quote variable word)
  string(REPLACE "'" "'\\''" word "${word}")
  set(${variable} "'${word}'" PARENT_SCOPE)
endfunction()

function(fpmatrix_add target)
  set(type "")
  if(TARGET "${target}")
    get_target_property(type "${target}" TYPE)
  endif()
  if(NOT type STREQUAL "EXECUTABLE")
    message(FATAL_ERROR "fpmatrix_add: '${target}' is no executable target")
  endif()

  # CMake's lists and commands would split, drop or expand some words, so each goes straight into
  # a shell script, quoted.
  set(single NAME BASELINE WORKING_DIRECTORY)
  set(keywords ${single} OPTIONS STUDY_OPTIONS CHECK_OPTIONS ARGS)
  foreach(keyword IN LISTS keywords)
    set(arg_${keyword} "")
  endforeach()
  set(keyword "")
  set(index 1)
  while(index LESS ARGC)
    set(word "${ARGV${index}}")
    math(EXPR index "${index} + 1")
    if(word IN_LIST keywords AND NOT keyword STREQUAL "ARGS")
      set(keyword "${word}")
    elseif(keyword STREQUAL "")
      message(FATAL_ERROR "fpmatrix_add: '${word}' follows no keyword that takes it")
    elseif(keyword IN_LIST single)
      set(arg_${keyword} "${word}")
      set(keyword "")
    else()
      _fpmatrix_quote(word "${word}")
      string(APPEND arg_${keyword} " ${word}")
    endif()
  endwhile()

  if(arg_NAME STREQUAL "")
    set(arg_NAME "${target}")
  endif()
  if(arg_BASELINE STREQUAL "")
    set(arg_BASELINE "${arg_NAME}.baseline.json")
  endif()
  cmake_path(ABSOLUTE_PATH arg_BASELINE NORMALIZE)
  cmake_path(ABSOLUTE_PATH arg_WORKING_DIRECTORY NORMALIZE)
  cmake_path(RELATIVE_PATH arg_BASELINE BASE_DIRECTORY "${arg_WORKING_DIRECTORY}")
  get_target_property(command fpmatrix::fpmatrix IMPORTED_LOCATION)
  get_target_property(aliased "${target}" ALIASED_TARGET)
  if(aliased)
    set(target "${aliased}")
  endif()

  _fpmatrix_quote(command "${command}")
  _fpmatrix_quote(build "${CMAKE_BINARY_DIR}")
  _fpmatrix_quote(folder "${arg_WORKING_DIRECTORY}")
  _fpmatrix_quote(baseline "${arg_BASELINE}")
  _fpmatrix_quote(output "${CMAKE_CURRENT_BINARY_DIR}/fpmatrix-results/${arg_NAME}")
  set(project "${build} --target ${target}${arg_OPTIONS}")
  get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_configurations)
    string(APPEND project " --cmake-option=-DCMAKE_BUILD_TYPE=$<CONFIG>")
  endif()
  set(script "fpmatrix-results/${arg_NAME}$<$<BOOL:$<CONFIG>>:-$<CONFIG>>.sh")
  set(check "check ${project} --baseline ${baseline}${arg_CHECK_OPTIONS}")
  file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${script}" CONTENT "cd ${folder} || exit 2
case $1 in
  study) set -- study ${project} -o ${output}${arg_STUDY_OPTIONS} ;;
  record) set -- ${check} --record ;;
  check) set -- ${check} ;;
esac
exec ${command} \"$@\" --${arg_ARGS}
")

  foreach(action study record)
    add_custom_target(${arg_NAME}-fpmatrix-${action}
      COMMAND sh "${script}" ${action} USES_TERMINAL VERBATIM)
    add_dependencies(${arg_NAME}-fpmatrix-${action} fpmatrix::fpmatrix)
  endforeach()
  add_test(NAME ${arg_NAME}-fpmatrix-check COMMAND sh "${script}" check)
  set_tests_properties(${arg_NAME}-fpmatrix-check PROPERTIES LABELS fpmatrix)
endfunction()
