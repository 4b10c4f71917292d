// Interprets the macros, repetitions, conditions and includes of a CLRX source. Statements are
// executed in order, and a body is run by recursion. Every other statement goes straight to the
// `Program`, so a condition sees the symbols defined so far. A budget of statements ends runaway
// expansions.

#include "input/clrx/expander.h"

#include "gcnregs/error.h"
#include "input/clrx/macros.h"
#include "support/format.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace gcnregs::input::clrx {
namespace {

constexpr size_t kMostFaults = 20;
constexpr size_t kLongestStatement = 1 << 20;
constexpr llvm::StringRef kRepetitions = ".rept .irp .irpc .for .while";

using Statements = std::span<const Statement>;

/// Reads the labels at the start of a statement, and calls `onLabel` for each. Returns the first
/// word after the labels, in its original letter case.
llvm::StringRef takeLabels(Cursor& cursor, llvm::function_ref<void(llvm::StringRef)> onLabel) {
  llvm::StringRef word = cursor.takeWord();
  for (; !word.empty() && !cursor.rest().starts_with("::") && cursor.take(":");
       word = cursor.takeWord())
    onLabel(word);
  return word;
}

std::string directiveOf(const Statement& statement) {
  Cursor cursor(statement.text);
  return takeLabels(cursor, [](llvm::StringRef) {}).lower();
}

/// Takes the statements up to the end of a block off the front of `rest`.
Statements takeBody(Statements& rest, llvm::StringRef openers, llvm::StringRef closers) {
  unsigned depth = 0;
  for (size_t index = 0; index < rest.size(); ++index) {
    const std::string directive = directiveOf(rest[index]);
    depth += lists(openers, directive) ? 1 : 0;
    if (lists(closers, directive) && depth-- == 0)
      return std::exchange(rest, rest.subspan(index + 1)).first(index);
  }
  rest = {};
  throw Error(formatted("this block has no {}", closers.split(' ').first.str()));
}

class Expander {
public:
  Expander(Sources& sources, Program& program, const Options& limits)
      : sources(sources), program(program), symbols(program.symbols), budget(limits.maxStatements),
        deepest(limits.maxNesting) {}

  std::vector<Fault> expand() {
    const std::uint64_t allowed = budget;
    run(sources.statementsOf(0), nullptr);
    if (budget == 0)
      throw Error(formatted(
          "it expands to more than {} statements; --max-statements raises the limit", allowed));
    if (!conditions.empty() && faults.empty())
      faults.push_back({"this .if has no .endif", conditions.back().origin});
    return std::move(faults);
  }

private:
  struct Condition {
    Origin origin;
    bool isOn = false;
    bool isSettled = false; ///< Whether all later branches of this condition are skipped.
  };

  [[nodiscard]] bool isOver() const {
    return hasEnded || leavesMacro || budget == 0 || faults.size() >= kMostFaults;
  }
  [[nodiscard]] bool isOn() const { return conditions.empty() || conditions.back().isOn; }
  void spend(std::uint64_t statements) { budget -= std::min(budget, statements); }

  void run(Statements rest, const Context* context) {
    const llvm::SaveAndRestore level(depth, depth + 1);
    if (depth > deepest) {
      hasEnded = true;
      throw Error(formatted("macros, repetitions and includes are nested more than {} deep; "
                            "--max-nesting raises the limit",
                            deepest));
    }
    for (spend(1); !rest.empty() && !isOver();) {
      Cursor cursor(rest.front().text);
      Origin origin = rest.front().origin;
      origin.context = context;
      spend(1 + (rest.front().text.size() / 64));
      rest = rest.subspan(1);
      try {
        execute(cursor, origin, rest);
      } catch (const Error& error) {
        faults.push_back({error.what(), origin});
      }
    }
  }

  void execute(Cursor& cursor, Origin origin, Statements& rest) {
    const llvm::StringRef word = takeLabels(cursor, [&](llvm::StringRef label) {
      if (isOn())
        program.addLabel(label);
    });
    const std::string name = word.lower();
    symbols.here = program.sections.here();
    const bool isAssignment = cursor.rest().starts_with("=");
    if (!isAssignment && (name.starts_with(".if") || name.starts_with(".else") || name == ".endif"))
      return branch(name, cursor, origin);
    if (!isOn() || (word.empty() && cursor.atEnd()))
      return;
    if (word.empty() && cursor.rest() == kCommentStatement)
      return sources.noteReached(origin);
    if (word.empty())
      cursor.fail("an instruction or a directive");
    if (const auto macro = macros.find(name); macro != macros.end() && !isAssignment)
      call(*macro->second, cursor, origin);
    else if (isAssignment || !executeDirective(name, cursor, origin, rest))
      program.add(word, cursor, origin);
  }

  bool executeDirective(const std::string& name, Cursor& cursor, Origin origin, Statements& rest) {
    if (name == ".macro") {
      const Statements body = takeBody(rest, ".macro", ".endm .endmacro");
      const llvm::StringRef macro = cursor.expectName();
      spend(body.size());
      macros[macro.lower()] = &definitions.emplace_back(
          Macro{macro.str(), Macro::parseParameters(cursor), {body.begin(), body.end()}});
    } else if (lists(kRepetitions, name)) {
      repeat(name, cursor, origin, takeBody(rest, kRepetitions, ".endr .endrept"));
    } else if (name == ".include") {
      const std::vector<Statement> statements =
          sources.statementsOf(sources.open(cursor.expectString()));
      spend(statements.size() / 4);
      run(statements, sources.keep({Context::Kind::Include, origin}));
    } else if (name == ".purgem") {
      macros.erase(cursor.expectName().lower());
    } else if (name == ".exitm" || name == ".end") {
      (name == ".end" ? hasEnded : leavesMacro) = true;
      if (name == ".exitm" && openMacros == 0) {
        leavesMacro = false;
        throw Error(".exitm stands outside a macro");
      }
    } else {
      return false;
    }
    return true;
  }

  void runWith(Statements body, const Substitutions& substitutions, Context context) {
    std::vector<Statement> copies;
    for (const Statement& statement : body) {
      copies.push_back({substitute(statement.text, substitutions), statement.origin});
      if (copies.back().text.size() > kLongestStatement)
        throw Error("a statement of it expands to more than 1 MiB");
    }
    spend(body.size() / 4);
    run(copies, sources.keep(std::move(context)));
  }

  void call(const Macro& macro, Cursor& cursor, Origin origin) {
    Substitutions substitutions = macro.bind(cursor, symbols);
    substitutions["@"] = std::to_string(calls++);
    const llvm::SaveAndRestore inside(openMacros, openMacros + 1);
    const size_t open = conditions.size();
    runWith(macro.body, substitutions, {Context::Kind::MacroCall, origin, macro.name});
    if (std::exchange(leavesMacro, false))
      conditions.resize(std::min(open, conditions.size()));
  }

  void repeat(const std::string& name, Cursor& cursor, Origin origin, Statements body) {
    Context context{Context::Kind::Repetition, origin, name};
    if (name == ".irp" || name == ".irpc") {
      const llvm::StringRef variable = cursor.expectName();
      for (cursor.take(","); !isOver() && (context.round == 0 || !cursor.atEnd());
           ++context.round) {
        runWith(body,
                {{variable, name == ".irp" ? takeArgument(cursor) : cursor.takeBytes(1).str()}},
                context);
        if (name == ".irp")
          cursor.take(",");
      }
      return;
    }
    const std::int64_t rounds = name == ".rept" ? symbols.takeNumber(cursor) : 0;
    const llvm::StringRef variable = name == ".for" ? cursor.expectName() : "";
    if (name == ".for") {
      cursor.expect("=");
      symbols.assign(variable, cursor);
      cursor.expect(",");
    }
    for (; !isOver(); ++context.round) {
      Cursor rest = cursor;
      if (name == ".rept" ? std::cmp_greater_equal(context.round, rounds)
                          : symbols.takeNumber(rest) == 0)
        break;
      run(body, sources.keep(context));
      if (name == ".for") {
        rest.expect(",");
        symbols.assign(variable, rest);
      }
    }
  }

  void branch(llvm::StringRef name, Cursor& cursor, Origin origin) {
    if (name.consume_front(".if"))
      conditions.push_back({origin, false, !isOn()});
    else if (conditions.empty())
      throw Error(name.str() + " has no .if");
    if (name == ".endif")
      return conditions.pop_back();
    Condition& condition = conditions.back();
    condition.isOn = false;
    if (std::exchange(condition.isSettled, true))
      return;
    name.consume_front(".elseif");
    condition.isOn = condition.isSettled = name == ".else" || holds(name, cursor);
  }

  bool holds(llvm::StringRef kind, Cursor& cursor) {
    if (lists("nb nc nes ndef notdef narch ngpu nfmt", kind))
      return !holds(llvm::StringSwitch<llvm::StringRef>(kind)
                        .Case("nes", "eqs")
                        .Case("notdef", "def")
                        .Default(kind.substr(1)),
                    cursor);
    if (const std::optional<bool> answer = program.test(kind, cursor))
      return *answer;
    if (kind == "def")
      return symbols.find(cursor.expectName()) != nullptr;
    if (kind == "b")
      return cursor.atEnd();
    if (const auto [left, right] = cursor.rest().split(','); kind == "c" || kind == "eqs")
      return left.trim() == right.trim();
    if (!kind.empty() && !lists("eq ne ge gt le lt", kind))
      throw Error(formatted("the directive .if{} is not supported", kind.str()));
    const std::int64_t value = symbols.takeNumber(cursor);
    cursor.expectEnd();
    return llvm::StringSwitch<bool>(kind)
        .Case("eq", value == 0)
        .Case("ge", value >= 0)
        .Case("gt", value > 0)
        .Case("le", value <= 0)
        .Case("lt", value < 0)
        .Default(value != 0);
  }

  Sources& sources;
  Program& program;
  Symbols& symbols;
  std::uint64_t budget;
  const unsigned deepest;
  /// Every definition is kept, because a macro may be redefined while it runs.
  std::deque<Macro> definitions;
  /// The current definition of each macro, by its name in lower case.
  llvm::StringMap<const Macro*> macros;
  std::vector<Condition> conditions;
  std::vector<Fault> faults;
  unsigned depth = 0;
  unsigned openMacros = 0;
  std::uint64_t calls = 0;
  bool hasEnded = false;
  bool leavesMacro = false;
};

} // namespace

std::vector<Fault> expand(Sources& sources, Program& program, const Options& limits) {
  return Expander(sources, program, limits).expand();
}

} // namespace gcnregs::input::clrx
