// Recognises compiler output, and blanks the harmless statements in it that the linked LLVM
// rejects. A compiler writes one statement per line and no macros, so each line can be judged by
// its text.

#include "input/assembly/compiler_output.h"

#include "support/scanner.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace gcnregs::input {
namespace {

using llvm::StringRef;

bool containsAny(StringRef text, std::initializer_list<StringRef> parts) {
  return llvm::any_of(parts, [&](StringRef part) { return text.contains(part); });
}

/// Whether a directive's name suggests a setting that a rule or a register count depends on.
bool mayBearOnRules(StringRef name) {
  return containsAny(name, {"gpr",       "regist",    "vcc",       "xnack", "next_free", "accum",
                            "reserve",   "alloc",     "granul",    "waves", "wave32",    "wave64",
                            "wave_size", "wavefront", "segment",   "lds",   "scratch",   "stack",
                            "private",   "shared",    "kernarg",   "user_", "system_",   "group",
                            "workitem",  "tg_split",  "occupancy", "kernel"});
}

/// Whether the directive only describes the code to a debugger.
bool isDebugDirective(StringRef name) {
  return name.starts_with(".cfi_") || name == ".loc" || name.starts_with(".loc_");
}

/// Whether a directive might emit code. Its name would then suggest data or instructions, or its
/// operands would look like an instruction or an encoding.
bool mayMakeCode(StringRef name, StringRef operands) {
  static const llvm::Regex data(
      "[._](inst|insn|instr|instruction|code|nops?|raw|emit|fill|pad|data|incbin|include|dc|"
      "[0-9]*(byte|short|int|long|quad|octa|[dhqx]?word)s?)[0-9]*($|[._])");
  static const llvm::Regex code(
      "(^|[^[:alnum:]_.$])([vsa]([0-9]+|\\[)|(v|s|ds|flat|global|buffer|scratch|image)_[a-z]|"
      "0x[[:xdigit:]]{5}|[0-9]{6})");
  return data.match(name) || code.match(operands);
}

class Blanker {
public:
  explicit Blanker(std::string& text) : text(text) {}

  std::vector<std::string> names;

  void mend(const AssemblerError& error) {
    const StringRef line = lineAt(error.position.offset);
    const std::string name = llvm::getToken(line).first.str();
    if (error.message == "invalid HSA metadata")
      return blankDescriptiveKeys();
    if (!name.starts_with('.')) // The line is an instruction, or has been blanked already.
      return;
    if (name == ".set")
      return blankSymbol(line);
    // Frame directives depend on one another, so all debug directives are blanked together.
    if (isDebugDirective(name))
      return blankAll(name, [](StringRef other, StringRef) { return isDebugDirective(other); });
    const bool isField = StringRef(name).starts_with(".amdhsa_");
    if (mayBearOnRules(name) || (!isField && error.message != "unknown directive"))
      return;
    blankBlocks(name);
    blankAll(name, [&](StringRef other, StringRef operands) {
      return other == name && (isField || !mayMakeCode(name, operands));
    });
  }

private:
  [[nodiscard]] StringRef lineAt(size_t offset) const {
    const StringRef all = text;
    return all.slice(all.take_front(offset).rfind('\n') + 1, all.find('\n', offset));
  }

  void blank(StringRef part, const std::string& name) {
    const auto start = text.begin() + (part.data() - text.data());
    std::replace_if(start, start + std::ssize(part), [](char c) { return c != '\n'; }, ' ');
    if (!llvm::is_contained(names, name))
      names.push_back(name);
  }

  void blankAll(const std::string& name,
                llvm::function_ref<bool(StringRef, StringRef)> isHarmless) {
    for (const StringRef line : llvm::split(text, '\n'))
      if (const auto [word, operands] = llvm::getToken(firstStatementOf(line, Dialect::Llvm));
          isHarmless(word, operands))
        blank(line, name);
  }

  /// Blanks each block from `.name` to `.end_name`, whose contents need not be assembly at all.
  void blankBlocks(const std::string& name) {
    const std::string end = ".end_" + name.substr(1);
    const char* start = nullptr;
    for (const StringRef line : llvm::split(text, '\n')) {
      const StringRef word = llvm::getToken(line).first;
      if (word == name)
        start = line.data();
      else if (word == end && start != nullptr)
        blank({start, static_cast<size_t>(line.end() - start)}, name);
      if (word == end || word.starts_with(".amdhsa_") ||
          (!word.starts_with(".") && !word.ends_with(":") && mayMakeCode("", word)))
        start = nullptr;
    }
  }

  /// Blanks a `.set` directive, unless the symbol is set more than once. A count that depends on
  /// the symbol then fails as undefined, rather than silently using an earlier value.
  void blankSymbol(StringRef line) {
    const StringRef start = line.take_front(line.find(',') + 1).ltrim();
    if (!start.empty() && StringRef(text).count(start) == 1)
      blank(line, start.drop_back().str());
  }

  /// Blanks `.args` and `.language` in the metadata, because LLVM rejects a kind of argument or a
  /// language that it does not know.
  void blankDescriptiveKeys() {
    size_t keyColumn = StringRef::npos;
    for (const StringRef line :
         llvm::split(StringRef(text).substr(text.find(".amdgpu_metadata")), '\n')) {
      const size_t column = line.find_first_not_of(" -");
      const StringRef rest = line.substr(column);
      if (keyColumn != StringRef::npos && column > keyColumn) {
        blank(line, "the metadata's .args and .language");
        continue;
      }
      const bool isDescriptive = rest.starts_with(".args:") || rest.starts_with(".language:");
      keyColumn = isDescriptive ? column : StringRef::npos;
      if (isDescriptive)
        blank(rest, "the metadata's .args and .language");
    }
  }

  std::string& text;
};

} // namespace

bool isCompilerOutput(StringRef text) {
  return clangVersionOf(text) != 0 ||
         containsAny(text, {"; -- Begin function ", ".AMDGPU.csdata", ".AMDGPU.gpr_maximums"});
}

unsigned clangVersionOf(StringRef text) {
  StringRef number = text.rsplit(".ident").second.split('\n').first.split("clang version ").second;
  unsigned version = 0;
  return number.consumeInteger(10, version) ? 0 : version;
}

std::vector<std::string> blankHarmlessStatements(std::string& text, const Assembly& assembly) {
  Blanker blanker(text);
  for (const AssemblerError& error : assembly.errors)
    if (error.position.buffer == 1)
      blanker.mend(error);
  return std::move(blanker.names);
}

} // namespace gcnregs::input
