// Reads AMDCL2 binaries, the OpenCL 2.0 format of AMD's drivers from before ROCm. Later drivers put
// a whole code object v2 in the `.text` section, which is read as a `CodeObject`. Early drivers put
// each kernel under a symbol of its own, which `LooseKernels` reads.

#include "device/legacy.h"
#include "input/bytes.h"
#include "input/descriptor.h"
#include "input/elf/code_object.h"
#include "input/elf/legacy_kernels.h"
#include "input/elf/target.h"
#include "input/opencl/loose_kernels.h"
#include "input/opencl/opencl.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/BinaryFormat/ELF.h>

namespace gcnregs::input {
namespace {

/// Returns the code object inside the `.text` section. The result is empty for drivers before
/// 1912.05, which wrote no such object.
Bytes innerObject(const ElfFile& file) {
  const ElfFile::Section* text = file.sectionNamed(".text");
  return text != nullptr && asText(text->bytes).starts_with(llvm::ELF::ElfMagic) ? text->bytes
                                                                                 : Bytes();
}

/// A code object that keeps the file around it alive.
class InnerObject : public CodeObject {
public:
  InnerObject(ElfFile outer, const Target& target)
      : CodeObject(innerObject(outer), target, 0), outer(std::move(outer)) {
    llvm::append_range(problems, lostKernels());
  }

private:
  ElfFile outer;
};

// The symbol leads to a stub, whose first word is the distance to the kernel's header.
Bytes readBareKernel(Bytes bytes, Kernel& kernel) {
  const auto stubSize = numberAt<std::uint32_t>(bytes, 0, "its stub");
  bytes = slice(bytes, stubSize, bytes.size() - stubSize, "its header");
  const std::uint64_t entry = readKernelHeader(bytes, kernel);
  return slice(bytes, entry, bytes.size() - entry, "its code");
}

std::unique_ptr<Module> readAmdcl2Kernels(ElfFile file, const Target& target) {
  if (!innerObject(file).empty())
    return std::make_unique<InnerObject>(std::move(file), target);

  auto nameOf = [](llvm::StringRef name) {
    return name.consume_front("__ISA_") && name.consume_back("_binary") ? openClKernelName(name)
                                                                        : "";
  };
  return std::make_unique<LooseKernels>(file, target, nameOf, readBareKernel);
}

} // namespace

// The device code in `e_flags` changed meaning from driver to driver, and the ISA note is often
// only roughly right: 8.0.0 stands for all of GCN1.2. So the two are combined to narrow the list of
// targets.
std::vector<Target> targetsOfAmdcl2(Bytes bytes) {
  const ElfFile file = ElfFile::parse(bytes);
  std::vector<Target> targets = targetsOfAmdcl2Code(file.flags);
  const Bytes inner = innerObject(file);
  const std::optional<Target> noted =
      inner.empty() ? std::nullopt : targetOfIsaNote(ElfFile::parse(inner));
  if (!noted)
    return targets;
  std::erase_if(targets, [&](const Target& target) {
    return target.processor->generation != noted->processor->generation;
  });
  if (targets.empty() || std::ranges::count(targets, noted->processor, &Target::processor) != 0)
    return {*noted};
  return targets;
}

// The driver's compiler keeps the program's intermediate code in `.brig`, and an assembler has
// none.
std::unique_ptr<Module> readAmdcl2(Bytes bytes, const Target& target) {
  ElfFile file = ElfFile::parse(bytes);
  const bool isCompiled = file.sectionNamed(".brig") != nullptr;
  std::unique_ptr<Module> module = readAmdcl2Kernels(std::move(file), target);
  for (Kernel& kernel : llvm::concat<Kernel>(module->kernels, module->functions))
    kernel.byCompiler |= isCompiled;
  return module;
}

} // namespace gcnregs::input
