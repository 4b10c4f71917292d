#pragma once

#include "input/clrx/operands.h"
#include "input/clrx/sources.h"
#include "isa/line_assembler.h"

#include <functional>

namespace gcnregs::input::clrx {

struct Section {
  /// In a section of kind `Offsets`, labels are plain numbers instead of addresses.
  enum class Kind : std::uint8_t { Code, Data, Offsets };

  Kind kind = Kind::Data;
  std::string bytes = {};
  std::int64_t base = 0; ///< The value at which an `Offsets` section starts.
  /// The offset and origin of each statement in a `Code` section, in order.
  std::vector<std::pair<Offset, Origin>> statements = {};
};

struct Fault {
  std::string message;
  Origin origin;
};

/// Fills the sections with instructions and data. Invalid input makes the methods throw `Error`.
class Sections {
public:
  Sections(Sources& sources, Symbols& symbols) : sources(sources), symbols(symbols) {}

  /// Makes a section the current one. It is created at first use.
  void enter(const std::string& name, Section::Kind kind);
  void enterOffsets(std::int64_t start);
  [[nodiscard]] const Section* find(const std::string& name) const;
  [[nodiscard]] Value here() const;
  [[nodiscard]] bool isInCode() const { return all.at(current).kind == Section::Kind::Code; }

  /// Encodes an instruction, appends it to the current section, and returns its bytes.
  llvm::StringRef addInstruction(ParsedInstruction parsed, const Processor& target, Origin origin);
  /// Carries out a directive that adds data or moves the location counter. Returns false if the
  /// directive is of another kind.
  bool addData(llvm::StringRef directive, Cursor& cursor, Origin origin);
  /// Fills in the values that depended on later symbols, and returns the errors that this causes.
  std::vector<Fault> finish();

  std::vector<Section> all;

private:
  /// Bytes that `finish` computes again, when all symbols have their values.
  struct Patch {
    Value place;
    size_t size = 0;
    Origin origin;
    std::function<std::string()> make;
  };

  void append(llvm::StringRef bytes, Origin origin, std::int64_t times = 1);
  void addNumbers(Cursor& cursor, unsigned size, Origin origin);
  void addReals(Cursor& cursor, unsigned size, Origin origin);
  void addFill(Cursor& cursor, Origin origin);
  void align(llvm::StringRef directive, Cursor& cursor, Origin origin);
  std::int64_t nextOr(Cursor& cursor, std::int64_t otherwise);
  isa::LineAssembler::Encoded encode(isa::ClrxInstruction instruction,
                                     llvm::ArrayRef<std::int64_t> values);
  std::string encodeFinally(const ParsedInstruction& parsed, Value end, std::string first);

  Sources& sources;
  Symbols& symbols;
  llvm::StringMap<size_t> byName;
  size_t current = 0;
  std::uint64_t total = 0;
  std::vector<Patch> patches;
  const Processor* processor = nullptr;
  std::optional<isa::LineAssembler> assembler;
};

} // namespace gcnregs::input::clrx
