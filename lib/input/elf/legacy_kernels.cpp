// Finds the kernels of formats that have no kernel descriptors. In code object v2, each kernel
// starts with a header. In Mesa's objects, `.AMDGPU.config` holds register values for each
// function, which are matched to the function symbols by their order.

#include "input/elf/legacy_kernels.h"

#include "input/bytes.h"
#include "input/descriptor.h"
#include "support/format.h"

#include <llvm/BinaryFormat/ELF.h>

namespace gcnregs::input {
namespace {

using namespace llvm::ELF;

/// The register values of one function (LLVM's AMDGPUAsmPrinter::EmitProgramInfoSI).
struct Config {
  std::uint64_t offset = 0;
  std::uint32_t rsrc1 = 0;
  std::optional<std::uint32_t> rsrc2 = {};
  std::uint32_t scratchRing = 0;
  std::optional<std::uint64_t> spilledSgprs = {};
  std::optional<std::uint64_t> spilledVgprs = {};
};

std::vector<Config> readConfigs(Bytes bytes) {
  std::vector<Config> configs;
  for (std::uint64_t at = 0; at < bytes.size(); at += 8) {
    const auto key = numberAt<std::uint32_t>(bytes, at, kMesaConfigSection);
    const auto value = numberAt<std::uint32_t>(bytes, at + 4, kMesaConfigSection);
    if (key == 0xb848) // COMPUTE_PGM_RSRC1
      configs.push_back({at + 4, value});
    else if (configs.empty() || (key & ~0x700U) == 0xb028) // SPI_SHADER_PGM_RSRC1_*
      throw Error("graphics shaders are not supported");
    else if (key == 0xb84c) // COMPUTE_PGM_RSRC2
      configs.back().rsrc2 = value;
    else if (key == 0xb860) // COMPUTE_TMPRING_SIZE
      configs.back().scratchRing = value;
    else if (key == 4)
      configs.back().spilledSgprs = value;
    else if (key == 8)
      configs.back().spilledVgprs = value;
  }
  return configs;
}

/// Returns the scratch bytes per work-item. The WAVESIZE field of COMPUTE_TMPRING_SIZE gives a
/// wave's scratch in units of 256 dwords, or of 64 dwords from gfx11 on.
unsigned scratchBytesOf(const Config& config, const Kernel& kernel) {
  const unsigned unit = kernel.processor().generation >= 11 ? 256 : 1024;
  return ((config.scratchRing >> 12) & 0x3ffff) * unit / kernel.waveSize;
}

void describeByConfig(const Config& config, Kernel& kernel) {
  readProgramRegisters(config.rsrc1, *config.rsrc2, kernel);
  Descriptor& descriptor = *kernel.descriptor;
  descriptor.scratchBytes = scratchBytesOf(config, kernel);
  descriptor.accumOffset.reset(); // A config has no RSRC3, which holds this offset.
  // A kernel has at least the pointer to its arguments. With no user SGPR this is a compute shader,
  // for which the driver sets up the inputs.
  if (descriptor.inputs.userSgprs == 0)
    descriptor.inputs = {.isKnown = false};
}

/// Returns the symbols in code sections that `picks` accepts, sorted by place. Only the first
/// symbol at each place is kept.
template <typename Picks>
std::vector<ElfFile::Symbol> codeSymbols(const ElfFile& file, Picks picks) {
  std::map<std::pair<unsigned, std::uint64_t>, ElfFile::Symbol> byPlace;
  for (const ElfFile::Symbol& symbol : file.symbols)
    if (file.sections[symbol.section].isCode() && !file.bytesFrom(symbol).empty() && picks(symbol))
      byPlace.try_emplace({symbol.section, symbol.offset}, symbol);
  const auto symbols = llvm::make_second_range(byPlace);
  return {symbols.begin(), symbols.end()};
}

bool isFunction(const ElfFile::Symbol& symbol) {
  return symbol.type == STT_FUNC || symbol.type == STT_AMDGPU_HSA_KERNEL;
}

} // namespace

llvm::StringRef openClKernelName(llvm::StringRef symbol) {
  llvm::StringRef name = symbol;
  name.consume_front("&");
  return name.consume_front("__OpenCL_") && name.consume_back("_kernel") ? name : symbol;
}

std::vector<LegacyKernel> findLegacyKernels(const ElfFile& file, const Target& target,
                                            unsigned waveSize) {
  const ElfFile::Section* section = file.sectionNamed(kMesaConfigSection);
  std::vector<Config> configs = readConfigs(section != nullptr ? section->bytes : Bytes());

  // Configs stand in the order of the functions. Older compilers left their symbols untyped.
  std::vector<ElfFile::Symbol> symbols = codeSymbols(file, isFunction);
  if (symbols.size() != configs.size())
    symbols = codeSymbols(file, [](const auto& symbol) {
      return isFunction(symbol) || (symbol.isGlobal && symbol.type == STT_NOTYPE);
    });
  const bool isMatched = symbols.size() == configs.size();

  std::vector<LegacyKernel> kernels;
  for (size_t index = 0; index < symbols.size(); ++index) {
    const Config config = isMatched ? configs[index] : Config();
    LegacyKernel found{{}, symbols[index]};
    Kernel& kernel = found.kernel;
    kernel.name = openClKernelName(found.symbol.name);
    kernel.target = target;

    kernel.metadata.spilledSgprs = config.spilledSgprs;
    kernel.metadata.spilledVgprs = config.spilledVgprs;
    const Bytes bytes = file.bytesFrom(found.symbol);
    if (found.symbol.type == STT_AMDGPU_HSA_KERNEL || isKernelHeader(bytes)) {
      found.headerSize = readKernelHeader(bytes, kernel);
    } else if (config.rsrc2 && (config.rsrc1 != 0 || config.rsrc2 != 0U)) {
      // For a function that is no kernel, LLVM writes no RSRC2, and older versions wrote zeros.
      describeAtUnstatedWaveSize(kernel, waveSize, target.processor->defaultWaveSize(),
                                 [&](Kernel& own) { describeByConfig(config, own); });
      found.configOffset = config.offset;
    } else {
      continue;
    }
    kernels.push_back(std::move(found));
  }
  if (kernels.empty() && !isMatched && !configs.empty())
    throw Error(formatted("{} describes {} functions, but the code has {}",
                          kMesaConfigSection.str(), configs.size(), symbols.size()));
  return kernels;
}

} // namespace gcnregs::input
