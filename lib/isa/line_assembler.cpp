// Assembles single instructions without setting up LLVM's assembler anew for each one. One parser
// and one code emitter are kept for the processor. Each line is copied into a fixed buffer and
// handed straight to the target parser, and a streamer catches the matched instruction for
// encoding.

#include "isa/line_assembler.h"

#include "isa/llvm_target.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SourceMgr.h>

namespace gcnregs::isa {
namespace {

constexpr size_t kLongestInstruction = 1024;

/// Keeps the instruction that the parser matched.
class Catcher : public llvm::MCStreamer {
public:
  explicit Catcher(llvm::MCContext& context) : MCStreamer(context) {}

  void emitInstruction(const llvm::MCInst& inst, const llvm::MCSubtargetInfo&) override {
    caught = inst;
  }
  bool emitSymbolAttribute(llvm::MCSymbol*, llvm::MCSymbolAttr) override { return true; }
  void emitCommonSymbol(llvm::MCSymbol*, std::uint64_t, llvm::Align) override {}

  llvm::MCInst caught;
};

} // namespace

class LineAssembler::Implementation {
public:
  explicit Implementation(const Processor& processor)
      : subtarget(llvm.createSubtarget(
            processor, processor.supportsWaveSize(32) ? "+wavefrontsize32,+wavefrontsize64" : "")),
        context(llvm.createContext(*asmInfo, *subtarget, &sources)), catcher(*context) {
    // Every line is copied into this one buffer, because LLVM requires a diagnostic's location to
    // lie in a buffer that the source manager knows.
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(buffer), {});
    llvm.target.createNullTargetStreamer(catcher); // `catcher` owns the new target streamer.
    parser.reset(llvm::createMCAsmParser(sources, *context, catcher, *asmInfo));
    targetParser = llvm.createTargetParser(*subtarget, *parser);
    parser->setTargetParser(*targetParser);
    targetParser->onBeginOfFile();
    emitter.reset(llvm.target.createMCCodeEmitter(*llvm.instructions, *context));
    sources.setDiagHandler(
        [](const llvm::SMDiagnostic& diagnostic, void* first) {
          if (auto& text = *static_cast<std::string*>(first); text.empty())
            text = diagnostic.getMessage();
        },
        &error);
  }

  Encoded assemble(llvm::StringRef instruction) {
    if (instruction.size() + 2 > buffer.size())
      return {"", "the instruction is too long"};
    std::ranges::copy(instruction.str() + '\n' + '\0', buffer.begin());
    parser->getLexer().setBuffer({buffer.data(), instruction.size() + 1});
    const llvm::AsmToken mnemonic = parser->getLexer().Lex();
    parser->getLexer().Lex();

    llvm::ParseInstructionInfo info;
    llvm::SmallVector<std::unique_ptr<llvm::MCParsedAsmOperand>, 8> operands;
    unsigned opcode = 0;
    std::uint64_t details = 0;
    if (targetParser->parseInstruction(info, mnemonic.getString(), mnemonic.getLoc(), operands) ||
        parser->hasPendingError() ||
        targetParser->matchAndEmitInstruction(mnemonic.getLoc(), opcode, operands, catcher, details,
                                              false)) {
      parser->printPendingErrors();
      return {"", error.empty() ? "invalid instruction" : std::exchange(error, "")};
    }
    llvm::SmallString<16> bytes;
    llvm::SmallVector<llvm::MCFixup> fixups;
    emitter->encodeInstruction(catcher.caught, bytes, fixups, *subtarget);
    return fixups.empty() ? Encoded{std::string(bytes), ""}
                          : Encoded{"", "an operand is not known"};
  }

private:
  const LlvmTarget& llvm = LlvmTarget::get();
  std::string buffer = std::string(kLongestInstruction, ' ');
  std::string error;
  llvm::SourceMgr sources;
  std::unique_ptr<llvm::MCAsmInfo> asmInfo = llvm.createAsmInfo();
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
  std::unique_ptr<llvm::MCContext> context;
  Catcher catcher;
  std::unique_ptr<llvm::MCAsmParser> parser;
  std::unique_ptr<llvm::MCTargetAsmParser> targetParser;
  std::unique_ptr<llvm::MCCodeEmitter> emitter;
};

LineAssembler::LineAssembler(const Processor& processor)
    : implementation(std::make_unique<Implementation>(processor)) {}

LineAssembler::~LineAssembler() = default;

LineAssembler::Encoded LineAssembler::assemble(llvm::StringRef instruction) {
  return implementation->assemble(instruction);
}

} // namespace gcnregs::isa
