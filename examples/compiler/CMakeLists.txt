cmake_minimum_required(VERSION 3.20)
project(example LANGUAGES NONE)

find_package(Tosalint REQUIRED)
enable_testing()
tosalint_add_lit_suite(NAME example DIRECTORY test)
