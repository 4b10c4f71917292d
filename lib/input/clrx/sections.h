#pragma once

#include "input/clrx/operands.h"
#include "input/clrx/sources.h"
#include "isa/line_assembler.h"

#include <functional>

namespace gcnregs::input::clrx {

struct Section {
  enum class Kind : std::uint8_t {
    Code,
    Data,
    Offsets
  }; ///< In the last, labels are plain numbers.

  Kind kind = Kind::Data;
  std::string bytes = {};
  std::int64_t base = 0;                                  ///< Of `Offsets`.
  std::vector<std::pair<Offset, Origin>> statements = {}; ///< Of `Code`, in order.
};

struct Fault {
  std::string message;
  Origin origin;
};

/// Fills the sections with instructions and data. All throw `Error`.
class Sections {
public:
  Sections(Sources& sources, Symbols& symbols) : sources(sources), symbols(symbols) {}

  /// Makes a section the current one. It is created at first use.
  void enter(const std::string& name, Section::Kind kind);
  void enterOffsets(std::int64_t start);
  [[nodiscard]] const Section* find(const std::string& name) const;
  [[nodiscard]] Value here() const;
  [[nodiscard]] bool isInCode() const { return all.at(current).kind == Section::Kind::Code; }

  /// Returns its bytes.
  llvm::StringRef addInstruction(ParsedInstruction parsed, const Processor& target, Origin origin);
  /// Returns whether the directive is one that adds data or moves the dot.
  bool addData(llvm::StringRef directive, Cursor& cursor, Origin origin);
  /// Fills in what rested on later symbols.
  std::vector<Fault> finish();

  std::vector<Section> all;

private:
  /// Bytes that are made again at the end.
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
