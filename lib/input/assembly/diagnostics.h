#pragma once

#include "input/assembly/assembler.h"
#include "input/assembly/guard.h"
#include "input/assembly/macro_stack.h"

namespace llvm {
class MCAsmParser;
class SMDiagnostic;
} // namespace llvm

namespace gcnregs::input {

/// Takes over the assembler's diagnostics. It collects the errors, and it reads the stack of
/// macro calls from the notes that follow a diagnostic, since LLVM shows it nowhere else.
class Diagnostics {
public:
  Diagnostics(llvm::MCAsmParser& parser, const Processor& processor, Assembly& assembly,
              Guard& guard);

  /// Records the expansions that are open at the statement being parsed.
  void traceExpansions(Position statement);

  /// Records the operands of the instruction being parsed, in case it fails.
  void noteRegisters(Position statement, std::vector<RegisterRange> ranges);

  void addError(Position position, std::string message);

private:
  void handle(const llvm::SMDiagnostic& diagnostic);
  void addCaller(Position call);
  [[nodiscard]] std::vector<std::string> undefinedSymbolsAt(Position position) const;

  llvm::MCAsmParser& parser;
  const Processor& processor;
  Assembly& assembly;
  Guard& guard;
  MacroStack macroStack;
  size_t reported = 0;
  /// The position whose caller is still unknown. LLVM's next note names the macro call whose
  /// expansion contains this position.
  Position awaitingCaller;
  std::set<std::pair<std::string, std::string>> seen;
  std::map<std::string, size_t> errorsByCause;
  const char* lineOfRegisters = nullptr;
  std::vector<RegisterRange> registers;
};

} // namespace gcnregs::input
