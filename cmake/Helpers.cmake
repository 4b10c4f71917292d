# The settings that all of this project's own code is compiled with.
function(gcnregs_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -ffunction-sections
                                           -fdata-sections)
  # GCC 12 misjudges an empty std::optional (GCC bug 80635), and "text" + std::string (105329).
  target_compile_options(${target} PRIVATE
                         "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-restrict>")
  # As headers, so that neither the tool nor the libraries need fmt on the user's machine.
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only>)
  # A unity build compiles each folder as one file, together with the folders below it. Small folders
  # that use the same headers share a file. The two that run a workgroup are large, and get their own.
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
  if(CMAKE_UNITY_BUILD) # GCC then takes the sources for headers.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
  if(GCNREGS_SANITIZE)
    # The check of virtual tables misfires in the test that leaves no file descriptor free.
    target_compile_options(${target} PRIVATE -fsanitize=address,undefined -fno-sanitize=vptr
                                             -fno-sanitize-recover=all)
    target_compile_definitions(${target} PRIVATE GCNREGS_SANITIZE)
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
  endif()
endfunction()

# For code that takes little of a run's time. Full optimisation would double the time to compile it.
function(gcnregs_optimize_lightly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# For code that includes the headers in lib/, which use LLVM's.
function(gcnregs_use_llvm target)
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_link_libraries(${target} PRIVATE ${GCNREGS_LLVM_LIBRARIES})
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
