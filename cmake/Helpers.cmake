# Gives a target the settings with which all of this project's own code is compiled.
function(gcnregs_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -ffunction-sections
                                           -fdata-sections)
  # GCC 12 gives false warnings about an empty std::optional (GCC bug 80635), and about
  # "text" + std::string (GCC bug 105329).
  target_compile_options(${target} PRIVATE
                         "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-restrict>")
  # We use fmt as a header-only library, so that neither the program nor our libraries need fmt on
  # the user's machine.
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only>)
  # A unity build compiles each group of sources as one file. A group is usually a folder, together
  # with the folders below it. Small folders that use the same headers share a group. analysis/lanes
  # and analysis/lds are large, so they form a group apart from the rest of analysis/. The same goes
  # for input/assembly and input/clrx. Private names must differ among the files of one group.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(REGEX REPLACE "/lib/analysis/(lanes|lds)$" "/lib/lds" folder "${folder}")
    string(REGEX REPLACE "/lib/input/(assembly|clrx)$" "/lib/assembly" folder "${folder}")
    string(REGEX REPLACE "/lib/(model|support)$" "/lib/project" folder "${folder}")
    string(REGEX REPLACE "/lib/edit$" "/lib/annotate" folder "${folder}")
    string(REGEX REPLACE "/lib/(analysis|input|isa|output|rules)/[a-z0-9]+$" "/lib/\\1" folder "${folder}")
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  # In a unity build, GCC takes the included sources for headers, and warns about their private
  # types.
  if(CMAKE_UNITY_BUILD)
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
  if(GCNREGS_SANITIZE)
    # The sanitizer's check of virtual tables (vptr) is off, because it gives a false report in the
    # test that uses up all file descriptors.
    target_compile_options(${target} PRIVATE -fsanitize=address,undefined -fno-sanitize=vptr
                                             -fno-sanitize-recover=all)
    # With GCC, the checks for null and misaligned pointers double the time to compile. A use of a
    # null pointer still crashes, and the fuzzers, which clang builds, keep both checks.
    target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-fno-sanitize=null,alignment>")
    target_compile_definitions(${target} PRIVATE GCNREGS_SANITIZE)
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
  endif()
endfunction()

# Compiles a target with -O1 in a release build. Use this for code that takes little of a run's
# time, since full optimisation would double the time to compile that code.
function(gcnregs_optimize_lightly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# Gives a target LLVM's headers and libraries, and our precompiled headers. Any target that includes
# the headers in lib/ needs this, because those headers include LLVM's. The target is optimised
# lightly, unless the second argument is FULLY_OPTIMIZED. Such a target precompiles the headers for
# itself, because GCC 13 and later reject headers that were precompiled at another level.
function(gcnregs_use_llvm target)
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_link_libraries(${target} PRIVATE ${GCNREGS_LLVM_LIBRARIES})
  if(FULLY_OPTIMIZED IN_LIST ARGN)
    target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/lib/precompiled.h)
    return()
  endif()
  gcnregs_optimize_lightly(${target})
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM gcnregs_headers)
  endif()
endfunction()

# Makes the text of `file` available as a string literal, through #include "`name`".
function(gcnregs_embed target file name)
  file(READ ${file} text)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  file(CONFIGURE OUTPUT ${folder}/${name} CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
