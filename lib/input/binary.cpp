#include "input/binary.h"

#include "input/elf/code_object.h"
#include "input/elf/target.h"
#include "input/opencl/opencl.h"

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
  return std::make_unique<CodeObject>(bytes, target, waveSize);
}

} // namespace gcnregs::input
