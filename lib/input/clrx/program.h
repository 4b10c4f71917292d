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
  /// Assembles one statement. `word` is its first word, and `cursor` stands after that word. Throws
  /// `Error` if the statement is invalid.
  void add(llvm::StringRef word, Cursor& cursor, Origin origin);

  /// Evaluates a condition whose name is `.if` followed by `kind`, where `kind` is `arch`, `gpu`,
  /// `fmt`, `32` or `64`. Returns nothing for any other kind.
  std::optional<bool> test(llvm::StringRef kind, Cursor& cursor);

  /// Returns the target, or nothing if neither the source nor the user names a device.
  [[nodiscard]] std::optional<Target> target() const;
  /// Whether the kernels start at labels of one section, rather than each having its own.
  [[nodiscard]] bool sharesCode() const;

  Symbols symbols;
  Sections sections;
  Platform platform;
  std::deque<KernelConfig> kernels;
  /// Where each element of `symbols.names.definitions` was defined.
  std::vector<Origin> definitions;
  /// The section of each element of `symbols.names.spellings`, whose offset is relative to that
  /// section.
  std::vector<int> spellingSections;
  std::optional<Target> stated;
  /// The labels in code sections, except numbered labels such as `1:`.
  std::vector<std::pair<std::string, Value>> codeLabels;
  bool lacksTarget = false; ///< Whether a statement needed a target when none had been named.
  bool hasHeaders = true;   ///< In shared code, a kernel's label may be followed by its header.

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
  std::string_view chip; ///< The chip name that `.ifgpu` compares its operand with.
  bool hasFormat = false;
  bool is64Bit = false;
  bool hasHsaLayout = false;
  std::int64_t nextEnumerator = 0;
};

} // namespace gcnregs::input::clrx
