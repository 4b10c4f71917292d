#pragma once

// Triton writes NAME.json beside NAME.amdgcn and NAME.hsaco. The JSON file holds the settings that
// Triton's launcher starts the kernel with.

#include "input/module.h"

namespace llvm::json {
class Value;
} // namespace llvm::json

namespace gcnregs::input {

/// Returns the path of NAME.json if `path` is NAME.amdgcn or NAME.hsaco and the JSON file exists.
std::optional<std::string> tritonFileOf(const std::string& path);

/// Sets `Kernel::launch` for the kernel that the JSON file at `path` names. A damaged file is
/// reported in `Module::assumptions`, and a file that Triton did not write is ignored.
void applyTritonFile(const std::string& path, Module& module);
/// Like `applyTritonFile`, for JSON that has been parsed already. Throws `Error` if the keys are
/// damaged or name another kernel.
void applyTritonKeys(const llvm::json::Value& parsed, Module& module);

} // namespace gcnregs::input
