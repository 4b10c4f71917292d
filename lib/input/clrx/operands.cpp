// Parses the operands and modifiers of a CLRX instruction by recursive descent. Register symbols
// and expressions are replaced by plain registers and numbers, so that the result can be respelled
// for LLVM. An expression that has no value yet is left open, to be filled in at the end of the
// source.

#include "input/clrx/operands.h"

#include "gcnregs/error.h"
#include "support/format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace gcnregs::input::clrx {
namespace {

class Parser {
public:
  Parser(llvm::StringRef mnemonic, Cursor& cursor, Symbols& symbols)
      : cursor(cursor), symbols(symbols) {
    parsed.instruction.mnemonic = mnemonic.lower();
  }

  ParsedInstruction parse() {
    isa::ClrxInstruction& instruction = parsed.instruction;
    if (instruction.mnemonic == "s_waitcnt" && cursor.rest().contains_insensitive("cnt"))
      instruction.operands.push_back(counters());
    else if (!cursor.atEnd() && !startsModifier())
      do
        instruction.operands.push_back(operand());
      while (cursor.take(",") && !startsModifier());
    while (!cursor.atEnd()) {
      instruction.modifiers.push_back(modifier());
      cursor.take(",");
    }
    return std::move(parsed);
  }

private:
  /// Whether a modifier comes next, at a point where an operand could stand too.
  bool startsModifier() {
    Cursor ahead = cursor;
    const std::string word = ahead.takeWord().lower();
    return word == "gds" || word == "vop3" || (!word.empty() && ahead.take(":"));
  }

  bool takeCall(llvm::StringRef function) {
    Cursor ahead = cursor;
    if (!ahead.takeWord().equals_insensitive(function) || !ahead.take("("))
      return false;
    cursor = ahead;
    return true;
  }

  std::string number(bool staysOpen = false) {
    cursor.take("@");
    Expression expression = symbols.parse(cursor);
    const std::optional<Value> value = symbols.evaluate(expression);
    if (value && value->section == Value::kAbsolute && !staysOpen)
      return std::to_string(value->number);
    parsed.open.push_back(std::move(expression));
    return {ParsedInstruction::kOpen};
  }

  std::optional<std::string> floatingPoint() {
    static const llvm::Regex pattern("^([-+]?(0x[0-9a-f.]+p[-+]?[0-9]+|([0-9]+\\.[0-9]*|\\.[0-9]+)("
                                     "e[-+]?[0-9]+)?|[0-9]+e[-+]?[0-9]+))[lhs]?",
                                     llvm::Regex::IgnoreCase);
    llvm::SmallVector<llvm::StringRef> parts;
    const llvm::StringRef rest = cursor.rest().take_front(64);
    if (rest.ltrim("+-.").take_while(llvm::isDigit).empty() || !pattern.match(rest, &parts))
      return std::nullopt;
    cursor.takeBytes(parts[0].size());
    return parts[1].ltrim('+').str();
  }

  std::string operand(unsigned depth = 0) {
    if (depth > 4)
      cursor.fail("a register or a number");
    if (const std::optional<std::string> real = floatingPoint())
      return *real;
    for (const llvm::StringRef function : {"abs", "neg", "sext", "lit"}) {
      if (takeCall(function)) {
        const std::string inner = operand(depth + 1);
        cursor.expect(")");
        return formatted("{}({})", function.str(), inner);
      }
    }
    if (cursor.take("|")) {
      const auto [inside, rest] = cursor.rest().split('|');
      cursor = Cursor(inside);
      const std::string inner = operand(depth + 1);
      cursor.expectEnd();
      cursor = Cursor(rest);
      return "abs(" + inner + ")";
    }
    if (Cursor ahead = cursor; ahead.take("-") && startsRegister(ahead)) {
      cursor = ahead;
      return "-" + operand(depth + 1);
    }
    return plainOperand();
  }

  bool startsRegister(Cursor ahead) {
    return ahead.rest().starts_with("|") || ahead.peekWord().equals_insensitive("abs") ||
           ahead.peekWord().equals_insensitive("sext") || symbols.takeRegisters(ahead);
  }

  std::string plainOperand() {
    if (const std::optional<RegisterRange> registers = symbols.takeRegisters(cursor)) {
      if (registers->count != 0 && registers->name.size() == 1)
        parsed.spellings.push_back({0, registers->symbol, registers->name.front(),
                                    static_cast<std::uint8_t>(registers->count),
                                    static_cast<std::uint16_t>(registers->first)});
      return registers->text();
    }
    if (cursor.take("[")) { // An image instruction may list its address registers one by one.
      std::vector<std::string> parts;
      do
        parts.push_back(symbols.takeRegisters(cursor).value_or(RegisterRange()).text());
      while (cursor.take(","));
      cursor.expect("]");
      return "[" + llvm::join(parts, ",") + "]";
    }
    for (const llvm::StringRef function : {"hwreg", "sendmsg"})
      if (takeCall(function))
        return function.str() + "(" + constants(function) + ")";
    const std::string word = cursor.peekWord().lower();
    const std::string& mnemonic = parsed.instruction.mnemonic;
    const bool isGraphics = mnemonic == "exp" || mnemonic.starts_with("v_interp");
    if (word == "off" || (isGraphics && !word.empty()))
      return cursor.takeWord().lower();
    return number(isa::takesLabel(mnemonic));
  }

  std::string constants(llvm::StringRef function) {
    std::vector<std::string> parts;
    do {
      const std::optional<unsigned> known = isa::clrxConstant(function, cursor.peekWord().lower());
      if (known)
        cursor.takeWord();
      parts.push_back(known ? std::to_string(*known) : number());
    } while (cursor.take(","));
    cursor.expect(")");
    return llvm::join(parts, ", ");
  }

  /// Reads the counters of `s_waitcnt`. They are given to LLVM in their saturating `_sat` form,
  /// because clrxasm only warns about a count that is too high.
  std::string counters() {
    std::string text;
    while (!cursor.atEnd()) {
      // clrxdisasm appends the whole value after a colon if bits outside the counters are set.
      if (cursor.take(":"))
        return number();
      const std::string name = cursor.expectName().lower();
      cursor.expect("(");
      text += formatted("{}_sat({}) ", name, symbols.takeNumber(cursor));
      cursor.expect(")");
      if (!cursor.take("&&") && !cursor.take("&"))
        cursor.take(",");
    }
    return text;
  }

  isa::ClrxInstruction::Modifier modifier() {
    isa::ClrxInstruction::Modifier made{cursor.expectName().lower()};
    if (!cursor.take(":"))
      return made;
    const bool takesWord = made.name == "dim" || made.name == "format" ||
                           made.name.starts_with("dst_") ||
                           (made.name.starts_with("src") && made.name.ends_with("_sel"));
    auto item = [&] {
      return takesWord && !cursor.rest().starts_with("@") ? cursor.takeWord().lower() : number();
    };
    if (!cursor.take("[")) {
      made.value = item();
      if (made.name == "bound_ctrl" && cursor.take(":") && symbols.takeNumber(cursor) == 0)
        made.name.clear();
      return made;
    }
    std::vector<std::string> items;
    do
      items.push_back(item());
    while (cursor.take(","));
    cursor.expect("]");
    made.value = "[" + llvm::join(items, ",") + "]";
    return made;
  }

  Cursor& cursor;
  Symbols& symbols;
  ParsedInstruction parsed;
};

} // namespace

ParsedInstruction parseInstruction(llvm::StringRef mnemonic, Cursor& cursor, Symbols& symbols) {
  return Parser(mnemonic, cursor, symbols).parse();
}

} // namespace gcnregs::input::clrx
