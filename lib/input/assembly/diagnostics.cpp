// Collects the errors of LLVM's assembler. Duplicates and errors with the same cause are merged,
// and an error lists the undefined symbols on its line. The "while in macro instantiation" notes
// that follow a diagnostic are recorded as expansions in the `SourceMap`.

#include "input/assembly/diagnostics.h"

#include "input/assembly/causes.h"
#include "isa/llvm_target.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSymbol.h>
#include <llvm/Support/Regex.h>

namespace gcnregs::input {
namespace {

using llvm::AsmToken;

/// The number of errors kept is limited, because one missing symbol can fail every line after it.
constexpr size_t kMostErrors = 20;
constexpr size_t kHopeless = 20'000;

/// Whether the word is a register or a modifier of an instruction, and therefore not a symbol.
bool isKeyword(llvm::StringRef word) {
  static const llvm::Regex keyword(
      "^([vsa]|acc|ttmp)[0-9]*(\\.[lh])?$|^(vcc|exec|flat_scratch|xnack_mask)(_lo|_hi)?$|"
      "^(m0|scc|null|off|offen|idxen|addr64|glc|slc|dlc|scc|sc0|sc1|nt|lds|gds|tfe|clamp|unorm)$");
  return keyword.match(word);
}

/// Whether the line looks like an assembly statement. The words of a line of prose or C must not be
/// reported as undefined symbols, although the parser took them for symbols.
bool isStatement(llvm::StringRef line, llvm::StringRef message) {
  static const llvm::Regex start("^[ \t]*([^ \t]+:[ \t]*)?(\\.|exp[ \t]|[[:alnum:]]+_[^ \t(]*[ \t]|"
                                 "[[:alnum:]_.$]+[ \t]*=)");
  return start.match(line) && !message.starts_with("invalid instruction") &&
         message != "unknown directive";
}

} // namespace

Diagnostics::Diagnostics(llvm::MCAsmParser& parser, const Processor& processor, Assembly& assembly,
                         Guard& guard)
    : parser(parser), processor(processor), assembly(assembly), guard(guard),
      macroStack(parser, assembly.sources) {
  parser.getSourceManager().setDiagHandler(
      [](const llvm::SMDiagnostic& diagnostic, void* self) {
        static_cast<Diagnostics*>(self)->handle(diagnostic);
      },
      this);
  parser.getContext().setDiagnosticHandler(
      [this](const llvm::SMDiagnostic& diagnostic, auto&&...) { handle(diagnostic); });
}

void Diagnostics::traceExpansions(Position statement) {
  const unsigned buffer = assembly.sources.enclosingExpansion(statement);
  if (buffer == 0 || assembly.sources.expansions.contains(buffer))
    return;
  const std::vector<Position> calls = macroStack.callsAt(statement);
  awaitingCaller = statement;
  for (const Position call : calls)
    addCaller(call);
  awaitingCaller = {};
}

void Diagnostics::noteRegisters(Position statement, std::vector<RegisterRange> ranges) {
  lineOfRegisters = assembly.sources.lineAt(statement).data();
  registers = std::move(ranges);
}

void Diagnostics::handle(const llvm::SMDiagnostic& diagnostic) {
  const Position position = assembly.sources.positionOf(diagnostic.getLoc());
  if (diagnostic.getKind() == llvm::SourceMgr::DK_Note) {
    if (diagnostic.getMessage() == "while in macro instantiation")
      addCaller(position);
    return;
  }
  // The notes that follow describe the statement being parsed. A late error may be about a
  // statement in another buffer, and then the notes do not apply to it.
  const Position current = assembly.sources.positionOf(parser.getStreamer().getStartTokLoc());
  awaitingCaller = position.buffer == current.buffer ? position : Position();
  if (diagnostic.getKind() == llvm::SourceMgr::DK_Error)
    addError(position, diagnostic.getMessage().str());
}

void Diagnostics::addCaller(Position call) {
  const unsigned buffer = assembly.sources.enclosingExpansion(awaitingCaller);
  if (buffer == 0 || !call || call.buffer >= buffer) {
    awaitingCaller = {};
    return;
  }
  const llvm::StringRef name = assembly.sources.textFrom(call).take_while(
      [](char c) { return llvm::isAlnum(c) || llvm::StringRef("_.$@?").contains(c); });
  const llvm::MCAsmMacro* macro = parser.getContext().lookupMacro(name);
  const Position body =
      macro != nullptr ? assembly.sources.positionOf(macro->Body.data()) : Position();
  assembly.sources.expansions.try_emplace(buffer, Expansion{call, body, name.str()});
  awaitingCaller = call;
}

void Diagnostics::addError(Position position, std::string message) {
  // An .if that fails stays open, so the message about unmatched .ifs only repeats an earlier
  // error.
  const bool isEcho = !assembly.errors.empty() && message == "unmatched .ifs or .elses";
  // A run for the wrong target must go on, since a later line may name the right one.
  if (++reported > kHopeless || message.starts_with("macros cannot be nested"))
    guard.stop();
  if (isEcho || assembly.errors.size() >= kMostErrors)
    return;
  const llvm::StringRef line = position ? assembly.sources.lineAt(position) : "";
  if (!seen.emplace(line.str(), message).second)
    return;
  AssemblerError error{position, std::move(message)};
  if (line.data() == lineOfRegisters)
    error.registers = registers;
  if (const std::optional<Cause> cause = findCause(error, line, processor)) {
    const auto [first, isNew] = errorsByCause.try_emplace(cause->key, assembly.errors.size());
    if (!isNew) {
      ++assembly.errors[first->second].repeats;
      return;
    }
  } else if (isStatement(line, error.message)) {
    error.undefinedSymbols = undefinedSymbolsAt(position);
  }
  assembly.errors.push_back(std::move(error));
}

std::vector<std::string> Diagnostics::undefinedSymbolsAt(Position position) const {
  std::vector<std::string> names;
  if (!position)
    return names;
  const std::string line = assembly.sources.lineAt(position).str() + "\n";
  llvm::AsmLexer lexer(isa::LlvmTarget::get().syntax());
  lexer.setBuffer(line);
  lexer.Lex(); // Read the mnemonic or directive, which the loop skips.
  while (lexer.isNot(AsmToken::EndOfStatement) && lexer.Lex().isNot(AsmToken::Eof)) {
    const llvm::StringRef word = lexer.getTok().getString();
    if (lexer.isNot(AsmToken::Identifier) || isKeyword(word) || llvm::is_contained(names, word))
      continue;
    // The parser has created a symbol for each word that it treated as a symbol's name.
    const llvm::MCSymbol* symbol = parser.getContext().lookupSymbol(word);
    if (symbol != nullptr && !symbol->isVariable() && symbol->isUndefined())
      names.push_back(word.str());
  }
  return names;
}

} // namespace gcnregs::input
