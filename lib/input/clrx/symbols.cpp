// Keeps the symbols of a CLRX source, and parses its expressions by precedence climbing into
// postfix form, so that they can be evaluated later. It follows CLRX's manual, ClrxAsmSyntax:
// "Symbols" and "Expressions".

#include "input/clrx/symbols.h"

#include "gcnregs/error.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace gcnregs::input::clrx {
namespace {

constexpr unsigned kDeepest = 500;

using Signed = std::int64_t;
using Unsigned = std::uint64_t;

struct Operator {
  llvm::StringRef token;
  unsigned order; ///< The precedence. Operators with a lower order bind more tightly.
  Unsigned (*apply)(Unsigned, Unsigned);
};

Unsigned divisor(Unsigned value) {
  if (value == 0)
    throw Error("division by zero");
  return value;
}

Unsigned quotient(Unsigned left, Unsigned right) {
  return right == ~Unsigned{0} ? -left
                               : static_cast<Signed>(left) / static_cast<Signed>(divisor(right));
}

constexpr Unsigned truth(bool holds) { return holds ? ~Unsigned{0} : 0; }
constexpr bool isLess(Unsigned left, Unsigned right) {
  return static_cast<Signed>(left) < static_cast<Signed>(right);
}

using U = Unsigned;

// The first match wins, so a token must come before any shorter token that it starts with. The
// manual gives + and - the precedence of &, but clrxasm binds them less tightly, as GNU as does.
constexpr auto kOperators = std::to_array<Operator>({
    {">>>", 1, [](U a, U b) -> U { return static_cast<Signed>(a) >> std::min<U>(b, 63); }},
    {"<=@", 4, [](U a, U b) { return truth(a <= b); }},
    {">=@", 4, [](U a, U b) { return truth(a >= b); }},
    {"//", 1, [](U a, U b) { return a / divisor(b); }},
    {"%%", 1, [](U a, U b) { return a % divisor(b); }},
    {"<<", 1, [](U a, U b) { return b < 64 ? a << b : 0; }},
    {">>", 1, [](U a, U b) { return b < 64 ? a >> b : 0; }},
    {"==", 4, [](U a, U b) { return truth(a == b); }},
    {"!=", 4, [](U a, U b) { return truth(a != b); }},
    {"<>", 4, [](U a, U b) { return truth(a != b); }},
    {"<=", 4, [](U a, U b) { return truth(!isLess(b, a)); }},
    {">=", 4, [](U a, U b) { return truth(!isLess(a, b)); }},
    {"<@", 4, [](U a, U b) { return truth(a < b); }},
    {">@", 4, [](U a, U b) { return truth(a > b); }},
    {"&&", 5, [](U a, U b) { return truth(a != 0 && b != 0) & 1; }},
    {"||", 5, [](U a, U b) { return truth(a != 0 || b != 0) & 1; }},
    {"*", 1, [](U a, U b) { return a * b; }},
    {"/", 1, quotient},
    {"%", 1, [](U a, U b) { return a - (quotient(a, b) * b); }},
    {"&", 2, [](U a, U b) { return a & b; }},
    {"|", 2, [](U a, U b) { return a | b; }},
    {"^", 2, [](U a, U b) { return a ^ b; }},
    {"!", 2, [](U a, U b) { return a | ~b; }},
    {"+", 3, [](U a, U b) { return a + b; }},
    {"-", 3, [](U a, U b) { return a - b; }},
    {"<", 4, [](U a, U b) { return truth(isLess(a, b)); }},
    {">", 4, [](U a, U b) { return truth(isLess(b, a)); }},
});
constexpr unsigned kChoice = 6;

int sectionOf(const Operator& operation, Value left, Value right) {
  const bool cancels = operation.token == "-" || operation.order == 4;
  if (left.section == right.section &&
      (left.section == Value::kAbsolute || (cancels && left.section >= 0)))
    return Value::kAbsolute;
  if (operation.order == 3 && right.section == Value::kAbsolute)
    return left.section;
  return operation.token == "+" && left.section == Value::kAbsolute ? right.section
                                                                    : Value::kRelocated;
}

Value apply(const Expression::Term& term, llvm::ArrayRef<Value> operands) {
  if (term.arity == 3)
    return operands[0].number != 0 ? operands[1] : operands[2];
  if (term.arity == 1) {
    const auto number = static_cast<Unsigned>(operands[0].number);
    const Unsigned flipped = term.operation == "-" ? -number : ~number;
    return {static_cast<Signed>(term.operation == "!" ? truth(number == 0) & 1 : flipped),
            operands[0].section == Value::kAbsolute ? Value::kAbsolute : Value::kRelocated};
  }
  const Operator& operation = *std::ranges::find(kOperators, term.operation, &Operator::token);
  return {static_cast<Signed>(operation.apply(operands[0].number, operands[1].number)),
          sectionOf(operation, operands[0], operands[1])};
}

std::optional<RegisterRange> specialRegister(llvm::StringRef name) {
  llvm::StringRef pair = name;
  const bool isHalf = pair.consume_back("_lo") || pair.consume_back("_hi");
  if (llvm::is_contained({"vcc", "exec", "flat_scratch", "xnack_mask", "tba", "tma"}, pair) ||
      (!isHalf && llvm::is_contained({"m0", "null"}, name)))
    return RegisterRange{name.str()};
  name.consume_front("src_");
  if (llvm::is_contained({"scc", "vccz", "execz", "shared_base", "shared_limit", "private_base",
                          "private_limit", "pops_exiting_wave_id"},
                         name))
    return RegisterRange{"src_" + name.str()};
  return name == "lds" || name == "lds_direct" ? std::optional(RegisterRange{"lds_direct"})
                                               : std::nullopt;
}

} // namespace

std::string RegisterRange::text() const {
  if (count == 0)
    return name;
  return count == 1 ? formatted("{}{}", name, first)
                    : formatted("{}[{}:{}]", name, first, first + count - 1);
}

Expression Symbols::parse(Cursor& cursor) {
  Expression expression;
  parseBinary(cursor, kChoice, expression);
  return expression;
}

void Symbols::parseBinary(Cursor& cursor, unsigned loosest, Expression& expression) {
  parseOperand(cursor, expression);
  while (true) {
    const auto* found = llvm::find_if(kOperators, [rest = cursor.rest()](const Operator& known) {
      return rest.starts_with(known.token);
    });
    if (found == kOperators.end() || found->order > loosest)
      break;
    cursor.take(found->token);
    parseBinary(cursor, found->order - 1, expression);
    expression.terms.push_back({found->token, 2});
  }
  if (loosest == kChoice && cursor.take("?")) {
    const llvm::SaveAndRestore level(depth, depth + 1);
    parseBinary(cursor, kChoice, expression);
    cursor.expect(":");
    parseBinary(cursor, kChoice, expression);
    expression.terms.push_back({"?", 3});
  }
}

void Symbols::parseOperand(Cursor& cursor, Expression& expression) {
  const llvm::SaveAndRestore level(depth, depth + 1);
  if (depth > kDeepest)
    throw Error(formatted("the expression is nested more than {} deep", kDeepest));
  for (const llvm::StringRef sign : {"-", "~", "!", "+"}) {
    if (cursor.take(sign)) {
      parseOperand(cursor, expression);
      if (sign != "+")
        expression.terms.push_back({sign, 1});
      return;
    }
  }
  if (cursor.take("(")) {
    parseBinary(cursor, kChoice, expression);
    cursor.expect(")");
  } else if (cursor.rest().starts_with("'")) {
    expression.terms.push_back({"", 0, {static_cast<unsigned char>(cursor.expectString()[0])}});
  } else {
    parseWord(cursor, expression);
  }
}

void Symbols::parseWord(Cursor& cursor, Expression& expression) {
  constexpr size_t kMostTerms = 100'000;
  const llvm::StringRef word = cursor.takeWord();
  if (word.empty())
    cursor.fail("an expression");
  if (cursor.touches("::"))
    throw Error("scopes are not supported");
  if (expression.terms.size() > kMostTerms)
    throw Error("the expression is too long");
  if (Unsigned number = 0; !word.getAsInteger(0, number))
    return expression.terms.push_back({"", 0, {static_cast<Signed>(number)}});
  if (word == ".")
    return expression.terms.push_back({"", 0, here});
  const bool isLocalLabel =
      llvm::all_of(word.drop_back(), llvm::isDigit) && (word.back() == 'b' || word.back() == 'f');
  if (llvm::isDigit(word.front()) && !isLocalLabel)
    throw Error(formatted("'{}' is no whole number", word.str()));
  Symbol& symbol = slotOf(word);
  if (symbol.registers)
    throw Error(formatted("'{}' is a register, and has no value", word.str()));
  if (!symbol.equation)
    return expression.terms.push_back({"", 0, {}, &symbol});
  Cursor equation(*symbol.equation);
  parseBinary(equation, kChoice, expression);
  equation.expectEnd();
}

std::optional<Value> Symbols::evaluate(const Expression& expression) {
  const llvm::SaveAndRestore level(depth, depth + 1);
  if (depth > kDeepest)
    throw Error("a symbol is defined by itself, or through too many others");
  llvm::SmallVector<Value> stack;
  for (const Expression::Term& term : expression.terms) {
    Value value =
        term.arity == 0 ? term.value : apply(term, llvm::ArrayRef(stack).take_back(term.arity));
    if (Symbol* symbol = term.symbol) {
      missing = symbol->name;
      if (!symbol->value && symbol->pending)
        symbol->value = evaluate(*symbol->pending);
      if (!symbol->value)
        return std::nullopt;
      value = *symbol->value;
    }
    stack.pop_back_n(term.arity);
    stack.push_back(value);
  }
  return stack.back();
}

Value Symbols::require(const Expression& expression) {
  if (const std::optional<Value> value = evaluate(expression))
    return *value;
  throw Error(formatted("'{0}' is not defined here; define it, or pass -D {0}=VALUE", missing));
}

std::int64_t Symbols::takeNumber(Cursor& cursor) {
  const Value value = require(parse(cursor));
  if (value.section != Value::kAbsolute)
    throw Error("expected a number, and not an address");
  return value.number;
}

std::optional<RegisterRange> Symbols::takeRegisterName(Cursor& cursor) const {
  constexpr std::int64_t kWholeFile = 1024;
  Cursor after = cursor;
  const llvm::StringRef word = after.takeWord();
  const std::string lower = word.lower();
  std::optional<RegisterRange> found = specialRegister(lower);
  for (const llvm::StringRef file : {"v", "s", "ttmp"}) {
    llvm::StringRef number = lower;
    if (std::uint16_t index = 0; number.consume_front(file) && !number.getAsInteger(10, index))
      found = {file.str(), index, 1};
    else if (lower == file && after.rest().starts_with("[") &&
             (find(word) == nullptr || !find(word)->registers))
      found = {file.str(), 0, kWholeFile};
  }
  if (const Symbol* symbol = found ? nullptr : find(word))
    found = symbol->registers;
  if (found)
    cursor = after;
  return found;
}

std::optional<RegisterRange> Symbols::takeRegisters(Cursor& cursor) {
  std::optional<RegisterRange> range = takeRegisterName(cursor);
  if (!range || !cursor.take("["))
    return range;
  const std::int64_t first = takeNumber(cursor);
  const std::int64_t last = cursor.take(":") ? takeNumber(cursor) : first;
  cursor.expect("]");
  const bool isPair = range->count == 0 && specialRegister(range->name + "_lo");
  if (first < 0 || last < first || last >= (isPair ? 2 : std::max<std::int64_t>(range->count, 1)))
    throw Error("the index lies outside the registers");
  if (isPair && first == last)
    range->name += first == 0 ? "_lo" : "_hi";
  if (range->count != 0)
    range = RegisterRange{range->name, range->first + first, last - first + 1, range->symbol};
  return range;
}

Symbol& Symbols::slotOf(llvm::StringRef name) {
  Symbol*& slot = byName[name];
  if (slot == nullptr)
    slot = &all.emplace_back(Symbol{name.str()});
  return *slot;
}

Symbol& Symbols::define(llvm::StringRef name, bool isFinal) {
  if (const Symbol* old = find(name)) {
    if (old->isFinal || isFinal)
      throw Error(formatted("'{}' is already defined", name.str()));
    undefine(name);
  }
  Symbol& symbol = slotOf(name);
  symbol.isFinal = isFinal;
  return symbol;
}

void Symbols::assign(llvm::StringRef name, Cursor& cursor, bool isFinal) {
  if (cursor.take("%")) {
    std::optional<RegisterRange> registers = takeRegisters(cursor);
    // A register symbol may also hold a constant, which can then stand wherever a register can.
    if (double real = 0;
        !registers && cursor.rest().contains('.') && !cursor.rest().rtrim().getAsDouble(real))
      registers = {cursor.takeBytes(cursor.rest().size()).rtrim().str()};
    else if (!registers)
      registers = {std::to_string(takeNumber(cursor))};
    if (registers->count != 0) {
      Name& defined =
          names.definitions.emplace_back(Name{.text = name.str(), .value = registers->first});
      if (registers->symbol != NameId::None)
        defined.bases = {registers->symbol};
      registers->symbol = static_cast<NameId>(names.definitions.size() - 1);
    }
    define(name, isFinal).registers = std::move(registers);
    return;
  }
  Expression expression = parse(cursor);
  const std::optional<Value> value = evaluate(expression);
  Symbol& symbol = define(name, isFinal);
  symbol.value = value;
  if (!value)
    symbol.pending = std::move(expression);
}

void Symbols::defineLabel(llvm::StringRef name, Value place) {
  if (!llvm::all_of(name, llvm::isDigit)) {
    define(name, true).value = place;
    return;
  }
  slotOf(name.str() + "f").value = place;
  undefine(name.str() + "f");
  define(name.str() + "b").value = place;
}

const Symbol* Symbols::find(llvm::StringRef name) const {
  const Symbol* symbol = byName.lookup(name);
  return symbol != nullptr && symbol->isDefined() ? symbol : nullptr;
}

} // namespace gcnregs::input::clrx
