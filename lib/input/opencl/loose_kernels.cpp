// Builds a module from kernels that each lie under their own ELF symbol, by copying their code into
// one buffer. A kernel that cannot be read becomes a problem of the module, as does code that no
// symbol covers.

#include "input/opencl/loose_kernels.h"

#include "input/bytes.h"
#include "input/gaps.h"

#include <llvm/Support/MathExtras.h>

namespace gcnregs::input {

LooseKernels::LooseKernels(const ElfFile& file, const Target& target, NameOf nameOf, Read read) {
  const ElfFile::Section* text = file.sectionNamed(".text");
  std::vector<Bytes> named;
  for (const ElfFile::Symbol& symbol : file.symbols) {
    Kernel kernel;
    kernel.name = nameOf(symbol.name);
    kernel.target = target;
    if (kernel.name.empty())
      continue;
    try {
      const Bytes bytes = slice(file.bytesFrom(symbol), 0, symbol.size, "it");
      if (&file.sections[symbol.section] == text)
        named.push_back(bytes);
      add(kernel, read(bytes, kernel));
    } catch (const Error& error) {
      problems.push_back("kernel '" + kernel.name + "': " + error.what());
    }
  }
  // A gap with this much content must be a lost kernel, because every kernel's header is larger and
  // padding is smaller.
  constexpr size_t kSmallestKernel = 48;
  if (text != nullptr && problems.empty() &&
      llvm::any_of(gapsBetween(named, text->bytes),
                   [](Bytes gap) { return asText(gap).trim('\0').size() >= kSmallestKernel; }))
    problems.emplace_back("its symbols are damaged: some of its code belongs to no kernel");
}

void LooseKernels::add(Kernel& kernel, Bytes bytes) {
  kernel.code = &code;
  kernel.entry = static_cast<Offset>(storage.size());
  storage.insert(storage.end(), bytes.begin(), bytes.end());
  storage.resize(llvm::alignTo<4>(storage.size()));
  const auto size = static_cast<Offset>(bytes.size());
  code.bytes = storage;
  code.functions.push_back({kernel.name, kernel.entry, size, kernel.entry + size});
  kernels.push_back(kernel);
}

} // namespace gcnregs::input
