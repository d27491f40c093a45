# find_package(Tosalint) or include() this file, and then:
#
#   tosalint_add_test(NAME <test> FILES <file or folder>... [OPTIONS <flag>...])
#
# adds a test that runs `tosalint check`. Relative paths start in the current source folder.
# Set TOSALINT_EXECUTABLE to choose the program.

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
