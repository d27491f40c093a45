# There is nothing to compile. This lets the tests run as `check-tosalint` and under ctest.
cmake_minimum_required(VERSION 3.20)
project(tosalint LANGUAGES NONE)

if(NOT Python3_EXECUTABLE AND NOT DEFINED ENV{VIRTUAL_ENV} AND EXISTS "${PROJECT_SOURCE_DIR}/.venv")
  set(Python3_ROOT_DIR "${PROJECT_SOURCE_DIR}/.venv")
endif()
set(Python3_FIND_STRATEGY LOCATION)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

execute_process(COMMAND "${Python3_EXECUTABLE}" -c "import tosalint, lit, xdist"
  RESULT_VARIABLE missing ERROR_QUIET)
if(missing)
  message(FATAL_ERROR "${Python3_EXECUTABLE} lacks tosalint or its test tools. "
    "Run `pip install -e '.[dev]'` with it, or set Python3_EXECUTABLE.")
endif()

set(run_lit "${Python3_EXECUTABLE}" -c "__import__('importlib').import_module('lit.main').main()"
  --succinct --verbose "-Dexec_root=${PROJECT_BINARY_DIR}/lit" test)
set(run_pytest "${Python3_EXECUTABLE}" -m pytest --numprocesses=auto)

enable_testing()
add_test(NAME lit COMMAND ${run_lit} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
add_test(NAME pytest COMMAND ${run_pytest} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")

add_custom_target(check-tosalint
  COMMAND ${run_lit}
  COMMAND ${run_pytest}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)
