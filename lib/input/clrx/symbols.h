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
  static constexpr int kRelocated = -2; ///< Only the loader knows it.

  std::int64_t number = 0;
  int section = kAbsolute;
};

/// Registers of one file, or one with a name of its own.
struct RegisterRange {
  std::string name; ///< "v", "s" or "ttmp" if `count` is set; else as LLVM spells it.
  std::int64_t first = 0;
  std::int64_t count = 0;
  NameId symbol = NameId::None; ///< The one that they were written with.

  [[nodiscard]] std::string text() const;
};

struct Symbol;

/// In postfix order. Symbols that had a value when it was read keep that value.
struct Expression {
  struct Term {
    llvm::StringRef operation; ///< Empty for an operand.
    unsigned arity = 0;
    Value value = {};
    Symbol* symbol = nullptr;
  };

  std::vector<Term> terms;
};

struct Symbol {
  std::string name;
  std::optional<Value> value = {};
  std::optional<Expression> pending = {}; ///< It rests on symbols that come later.
  std::optional<RegisterRange> registers = {};
  std::optional<std::string> equation = {}; ///< Of `.eqv`: read anew at each use.
  bool isFinal = false;

  [[nodiscard]] bool isDefined() const { return value || pending || registers || equation; }
};

/// The symbols of a source, and its expressions. All throw `Error`.
class Symbols {
public:
  Expression parse(Cursor& cursor);
  /// Nothing while a symbol in it has no value.
  std::optional<Value> evaluate(const Expression& expression);
  /// An error names the symbol that has no value.
  Value require(const Expression& expression);
  std::int64_t takeNumber(Cursor& cursor);
  /// A register, a range, or a symbol for one, with any index after it.
  std::optional<RegisterRange> takeRegisters(Cursor& cursor);

  /// The symbol to fill in. What has referred to an earlier one of that name keeps that.
  Symbol& define(llvm::StringRef name, bool isFinal = false);
  /// Reads an expression, or registers after a percent sign.
  void assign(llvm::StringRef name, Cursor& cursor, bool isFinal = false);
  void defineLabel(llvm::StringRef name, Value place);
  void undefine(llvm::StringRef name) { byName.erase(name); }
  [[nodiscard]] const Symbol* find(llvm::StringRef name) const;

  Names names; ///< Those for registers.
  Value here;  ///< The value of the dot.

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
