// Passes a binary to the reader for its format: code object, Catalyst or AMDCL2. Kernel names are
// taken straight from the `.kd` symbols where there are any, which avoids reading the whole module.

#include "input/binary.h"

#include "input/elf/code_object.h"
#include "input/elf/target.h"
#include "input/opencl/opencl.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::input {

std::vector<Target> targetsOf(Format format, Bytes bytes) {
  if (format == Format::Catalyst)
    return targetsOfCatalyst(bytes);
  if (format == Format::Amdcl2)
    return targetsOfAmdcl2(bytes);
  const std::optional<Target> target = targetOfCodeObject(bytes);
  return target ? std::vector{*target} : std::vector<Target>();
}

std::unique_ptr<Module> readBinary(Format format, Bytes bytes, const Target& target,
                                   unsigned waveSize) {
  if (format == Format::Catalyst)
    return readCatalyst(bytes, target);
  if (format == Format::Amdcl2)
    return readAmdcl2(bytes, target);
  auto object = std::make_unique<CodeObject>(bytes, target, waveSize);
  llvm::append_range(object->problems, object->lostKernels());
  return object;
}

std::vector<std::string> kernelNamesOf(Format format, Bytes bytes, const Target& target) {
  std::vector<std::string> names;
  if (format == Format::CodeObject) {
    const ElfFile file = ElfFile::parse(bytes);
    for (const ElfFile::Symbol& symbol : file.symbols)
      if (llvm::StringRef name = symbol.name; symbol.section != 0 && name.consume_back(".kd"))
        names.push_back(name.str());
  }
  if (names.empty())
    for (const std::unique_ptr<Module> module = readBinary(format, bytes, target, 0);
         const Kernel& kernel : module->kernels)
      if (kernel.descriptor)
        names.push_back(kernel.name);
  return names;
}

} // namespace gcnregs::input
