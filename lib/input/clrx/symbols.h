#pragma once

#include "input/clrx/cursor.h"
#include "model/names.h"

#include <llvm/ADT/StringMap.h>

#include <deque>
#include <optional>
#include <vector>

namespace gcnregs::input::clrx {

/// A number, or a place in a section.
struct Value {
  static constexpr int kAbsolute = -1;
  static constexpr int kRelocated = -2; ///< Marks a value that only the loader knows.

  std::int64_t number = 0;
  int section = kAbsolute;
};

/// A range of numbered registers in one register file, or a special register such as `vcc`.
struct RegisterRange {
  /// If `count` is not 0, this is "v", "s" or "ttmp". Otherwise it is the whole operand, as LLVM
  /// spells it.
  std::string name;
  std::int64_t first = 0;
  std::int64_t count = 0;
  NameId symbol = NameId::None; ///< The symbol that the source used for these registers, if any.

  [[nodiscard]] std::string text() const;
};

struct Symbol;

/// An expression, as a list of terms in postfix order. A symbol that had a value when the
/// expression was parsed keeps that value, even if the symbol is redefined later.
struct Expression {
  struct Term {
    llvm::StringRef operation; ///< The operator's token, or empty if the term is an operand.
    unsigned arity = 0;
    Value value = {};
    Symbol* symbol = nullptr;
  };

  std::vector<Term> terms;
};

struct Symbol {
  std::string name;
  std::optional<Value> value = {};
  /// The symbol's expression, if it depends on symbols that are defined later.
  std::optional<Expression> pending = {};
  std::optional<RegisterRange> registers = {};
  /// The text of an `.eqv` definition, which is parsed again at each use.
  std::optional<std::string> equation = {};
  bool isFinal = false;

  [[nodiscard]] bool isDefined() const { return value || pending || registers || equation; }
};

/// Holds the symbols of a source, and parses and evaluates its expressions. Invalid input makes the
/// methods throw `Error`.
class Symbols {
public:
  Expression parse(Cursor& cursor);
  /// Returns the expression's value, or nothing if one of its symbols has no value yet.
  std::optional<Value> evaluate(const Expression& expression);
  /// Like `evaluate`, but throws an `Error` that names the symbol which has no value.
  Value require(const Expression& expression);
  std::int64_t takeNumber(Cursor& cursor);
  /// Reads a register, a range of registers or a symbol for registers, with an optional index in
  /// brackets. Returns nothing if the cursor stands at something else.
  std::optional<RegisterRange> takeRegisters(Cursor& cursor);

  /// Defines a symbol and returns it for the caller to fill in. Expressions that refer to an
  /// earlier definition of the name keep referring to the earlier definition.
  Symbol& define(llvm::StringRef name, bool isFinal = false);
  /// Assigns to a symbol the expression at the cursor, or the registers that follow a percent sign.
  void assign(llvm::StringRef name, Cursor& cursor, bool isFinal = false);
  void defineLabel(llvm::StringRef name, Value place);
  void undefine(llvm::StringRef name) { byName.erase(name); }
  [[nodiscard]] const Symbol* find(llvm::StringRef name) const;

  Names names; ///< The symbols that name registers.
  Value here;  ///< The value of `.`, the location counter.

private:
  Symbol& slotOf(llvm::StringRef name);
  void parseBinary(Cursor& cursor, unsigned loosest, Expression& expression);
  void parseOperand(Cursor& cursor, Expression& expression);
  void parseWord(Cursor& cursor, Expression& expression);
  std::optional<RegisterRange> takeRegisterName(Cursor& cursor) const;

  std::deque<Symbol> all;
  llvm::StringMap<Symbol*> byName;
  unsigned depth = 0;
  std::string missing; ///< The symbol that the last evaluation lacked.
};

} // namespace gcnregs::input::clrx
