# find_package(Tosalint) or include() this file, and then:
#
#   tosalint_add_test(NAME <test> FILES <file or folder>... [OPTIONS <flag>...])
#
# adds a test that runs `tosalint check`, and
#
#   tosalint_add_lit_suite(NAME <test> DIRECTORY <folder> [OPTIONS <flag>...] [DEPENDS <target>...])
#
# adds a test, and the target check-<test>, that run lit on a folder with a lit.cfg.py.
# Relative paths start in the current source folder. Set TOSALINT_EXECUTABLE and TOSALINT_LIT to
# choose the programs.

find_program(TOSALINT_EXECUTABLE tosalint
  HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" "${CMAKE_CURRENT_LIST_DIR}/../../../Scripts"
  DOC "The tosalint command")

function(tosalint_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME" "FILES;OPTIONS")
  if(NOT arg_NAME OR NOT arg_FILES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: tosalint_add_test(NAME <test> FILES <file>... [OPTIONS <flag>...])")
  endif()
  if(NOT TOSALINT_EXECUTABLE)
    message(FATAL_ERROR "tosalint was not found; install it, or set TOSALINT_EXECUTABLE")
  endif()
  add_test(NAME "${arg_NAME}"
    COMMAND "${TOSALINT_EXECUTABLE}" check ${arg_OPTIONS} -- ${arg_FILES}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()

function(tosalint_add_lit_suite)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;DIRECTORY" "OPTIONS;DEPENDS")
  if(NOT arg_NAME OR NOT arg_DIRECTORY OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: tosalint_add_lit_suite(NAME <test> DIRECTORY <folder> "
      "[OPTIONS <flag>...] [DEPENDS <target>...])")
  endif()
  # A lit.cfg.py imports tosalint, so lit must be of the same environment.
  get_filename_component(programs "${TOSALINT_EXECUTABLE}" REALPATH)
  get_filename_component(programs "${programs}" DIRECTORY)
  find_program(TOSALINT_LIT lit PATHS "${programs}" NO_DEFAULT_PATH DOC "The lit command")
  if(NOT TOSALINT_LIT)
    message(FATAL_ERROR "there is no lit beside tosalint (${TOSALINT_EXECUTABLE}); "
      "run `pip install lit filecheck` in that environment, or set TOSALINT_LIT")
  endif()
  get_filename_component(suite "${arg_DIRECTORY}" ABSOLUTE)
  set(command "${TOSALINT_LIT}" --succinct --verbose
    "-Dexec_root=${CMAKE_CURRENT_BINARY_DIR}/${arg_NAME}.lit" ${arg_OPTIONS} "${suite}")
  add_test(NAME "${arg_NAME}" COMMAND ${command})
  add_custom_target("check-${arg_NAME}" COMMAND ${command} USES_TERMINAL VERBATIM)
  if(arg_DEPENDS)
    add_dependencies("check-${arg_NAME}" ${arg_DEPENDS})
  endif()
endfunction()
