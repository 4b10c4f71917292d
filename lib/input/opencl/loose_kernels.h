#pragma once

#include "input/module.h"

#include <llvm/Support/MathExtras.h>

namespace gcnregs::input {

/// Kernels that each come with their own code.
class LooseKernels : public Module {
public:
  void add(Kernel kernel, Bytes bytes) {
    kernel.code = &code;
    kernel.entry = static_cast<Offset>(storage.size());
    storage.insert(storage.end(), bytes.begin(), bytes.end());
    storage.resize(llvm::alignTo<4>(storage.size()));
    const auto size = static_cast<Offset>(bytes.size());
    code.bytes = storage;
    code.functions.push_back({kernel.name, kernel.entry, size, kernel.entry + size});
    kernels.push_back(std::move(kernel));
  }

private:
  std::vector<std::uint8_t> storage;
};

} // namespace gcnregs::input
