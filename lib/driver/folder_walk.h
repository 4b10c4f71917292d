#pragma once

#include "driver/job.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <string>
#include <vector>

namespace gcnregs::driver {

/// The regular files in a folder and below it, in order of their names. Hidden entries other
/// than .kpack, and links to folders, are left out. A folder that cannot be listed is added to
/// `failures`.
std::vector<std::string> filesBelow(const std::string& folder,
                                    llvm::function_ref<bool(const std::string&)> isExcluded,
                                    std::vector<Unchecked>& failures);

/// Removes each symbolic link, such as libk.so, whose target library is also an input with the same
/// options, so that the library is read once. Files that the user named are never removed.
void dropLibraryLinks(std::vector<Input>& inputs);

/// The folder of kernels that a library such as rocBLAS loads at run time, if there is such a
/// folder beside the library.
std::optional<std::string> tensileFolderOf(const std::string& library);

} // namespace gcnregs::driver
