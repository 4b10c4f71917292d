// Reads the OpenCL 1.2 binaries of AMD's Catalyst driver. Each kernel is an ELF file of its own
// under a symbol of the program. Its register counts and other settings are pairs of keys and
// values in a note.

#include "device/legacy.h"
#include "input/bytes.h"
#include "input/descriptor.h"
#include "input/elf/legacy_kernels.h"
#include "input/opencl/loose_kernels.h"
#include "input/opencl/opencl.h"

#include <llvm/BinaryFormat/ELF.h>

namespace gcnregs::input {
namespace {

// The note of type 1 is a list of keys and values.
constexpr std::uint32_t kProgramInfoNote = 1;
using ProgramInfo = std::map<std::uint32_t, std::uint32_t>;

ProgramInfo readProgramInfo(Bytes notes) {
  ProgramInfo info;
  for (const ElfFile::Note& note : notesIn(notes))
    for (size_t at = 0; note.type == kProgramInfoNote && at < note.bytes.size(); at += 8)
      info[numberAt<std::uint32_t>(note.bytes, at, "a note")] =
          numberAt<std::uint32_t>(note.bytes, at + 4, "a note");
  return info;
}

// A kernel's file may hold AMD IL beside the machine code. Each of the two has its own note segment
// and .text section, and the machine code is recognised by the register counts in its notes.
Bytes readKernel(Bytes bytes, Kernel& kernel, ElfFile& file) {
  file = ElfFile::parse(bytes);
  auto text = file.sections.begin();
  for (const ElfFile::Segment& segment : file.segments) {
    if (segment.type != llvm::ELF::PT_NOTE)
      continue;
    text = std::ranges::find(text, file.sections.end(), ".text", &ElfFile::Section::name);
    if (text == file.sections.end())
      break;
    ProgramInfo info = readProgramInfo(segment.bytes);
    if (info.contains(kCatalystVgprs) && info.contains(kCatalystSgprs)) {
      describeCatalystKernel(info[kCatalystVgprs], info[kCatalystSgprs], info[kCatalystRsrc2],
                             kernel);
      kernel.descriptor->scratchBytes = 4 * info[kCatalystScratchDwords];
      return text->bytes;
    }
    ++text;
  }
  throw Error("it has no machine code with register counts");
}

} // namespace

void describeCatalystKernel(unsigned vgprs, unsigned sgprs, std::uint32_t rsrc2, Kernel& kernel) {
  constexpr unsigned kFarTooMany = 1U << 16;
  const Processor& processor = kernel.processor();
  readProgramRegisters(0, rsrc2, kernel);
  kernel.descriptor->vgprs = encodedVgprs(processor, kernel.waveSize, std::min(vgprs, kFarTooMany));
  kernel.descriptor->sgprs = encodedSgprs(processor, std::min(sgprs, kFarTooMany) +
                                                         occupiedSgprs(processor, {.vcc = true}));
  kernel.declared = {vgprs, sgprs, {.vcc = true}};
  kernel.byCompiler = true;
}

std::vector<Target> targetsOfCatalyst(Bytes bytes) {
  const std::optional<Target> target = targetOfCatalystMachine(ElfFile::parse(bytes).machine);
  return target ? std::vector{*target} : std::vector<Target>();
}

std::unique_ptr<Module> readCatalyst(Bytes bytes, const Target& target) {
  auto nameOf = [](llvm::StringRef symbol) {
    return openClKernelName(symbol) != symbol ? openClKernelName(symbol) : "";
  };
  // This outlives `readKernel`, because it may own the aligned copy of the code that is returned.
  ElfFile inner;
  return std::make_unique<LooseKernels>(
      ElfFile::parse(bytes), target, nameOf,
      [&](Bytes own, Kernel& kernel) { return readKernel(own, kernel, inner); });
}

} // namespace gcnregs::input
