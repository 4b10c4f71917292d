// Enforces the limits on statements, size and nesting while LLVM assembles a source. The guard
// reads the operands of repetitions and data directives before LLVM does, and estimates what they
// will cost. If a limit is exceeded, it moves the lexer to the end of the text, which ends the run.

#include "input/assembly/guard.h"

#include "support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCSection.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSymbol.h>
#include <llvm/Support/CommandLine.h>

#include <algorithm>
#include <mutex>

namespace gcnregs::input {
namespace {

/// Counts the terms that LLVM visits to evaluate a symbol. LLVM caches no values, so a chain of
/// sixty symbols that each name the next one twice would take years to evaluate.
class TermCounter : public llvm::MCStreamer {
public:
  explicit TermCounter(llvm::MCContext& context) : MCStreamer(context) {}

  void visitUsedSymbol(const llvm::MCSymbol& symbol) override {
    if (symbol.isVariable() && sizes.try_emplace(&symbol, 0).second) {
      const std::uint64_t before = std::exchange(terms, 0);
      visitUsedExpr(*symbol.getVariableValue());
      sizes[&symbol] = std::exchange(terms, before);
    }
    terms = llvm::SaturatingAdd<std::uint64_t>(terms, sizes.lookup(&symbol), 1);
  }
  bool emitSymbolAttribute(llvm::MCSymbol*, llvm::MCSymbolAttr) override { return true; }
  void emitCommonSymbol(llvm::MCSymbol*, std::uint64_t, llvm::Align) override {}

  std::uint64_t terms = 0;

private:
  llvm::DenseMap<const llvm::MCSymbol*, std::uint64_t> sizes;
};

bool isExpression(const llvm::MCSymbol& symbol) {
  return symbol.isVariable() && symbol.getVariableValue()->getKind() != llvm::MCExpr::Constant;
}

/// Returns an operand's value, with negative values raised to 0. Returns nothing if the value
/// depends on something that is not known yet.
std::optional<std::uint64_t> amountOf(const llvm::MCExpr* operand, std::int64_t ifOmitted) {
  std::int64_t value = ifOmitted;
  if (operand != nullptr && !operand->evaluateAsAbsolute(value))
    return std::nullopt;
  return std::max<std::int64_t>(value, 0);
}

/// How a data directive's first operand gives its size.
enum class Extent : std::uint8_t {
  Units,        ///< It counts units of a fixed size.
  SizedUnits,   ///< It counts units whose size is the second operand, up to a limit.
  Alignment,    ///< It is an alignment in bytes.
  LogAlignment, ///< It is the logarithm of an alignment.
  Address,      ///< It is the size of the section afterwards.
};

} // namespace

struct DataDirective {
  llvm::StringLiteral name;
  Extent extent = Extent::Units;
  std::uint8_t unit = 1; ///< The bytes in a unit, or for `SizedUnits` the most.
};

namespace {

/// The directives whose operands say how many bytes they emit. The names and sizes are those of
/// AsmParser::parseStatement.
constexpr auto kDataDirectives = std::to_array<DataDirective>({
    {".zero"},
    {".space"},
    {".skip"},
    {".fill", Extent::SizedUnits, 8},
    {".org", Extent::Address},
    {".align", Extent::Alignment},
    {".align32", Extent::Alignment},
    {".balign", Extent::Alignment},
    {".balignw", Extent::Alignment},
    {".balignl", Extent::Alignment},
    {".p2align", Extent::LogAlignment},
    {".p2alignw", Extent::LogAlignment},
    {".p2alignl", Extent::LogAlignment},
    {".ds", Extent::Units, 2},
    {".ds.b", Extent::Units, 1},
    {".ds.w", Extent::Units, 2},
    {".ds.l", Extent::Units, 4},
    {".ds.s", Extent::Units, 4},
    {".ds.d", Extent::Units, 8},
    {".ds.p", Extent::Units, 12},
    {".ds.x", Extent::Units, 12},
    {".dcb", Extent::Units, 2},
    {".dcb.b", Extent::Units, 1},
    {".dcb.w", Extent::Units, 2},
    {".dcb.l", Extent::Units, 4},
    {".dcb.s", Extent::Units, 4},
    {".dcb.d", Extent::Units, 8},
    {".dcb.x", Extent::Units, 12},
});

/// Sets LLVM's limit on macro nesting, which exists only as a global command-line option.
void allowMacroNesting(unsigned depth) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  auto& option = *static_cast<llvm::cl::opt<unsigned>*>(
      llvm::cl::getRegisteredOptions().lookup("asm-macro-max-nesting-depth"));
  if (option != depth)
    option = depth;
}

} // namespace

Guard::Guard(llvm::MCAsmParser& parser, SourceMap& sources, const Options& limits)
    : parser(parser), sources(sources), limits(limits) {
  allowMacroNesting(limits.maxNesting);
}

bool Guard::refuse(std::string reason) {
  if (refusal.empty())
    refusal = std::move(reason);
  stop();
  return goOn();
}

// LLVM's parsing loop ends only at the end of its text, so stopping means moving the lexer there.
bool Guard::goOn() {
  if (isStopped) {
    parser.getLexer().setBuffer(sources.textFrom({1, ~0U}));
    parser.getLexer().Lex();
  }
  return !isStopped;
}

bool Guard::admitStatement() {
  if (std::max(++statements, repeated) <= limits.maxStatements)
    return goOn();
  return refuse(
      formatted("it expands to more than {} statements; --max-statements raises the limit",
                limits.maxStatements));
}

Guard::Operands Guard::previewOperands(Position position) {
  llvm::AsmLexer& lexer = parser.getLexer();
  Operands operands{};
  if (lexer.is(llvm::AsmToken::EndOfStatement))
    return operands;
  const char* start = lexer.getTok().getLoc().getPointer();
  for (const llvm::MCExpr*& operand : operands) {
    if (parser.parseExpression(operand))
      operand = nullptr;
    if (!parser.parseOptionalToken(llvm::AsmToken::Comma))
      break;
  }
  parser.clearPendingErrors(); // LLVM reports these errors again when it parses the operands.
  lexer.setBuffer(sources.textFrom({position.buffer, 0}), start);
  lexer.Lex();
  return operands;
}

// LLVM expands all rounds of a repetition before it reads the first, so the cost has to be checked
// at the directive.
bool Guard::admitRepetition(Position position) {
  const std::uint64_t rounds = amountOf(previewOperands(position)[0], 0).value_or(0);
  const llvm::StringRef body = sources.textFrom(position).split('\n').second.split(".endr").first;
  const bool isNested = body.contains(".rep") || body.contains(".irp");
  // A line may be a comment, or lie in a branch that is not taken. A round therefore counts as one
  // statement, and as more only if the body is long.
  const std::uint64_t weight = 1 + (isNested ? 0 : body.size() / 128);
  repeated = llvm::SaturatingMultiplyAdd(rounds, weight, repeated);
  // Each later round of an outer repetition will expand this one again. Counting those rounds now
  // detects a runaway early.
  if (sources.isExpanded(position.buffer) && lastNest < position.buffer) {
    const std::uint64_t again = sources.textFrom(position).count(sources.lineAt(position).trim());
    nestRounds = llvm::SaturatingMultiply(lastNest + 1 == position.buffer ? nestRounds : 1, again);
    lastNest = position.buffer;
    if (llvm::SaturatingMultiply(rounds, nestRounds) / 10 > limits.maxStatements)
      repeated = ~std::uint64_t{0};
  }
  return admitStatement();
}

bool Guard::admitData(const Data& data) {
  const auto [name, extent, unit] = *data.directive;
  const std::uint64_t first = amountOf(data.operands[0], 0).value_or(0);
  const std::uint64_t second = amountOf(data.operands[1], 1).value_or(1);
  const std::uint64_t size =
      extent == Extent::LogAlignment
          ? std::uint64_t{1} << std::min<std::uint64_t>(first, 62)
          : llvm::SaturatingMultiply<std::uint64_t>(
                first, extent == Extent::SizedUnits ? std::min<std::uint64_t>(second, unit) : unit);
  bytes = extent == Extent::Address ? std::max(bytes, size) : llvm::SaturatingAdd(bytes, size);
  // Data in a code section has to be analysed, so it counts against the statement limit too.
  if (data.isCode && (extent == Extent::Units || extent == Extent::SizedUnits))
    repeated = llvm::SaturatingAdd(repeated, size / 16);
  if (bytes < limits.maxExpandedBytes)
    return goOn();
  return refuse(formatted("{} makes it {} MiB or more; --max-size raises the limit", name.str(),
                          limits.maxExpandedBytes >> 20));
}

bool Guard::admitDirective(llvm::StringRef name, Position position) {
  if (name == ".rept" || name == ".rep")
    return admitRepetition(position);
  if (const auto* directive =
          std::ranges::find(kDataDirectives, name,
                            [](const DataDirective& row) -> llvm::StringRef { return row.name; });
      directive != kDataDirectives.end()) {
    const llvm::MCSection& section = *parser.getStreamer().getCurrentSectionOnly();
    if (section.isBssSection())
      return admitStatement();
    const Data data{directive, previewOperands(position), section.isText()};
    if (!amountOf(data.operands[0], 0))
      laterData.push_back(data);
    return admitData(data) && admitStatement();
  }
  unsigned depth = 0;
  for (; name == ".include" && position; ++depth)
    position = sources.positionOf(sources.manager().getParentIncludeLoc(position.buffer));
  if (depth > limits.maxNesting)
    return refuse(formatted("includes are nested more than {} deep; does a file include itself? "
                            "--max-nesting raises the limit",
                            limits.maxNesting));
  return admitStatement();
}

bool Guard::admitSymbol(const llvm::MCSymbol& symbol) {
  if (!isExpression(symbol))
    return true;
  TermCounter counter(parser.getContext());
  counter.visitUsedSymbol(symbol);
  return counter.terms <= limits.maxStatements ||
         refuse(formatted(
             "the symbol '{}' expands to more than {} terms; --max-statements raises the limit",
             symbol.getName().str(), limits.maxStatements));
}

bool Guard::admitAllSymbols() {
  TermCounter counter(parser.getContext());
  for (const auto& entry : parser.getContext().getSymbols()) {
    const llvm::MCSymbol* symbol = entry.getValue().Symbol;
    counter.terms = 0;
    if (symbol != nullptr && isExpression(*symbol))
      counter.visitUsedSymbol(*symbol);
    if (counter.terms > limits.maxStatements)
      return admitSymbol(*symbol);
  }
  return true;
}

bool Guard::admitLayout() {
  if (refusal.empty() && admitAllSymbols() &&
      llvm::all_of(laterData, [&](const Data& data) { return admitData(data); }))
    admitStatement();
  return refusal.empty();
}

} // namespace gcnregs::input
