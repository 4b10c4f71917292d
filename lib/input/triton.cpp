// Reads a kernel's launch settings from the JSON file that Triton writes beside it. The keys are
// those that `compile` in Triton's python/triton/compiler/compiler.py writes. Triton's AMD launcher
// starts `num_warps` waves, with `shared` bytes of dynamic LDS.

#include "input/triton.h"

#include "gcnregs/error.h"
#include "support/files.h"
#include "support/format.h"
#include "support/json.h"

#include <llvm/Support/FileSystem.h>

#include <utility>

namespace gcnregs::input {

std::optional<std::string> tritonFileOf(const std::string& path) {
  llvm::StringRef stem = path;
  if (!stem.consume_back(".amdgcn") && !stem.consume_back(".hsaco"))
    return std::nullopt;
  const std::string file = stem.str() + ".json";
  return llvm::sys::fs::is_regular_file(file) ? std::optional(file) : std::nullopt;
}

void applyTritonFile(const std::string& path, Module& module) {
  try {
    applyTritonKeys(parseJson(readFile(path)->getBuffer()), module);
  } catch (const Error& error) {
    module.assumptions.push_back(formatted("no launch is taken from {}: {}", path, error.what()));
  }
}

void applyTritonKeys(const llvm::json::Value& parsed, Module& module) {
  const llvm::json::Object* keys = parsed.getAsObject();
  const std::optional<unsigned> shared = numberIn(keys, "shared");
  const std::optional<unsigned> warps = numberIn(keys, "num_warps");
  if (keys == nullptr || (keys->get("shared") == nullptr && keys->get("num_warps") == nullptr))
    return; // The file was not written by Triton.
  if (!shared || !warps || *warps == 0 || !std::in_range<std::uint16_t>(*warps))
    throw Error("it lacks a number for 'shared' or 'num_warps'");
  const std::optional<llvm::StringRef> name = keys->getString("name");
  bool isUsed = false;
  for (Kernel& kernel : module.kernels) {
    if (name && *name != kernel.name)
      continue;
    kernel.launch = {shared, {*warps * kernel.waveSize}};
    isUsed = true;
  }
  if (name && !isUsed)
    throw Error("it is for another kernel, '" + name->str() + "'");
}

} // namespace gcnregs::input
