#pragma once

#include "input/assembly/assembler.h"
#include "input/assembly/diagnostics.h"
#include "input/assembly/guard.h"
#include "input/assembly/name_recorder.h"

#include <llvm/MC/MCParser/MCTargetAsmParser.h>

namespace llvm {
class MCFragment;
} // namespace llvm

namespace gcnregs::input {

/// Takes the place of LLVM's AMDGPU target parser, and forwards each call to that parser. The
/// listener therefore sees every instruction and directive first, after LLVM has expanded macros
/// and evaluated conditions.
class Listener : public llvm::MCTargetAsmParser, llvm::AsmCommentConsumer {
public:
  Listener(llvm::MCAsmParser& parser, llvm::MCTargetAsmParser& inner, const AssemblerMode& mode,
           Assembly& assembly, const std::set<unsigned>& tracedBuffers, const Options& limits);

  /// Completes the `Assembly`. Call this after the run, when symbols and offsets have their final
  /// values.
  void finish(bool failed);

  llvm::ParseStatus parseDirective(llvm::AsmToken directive) override;

  using MCTargetAsmParser::parseInstruction;
  bool parseInstruction(llvm::ParseInstructionInfo& info, llvm::StringRef name, llvm::SMLoc loc,
                        llvm::OperandVector& operands) override;
  bool matchAndEmitInstruction(llvm::SMLoc loc, unsigned& opcode, llvm::OperandVector& operands,
                               llvm::MCStreamer& out, std::uint64_t& errorInfo,
                               bool isInlineAsm) override;
  bool parseRegister(llvm::MCRegister& reg, llvm::SMLoc& start, llvm::SMLoc& end) override {
    return inner.parseRegister(reg, start, end);
  }
  llvm::ParseStatus tryParseRegister(llvm::MCRegister& reg, llvm::SMLoc& start,
                                     llvm::SMLoc& end) override {
    return inner.tryParseRegister(reg, start, end);
  }
  bool parsePrimaryExpr(const llvm::MCExpr*& result, llvm::SMLoc& end) override;
  void convertToMapAndConstraints(unsigned kind, const llvm::OperandVector& operands) override {
    inner.convertToMapAndConstraints(kind, operands);
  }
  bool equalIsAsmAssignment() override;
  void doBeforeLabelEmit(llvm::MCSymbol* symbol, llvm::SMLoc loc) override;
  void onBeginOfFile() override { inner.onBeginOfFile(); }
  void onEndOfFile() override;

  Guard guard;

private:
  /// A statement whose offset is known only once the sections are laid out.
  struct Emitted {
    const llvm::MCFragment* fragment;
    size_t offset;
    Position position;
    bool isInlineAssembly;
  };

  /// A descriptor directive whose value may depend on symbols that are defined later.
  struct Deferred {
    size_t kernel;
    Field field;
    const llvm::MCExpr* expression;
  };

  void HandleComment(llvm::SMLoc loc, llvm::StringRef text) override;
  Position noteStatement(llvm::SMLoc loc);
  void previewKernelBlock(Position start, bool isHeader);
  std::vector<RegisterRange> previewRegisters(Position statement);
  /// Records a `.macro`, `.purgem` or `.include`, which later statements may come from.
  void noteOrigin(llvm::StringRef directive, Position position);
  llvm::ParseStatus takeKernelBlock(const llvm::AsmToken& directive);
  llvm::ParseStatus takeTarget();
  llvm::ParseStatus takeCodeObjectVersion();
  llvm::ParseStatus takeIsaVersion();
  llvm::ParseStatus takeMetadataV2();
  void padBeforeAlignment(llvm::StringRef directive);

  llvm::MCTargetAsmParser& inner;
  const AssemblerMode& mode;
  const bool encodesInstructions; ///< Whether the linked LLVM knows the target's instructions.
  bool isPlaceholder = false; ///< Whether the instruction being parsed is replaced by an `s_nop`.
  Assembly& assembly;
  const std::set<unsigned>& tracedBuffers;
  Diagnostics diagnostics;
  NameRecorder names;
  std::vector<Emitted> emitted;
  std::vector<Deferred> deferred;
  std::vector<const llvm::MCSymbol*> labels;
  bool isInInlineAssembly = false;
  bool codeMayBeMisaligned = false;
};

} // namespace gcnregs::input
