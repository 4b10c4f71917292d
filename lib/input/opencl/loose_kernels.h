#pragma once

#include "input/elf/elf_file.h"
#include "input/module.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace gcnregs::input {

/// A module for formats in which each kernel is a self-contained block of settings and code, stored
/// under one symbol of an ELF file.
class LooseKernels : public Module {
public:
  /// Gives the name of a symbol's kernel, or nothing if the symbol is not a kernel's.
  using NameOf = llvm::function_ref<llvm::StringRef(llvm::StringRef symbol)>;
  /// Describes the kernel from the bytes of its symbol, and returns its code. Throws `Error`.
  using Read = llvm::function_ref<Bytes(Bytes bytes, Kernel& kernel)>;

  LooseKernels(const ElfFile& file, const Target& target, NameOf nameOf, Read read);

private:
  void add(Kernel& kernel, Bytes bytes);

  std::vector<std::uint8_t> storage;
};

} // namespace gcnregs::input
