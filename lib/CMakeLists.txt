file(GLOB_RECURSE device_sources CONFIGURE_DEPENDS device/*.cpp support/format.cpp)
add_library(gcnregs_device STATIC ${device_sources})
add_library(gcnregs::device ALIAS gcnregs_device)
gcnregs_configure_target(gcnregs_device)
set_target_properties(gcnregs_device PROPERTIES EXPORT_NAME device POSITION_INDEPENDENT_CODE ON)
target_include_directories(gcnregs_device PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${device_sources})
add_library(gcnregs_library STATIC ${sources})
add_library(gcnregs::gcnregs ALIAS gcnregs_library)
set_target_properties(gcnregs_library PROPERTIES OUTPUT_NAME gcnregs EXPORT_NAME gcnregs)
gcnregs_configure_target(gcnregs_library)
gcnregs_use_llvm(gcnregs_library)
gcnregs_embed(gcnregs_library ${PROJECT_SOURCE_DIR}/docs/rules.md rules_manual.inc)
add_subdirectory(output/annotate/page)
gcnregs_embed(gcnregs_library ${CMAKE_CURRENT_BINARY_DIR}/output/annotate/page/page.html annotation_page.inc)
target_link_libraries(gcnregs_library PUBLIC gcnregs_device)
target_include_directories(gcnregs_library SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS})
target_link_libraries(gcnregs_library PRIVATE "$<BUILD_INTERFACE:${GCNREGS_ARCHIVE_LIBRARIES}>"
                                              $<INSTALL_INTERFACE:LibArchive::LibArchive>)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(tables ${generated}/gcn1_table.inc ${generated}/operand_names.inc ${generated}/llvm_flags.inc
           ${generated}/pseudo_opcodes.inc)
add_custom_command(OUTPUT ${tables} COMMAND gcnregs_derive_tables ${generated}
                   DEPENDS gcnregs_derive_tables)
set_source_files_properties(isa/gcn1/table.cpp isa/operand_names.cpp isa/opcode.cpp
                            PROPERTIES OBJECT_DEPENDS "${tables}")
