# gcnregs_check(), gcnregs::cli and gcnregs::device need nothing else. gcnregs::gcnregs, the whole
# library, needs LLVM 22 and is there if that is found; the component "library" insists on it.
include(${CMAKE_CURRENT_LIST_DIR}/gcnregsTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/GcnregsCheck.cmake)

get_property(_gcnregs_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
if("CXX" IN_LIST _gcnregs_languages)
  enable_language(C) # LLVM's package runs tests in C.
  find_package(LLVM 22.1 CONFIG QUIET HINTS /usr/lib/llvm-22)
endif()
if(TARGET LLVMAMDGPUDisassembler)
  include(${CMAKE_CURRENT_LIST_DIR}/gcnregsLibraryTargets.cmake)
elseif(gcnregs_FIND_REQUIRED_library)
  set(gcnregs_FOUND FALSE)
  set(gcnregs_NOT_FOUND_MESSAGE "gcnregs::gcnregs needs C++ and LLVM 22 (Debian's llvm-22-dev)")
endif()
