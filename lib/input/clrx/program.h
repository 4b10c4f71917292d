#pragma once

#include "input/clrx/config.h"
#include "input/clrx/sections.h"
#include "input/target_choice.h"
#include "isa/decoder.h"

namespace gcnregs::input::clrx {

/// Assembles the statements that are left once macros and conditions have been dealt with.
class Program {
public:
  Program(Sources& sources, const TargetRequest& request, isa::DecoderPool& decoders);

  void addLabel(llvm::StringRef name);
  /// `word` starts the statement, and `cursor` stands after it. Throws `Error`.
  void add(llvm::StringRef word, Cursor& cursor, Origin origin);

  /// The tests `arch`, `gpu`, `fmt`, `32` and `64` of `.if`. Nothing for any other.
  std::optional<bool> test(llvm::StringRef kind, Cursor& cursor);

  /// Nothing if neither the source nor the user names a device.
  [[nodiscard]] std::optional<Target> target() const;
  /// Whether the kernels start at labels of one section, rather than each having its own.
  [[nodiscard]] bool sharesCode() const;

  Symbols symbols;
  Sections sections;
  Platform platform;
  std::deque<KernelConfig> kernels;
  std::vector<Origin> definitions;   ///< One for each of `symbols.names`.
  std::vector<int> spellingSections; ///< Their offsets count within these.
  std::optional<Target> stated;
  std::vector<std::pair<std::string, Value>> codeLabels; ///< Numbered labels are left out.
  bool lacksTarget = false;                              ///< A statement needed one.
  bool hasHeaders = true; ///< In shared code, a kernel's label may be followed by its header.

private:
  Target requireTarget();
  void addStatement(llvm::StringRef word, Cursor& cursor, Origin origin);
  void noteSpellings(std::span<const Spelling> spellings);
  void addInstruction(llvm::StringRef mnemonic, Cursor& cursor, Origin origin);
  bool readSymbolDirective(llvm::StringRef directive, Cursor& cursor);
  bool readPlatformDirective(llvm::StringRef directive, Cursor& cursor);
  bool readSectionDirective(llvm::StringRef directive, Cursor& cursor, Origin origin);
  bool readKernelDirective(llvm::StringRef directive, Cursor& cursor, Origin origin);
  void enterCode();
  KernelConfig& kernelNamed(llvm::StringRef name, Origin origin);

  TargetRequest request;
  isa::DecoderPool& decoders;
  llvm::StringMap<KernelConfig*> kernelsByName;
  KernelConfig* current = nullptr;
  KernelConfig* owner = nullptr; ///< In shared code, the last kernel whose label was passed.
  std::vector<std::vector<KernelConfig*>> sharers; ///< The open `.kcode` lists.
  std::string_view chip;                           ///< What `.ifgpu` takes the device for.
  bool hasFormat = false;
  bool is64Bit = false;
  bool hasHsaLayout = false;
  std::int64_t nextEnumerator = 0;
};

} // namespace gcnregs::input::clrx
