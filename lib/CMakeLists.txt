# Reading these headers takes longer than compiling most of our files does.
if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  file(CONFIGURE OUTPUT headers.cpp CONTENT "")
  add_library(gcnregs_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
  gcnregs_configure_target(gcnregs_headers)
  gcnregs_optimize_lightly(gcnregs_headers)
  target_include_directories(gcnregs_headers SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_precompile_headers(gcnregs_headers PRIVATE precompiled.h)
endif()

file(GLOB_RECURSE device_sources CONFIGURE_DEPENDS device/*.cpp support/format.cpp)
add_library(gcnregs_device STATIC ${device_sources})
add_library(gcnregs::device ALIAS gcnregs_device)
gcnregs_configure_target(gcnregs_device)
gcnregs_optimize_lightly(gcnregs_device)
set_target_properties(gcnregs_device PROPERTIES EXPORT_NAME device POSITION_INDEPENDENT_CODE ON)
target_include_directories(gcnregs_device PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

# The code that runs for each instruction of a kernel. Only this part is fully optimised.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS isa/*.cpp analysis/*.cpp rules/*.cpp)
add_library(gcnregs_core OBJECT ${core_sources})
gcnregs_configure_target(gcnregs_core)
gcnregs_use_llvm(gcnregs_core FULLY_OPTIMIZED)
gcnregs_embed(gcnregs_core ${PROJECT_SOURCE_DIR}/docs/rules.md rules_manual.inc)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${device_sources} ${core_sources})
add_library(gcnregs_shell OBJECT ${sources})
gcnregs_configure_target(gcnregs_shell)
gcnregs_use_llvm(gcnregs_shell)
add_subdirectory(output/annotate/page)
gcnregs_embed(gcnregs_shell ${CMAKE_CURRENT_BINARY_DIR}/output/annotate/page/page.html annotation_page.inc)
target_include_directories(gcnregs_shell SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS})

add_library(gcnregs_library STATIC $<TARGET_OBJECTS:gcnregs_core> $<TARGET_OBJECTS:gcnregs_shell>)
add_library(gcnregs::gcnregs ALIAS gcnregs_library)
set_target_properties(gcnregs_library PROPERTIES OUTPUT_NAME gcnregs EXPORT_NAME gcnregs)
target_link_libraries(gcnregs_library PUBLIC gcnregs_device PRIVATE ${GCNREGS_LLVM_LIBRARIES})
target_link_libraries(gcnregs_library PRIVATE "$<BUILD_INTERFACE:${GCNREGS_ARCHIVE_LIBRARIES}>"
                                              $<INSTALL_INTERFACE:LibArchive::LibArchive>)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(tables ${generated}/gcn1_table.inc ${generated}/operand_names.inc ${generated}/llvm_flags.inc
           ${generated}/pseudo_opcodes.inc)
add_custom_command(OUTPUT ${tables} COMMAND gcnregs_derive_tables ${generated}
                   DEPENDS gcnregs_derive_tables)
set_source_files_properties(isa/gcn1/table.cpp isa/operand_names.cpp isa/opcode.cpp
                            PROPERTIES OBJECT_DEPENDS "${tables}")
