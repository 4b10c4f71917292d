cmake_minimum_required(VERSION 3.25)
project(gcnregs VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Checks and annotates the registers of AMD GPU kernels")

option(GCNREGS_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GCNREGS_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/Dependencies.cmake)
include(cmake/Helpers.cmake)
include(cmake/GcnregsCheck.cmake)

add_subdirectory(lib)
add_subdirectory(tools/derive_tables)
add_subdirectory(tools/gcnregs)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()
if(GCNREGS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
