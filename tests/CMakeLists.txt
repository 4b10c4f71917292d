find_package(doctest 2 CONFIG REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${sources})
gcnregs_configure_target(unit_tests)
gcnregs_use_llvm(unit_tests)
target_link_libraries(unit_tests PRIVATE gcnregs_library doctest::doctest)
target_compile_definitions(unit_tests PRIVATE TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
# They run in less time than optimising them takes. The precompiled headers need some optimisation.
target_compile_options(unit_tests PRIVATE $<$<CONFIG:Release>:-Og>)
set_source_files_properties(unit/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_test(NAME unit COMMAND unit_tests)

add_executable(fuzz EXCLUDE_FROM_ALL fuzz/fuzz.cpp) # Only the preset "fuzz" can link it.
gcnregs_configure_target(fuzz)
gcnregs_use_llvm(fuzz)
target_link_libraries(fuzz PRIVATE gcnregs_library -fsanitize=fuzzer)

# A test builds the samples against the installed package. This is for clang-tidy.
add_library(samples OBJECT EXCLUDE_FROM_ALL ../samples/cmake/budget.cpp ../samples/cmake/peaks.cpp
            ../samples/cmake/unsaved.cpp)
set_target_properties(samples PROPERTIES UNITY_BUILD OFF)
target_link_libraries(samples PRIVATE gcnregs_library)

file(GLOB suites CONFIGURE_DEPENDS cli/test_*.py)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM module)
  string(REPLACE test_ "" name ${module})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  # unittest writes this if no test failed, but some did not run.
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=")
endforeach()

# LLVM's inline allocator poisons memory that its uninstrumented libraries go on to hand out.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT
                     "GCNREGS=$<TARGET_FILE:gcnregs>;GCNREGS_LLVM=${LLVM_VERSION_MAJOR};ASAN_OPTIONS=allow_user_poisoning=0")
