#pragma once

#include "input/elf/debug_info.h"
#include "input/elf/image.h"
#include "input/module.h"

namespace gcnregs::input {

/// An AMDGPU ELF file, relocatable or linked. It refers to the bytes that it was read from.
class CodeObject : public Module {
public:
  /// `waveSize` applies to code that states no wave size, and 0 selects the processor's default.
  CodeObject(Bytes bytes, const Target& target, unsigned waveSize);

  /// Returns a message for each sign that the file has a kernel to which no symbol leads.
  [[nodiscard]] std::vector<std::string> lostKernels() const;

  std::vector<Place> locate(std::span<const Query> queries, isa::DecoderPool& decoders) override;
  std::vector<Location> linesOf(std::span<const Offset> offsets) override;
  DebugInfo* debugInfo() override;
  [[nodiscard]] bool hasDebugInfo() const override;
  [[nodiscard]] std::multimap<Offset, std::string> labels() const override;
  [[nodiscard]] Bytes contents() const override { return bytes; }

  [[nodiscard]] std::string constantData() const override;

protected:
  void addMetadataV2(llvm::StringRef yaml);
  /// Adds the lines of the compiled source that DWARF gives for the query.
  void addCompiledLines(const Query& query, Place& place);

  ElfFile file;
  Image image;
  /// The `LegacyKernel::configOffset` of each kernel that has one, by kernel name.
  std::map<std::string, std::uint64_t> configOffsets;
  /// The `PalStage::key` of each PAL shader, by kernel name.
  std::map<std::string, std::string_view> stages;

private:
  void readKernels(const Target& target);
  void readPalStages(const Target& target, unsigned waveSize);
  void readLegacyKernels(const Target& target, unsigned waveSize);
  void findOtherFunctions();
  void readBareCode(const Target& target, unsigned waveSize);
  [[nodiscard]] bool isInCode(std::int64_t place) const;
  bool addKernel(Kernel kernel, std::int64_t entry, std::vector<FunctionSymbol>& entries);
  std::vector<Note> sourceLinesOf(Offset offset);

  std::vector<llvm::StringRef> listedKernels; ///< The kernel names that the metadata lists.
  Bytes bytes;
  std::optional<DebugInfo> dwarf; ///< Opened when it is first needed.
};

/// Why ROCm's loader would refuse the code object on any device. Empty if there is no such reason.
/// A file that `isLinkerInput` is judged as it will be once it is linked.
std::string obstacleToLoading(Bytes bytes, bool isLinkerInput);

} // namespace gcnregs::input
