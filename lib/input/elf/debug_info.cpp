// Reads source lines and variables from a code object's DWARF, through LLVM's `DWARFContext`. A
// function's variables are collected at the first question about that function, and indexed by the
// registers that hold them. Errors in the DWARF are ignored.

#include "input/elf/debug_info.h"

#include "input/bytes.h"

#include <llvm/DebugInfo/DWARF/DWARFCompileUnit.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/DebugInfo/DWARF/LowLevel/DWARFDataExtractorSimple.h>
#include <llvm/DebugInfo/DWARF/LowLevel/DWARFExpression.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/Path.h>

#include <deque>

namespace gcnregs::input {
namespace {

namespace dwarf = llvm::dwarf;
using LineTable = llvm::DWARFDebugLine::LineTable;

/// The address at which the code of a relocatable file is placed. All sections of such a file start
/// at address 0, but LLVM finds a function by its address alone, so they need distinct addresses.
constexpr std::uint64_t kRelocatableBase = 0x1000;

/// A file as if the locations of its variables had been stripped. LLVM decompresses all sections at
/// once, and these are often the largest, though only a listing needs them.
struct WithoutLocations : llvm::object::ELF64LEObjectFile {
  explicit WithoutLocations(llvm::object::ELF64LEObjectFile&& whole)
      : ELFObjectFile(std::move(whole)) {}

  [[nodiscard]] bool isSectionStripped(llvm::object::DataRefImpl section) const override {
    return llvm::expectedToOptional(getSectionName(section)).value_or("").starts_with(".debug_loc");
  }
};

struct PlacedSections : llvm::LoadedObjectInfoHelper<PlacedSections> {
  PlacedSections(const ElfFile& file, const Image& image) : file(&file), image(&image) {}

  [[nodiscard]] std::uint64_t
  getSectionLoadAddress(const llvm::object::SectionRef& section) const override {
    const auto index = static_cast<unsigned>(section.getIndex());
    return file->isRelocatable && file->sections[index].isCode()
               ? kRelocatableBase + image->startOf(index)
               : 0;
  }

  const ElfFile* file;
  const Image* image;
};

// Converts a DWARF register number (AMDGPUUsage, "AMDGPU DWARF Register Mapping"). Vector registers
// have different numbers for waves of 32 and of 64.
isa::Registers registerNumbered(std::uint64_t number) {
  using enum isa::RegisterFile;
  struct Range {
    std::uint64_t number;
    unsigned count;
    isa::RegisterFile file;
    unsigned first = 0;
  };
  for (const Range range : {Range{32, 64, Sgpr}, Range{1088, 42, Sgpr, 64}, Range{1536, 256, Vgpr},
                            Range{2048, 256, Agpr}, Range{2560, 256, Vgpr}, Range{3072, 256, Agpr},
                            Range{3584, 768, Vgpr, 256}})
    if (number - range.number < range.count)
      return {range.file, 1, static_cast<std::uint16_t>(range.first + number - range.number)};
  return {};
}

/// Returns the registers that hold a variable according to a DWARF expression. LLVM 22 writes a
/// register as a base with offset 0, followed by an address space. If the expression does
/// arithmetic, such a base holds some other value, and is left out.
llvm::SmallVector<isa::Registers> registersIn(llvm::ArrayRef<std::uint8_t> expression) {
  llvm::SmallVector<isa::Registers> named;
  llvm::SmallVector<isa::Registers> bases;
  bool computes = false;
  const llvm::DWARFDataExtractorSimple data(expression, true, 8);
  for (const auto& operation : llvm::DWARFExpression(data, 8)) {
    const unsigned code = operation.getCode();
    if (operation.isError())
      break;
    if (code == dwarf::DW_OP_regx)
      named.push_back(registerNumbered(operation.getRawOperand(0)));
    else if (code == dwarf::DW_OP_bregx && operation.getRawOperand(1) == 0)
      bases.push_back(registerNumbered(operation.getRawOperand(0)));
    else
      computes |=
          (code < dwarf::DW_OP_lit0 || code > dwarf::DW_OP_lit31) &&
          !llvm::is_contained<unsigned>({dwarf::DW_OP_swap, dwarf::DW_OP_xderef, dwarf::DW_OP_piece,
                                         dwarf::DW_OP_bit_piece, dwarf::DW_OP_stack_value},
                                        code);
  }
  if (!computes)
    llvm::append_range(named, bases);
  return named;
}

llvm::DWARFAddressRangesVector rangesOf(llvm::DWARFDie die) {
  return llvm::expectedToOptional(die.getAddressRanges())
      .value_or(llvm::DWARFAddressRangesVector());
}

bool isPointer(llvm::DWARFDie die) {
  constexpr unsigned kMostQualifiers = 16; // Damaged DWARF may have a type that refers to itself.
  for (unsigned step = 0; step < kMostQualifiers; ++step) {
    const std::optional<llvm::DWARFFormValue> type = die.findRecursively(dwarf::DW_AT_type);
    die = type ? die.getAttributeValueAsReferencedDie(*type) : llvm::DWARFDie();
    if (!llvm::is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                             dwarf::DW_TAG_restrict_type, dwarf::DW_TAG_volatile_type},
                            die.getTag()))
      break;
  }
  return die.getTag() == dwarf::DW_TAG_pointer_type;
}

/// The functions that lie directly within a unit, or that are inlined directly into a function.
/// LLVM's own search first indexes every inlined call of a unit, which a few findings do not repay.
class InnerFunctions {
public:
  explicit InnerFunctions(llvm::DWARFDie outer) {
    for (llvm::SmallVector<llvm::DWARFDie> scopes{outer}; !scopes.empty();)
      for (const llvm::DWARFDie die : scopes.pop_back_val().children())
        if (!add(die) && die.hasChildren())
          scopes.push_back(die);
    std::ranges::stable_sort(pieces, {}, &Piece::low);
  }

  /// The result is not valid if none of the functions has code at the address.
  [[nodiscard]] llvm::DWARFDie at(std::uint64_t address) const {
    const auto next = std::ranges::upper_bound(pieces, address, {}, &Piece::low);
    return next != pieces.begin() && address < std::prev(next)->high ? std::prev(next)->die
                                                                     : llvm::DWARFDie();
  }

private:
  struct Piece {
    std::uint64_t low;
    std::uint64_t high;
    llvm::DWARFDie die;
  };

  /// Returns whether the entry is a function with code.
  bool add(llvm::DWARFDie die) {
    const size_t before = pieces.size();
    if (die.isSubroutineDIE())
      for (const llvm::DWARFAddressRange& range : rangesOf(die))
        if (range.LowPC < range.HighPC)
          pieces.push_back({range.LowPC, range.HighPC, die});
    return pieces.size() != before;
  }

  std::vector<Piece> pieces;
};

/// The variables of one function, with those of the functions that are inlined in it.
struct Variables {
  struct Stay {
    llvm::DWARFAddressRange range;
    size_t variable = 0;
  };

  std::vector<Variable> all; ///< The variables of outer scopes come first.
  std::multimap<unsigned, Stay> bySlot;
};

} // namespace

class DebugInfo::Reader {
public:
  Reader(Bytes bytes, const ElfFile& file, const Image& image)
      : file(file), image(image), aligned(alignedBuffer(bytes)) {
    if (llvm::errorToBool(llvm::object::ObjectFile::createELFObjectFile(*aligned).moveInto(whole)))
      return;
    if (llvm::isa<llvm::object::ELF64LEObjectFile>(*whole))
      stripped.emplace(llvm::cantFail(llvm::object::ELF64LEObjectFile::create(*aligned)));
    context = open(stripped ? *stripped : *whole);
    // Assembly with `.loc` directives may have a line table but no compile unit.
    if (context->getNumCompileUnits() == 0) {
      llvm::DWARFDataExtractor data(context->getDWARFObj(), context->getDWARFObj().getLineSection(),
                                    true, 8);
      bareTable = llvm::expectedToOptional(
                      bareLines.getOrParseLineTable(data, 0, *context, nullptr, llvm::consumeError))
                      .value_or(nullptr);
    }
  }

  [[nodiscard]] llvm::object::SectionedAddress addressOf(Offset offset) const {
    const auto [section, distance] = image.sectionAt(offset);
    return {file.isRelocatable ? kRelocatableBase + offset
                               : file.sections[section].address + distance,
            section};
  }

  std::vector<SourcePoint> framesAt(Offset offset) {
    const llvm::object::SectionedAddress address = addressOf(offset);
    llvm::DWARFUnit* unit = unitAt(offset, context.get());
    const LineTable* table = tableOf(unit);
    const std::uint32_t index = table != nullptr ? table->lookupAddress(address) : 0;
    if (table == nullptr || index >= table->Rows.size())
      return {};
    const auto& row = table->Rows[index];
    std::vector frames{pointOf(unit, row.File, row.Line, row.Column)};
    for (const llvm::DWARFDie die : inlinedChainAt(offset, context.get())) {
      if (die.getTag() != dwarf::DW_TAG_inlined_subroutine)
        continue;
      std::array<std::uint32_t, 4> call{};
      die.getCallerFrame(call[0], call[1], call[2], call[3]);
      frames.push_back(pointOf(unit, call[0], call[1], call[2]));
    }
    return frames;
  }

  SourcePoint declarationAt(Offset offset) {
    const llvm::SmallVector<llvm::DWARFDie, 4> chain = inlinedChainAt(offset, context.get());
    return chain.empty() ? SourcePoint() : declarationOf(chain.back()).value_or(SourcePoint());
  }

  [[nodiscard]] const CompiledFile* fileNamed(const std::string& path) const {
    const auto found = files.find(path);
    return found == files.end() ? nullptr : &found->second;
  }

  const Variables& variablesAt(Offset offset) {
    if (whole && !withLocations)
      withLocations = open(*whole);
    const llvm::SmallVector<llvm::DWARFDie, 4> chain = inlinedChainAt(offset, withLocations.get());
    const auto [entry, isNew] = variables.try_emplace(chain.empty() ? 0 : chain.back().getOffset());
    std::deque<llvm::DWARFDie> scopes;
    if (isNew && !chain.empty())
      scopes.push_back(chain.back());
    for (; !scopes.empty(); scopes.pop_front())
      for (const llvm::DWARFDie die : scopes.front().children())
        if (die.getTag() == dwarf::DW_TAG_variable ||
            die.getTag() == dwarf::DW_TAG_formal_parameter)
          addVariable(die, entry->second);
        else if (die.hasChildren())
          scopes.push_back(die);
    return entry->second;
  }

private:
  [[nodiscard]] std::unique_ptr<llvm::DWARFContext>
  open(const llvm::object::ObjectFile& object) const {
    const PlacedSections sections(file, image);
    return llvm::DWARFContext::create(object, llvm::DWARFContext::ProcessDebugRelocations::Process,
                                      &sections, "", llvm::consumeError, llvm::consumeError);
  }

  llvm::DWARFUnit* unitAt(Offset offset, llvm::DWARFContext* within) const {
    return within != nullptr ? within->getCompileUnitForCodeAddress(addressOf(offset).Address)
                             : nullptr;
  }

  const LineTable* tableOf(llvm::DWARFUnit* unit) {
    return unit != nullptr ? unit->getContext().getLineTableForUnit(unit) : bareTable;
  }

  /// The functions that hold an instruction, the innermost first.
  llvm::SmallVector<llvm::DWARFDie, 4> inlinedChainAt(Offset offset, llvm::DWARFContext* within) {
    llvm::SmallVector<llvm::DWARFDie, 4> chain;
    llvm::DWARFUnit* unit = unitAt(offset, within);
    const llvm::DWARFDie top =
        unit != nullptr ? unit->getNonSkeletonUnitDIE(false) : llvm::DWARFDie();
    if (!top.isValid())
      return chain;
    auto innerOf = [&](llvm::DWARFDie outer) {
      const InnerFunctions& inner =
          innerFunctions.try_emplace(outer.getDebugInfoEntry(), outer).first->second;
      return inner.at(addressOf(offset).Address);
    };
    for (llvm::DWARFDie die = innerOf(top); die.isValid(); die = innerOf(die))
      chain.push_back(die);
    std::ranges::reverse(chain);
    return chain;
  }

  /// Returns the point for a file index of the line table. If the file is unknown, the line is 0.
  SourcePoint pointOf(llvm::DWARFUnit* unit, std::uint64_t index, unsigned line, unsigned column) {
    const auto [known, isNew] = filesByIndex.try_emplace({unit, index});
    const LineTable* table = isNew ? tableOf(unit) : nullptr;
    const char* folder = unit != nullptr ? unit->getCompilationDir() : nullptr;
    if (std::string name;
        table != nullptr &&
        table->getFileNameByIndex(
            index, folder, llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, name)) {
      llvm::SmallString<128> path(name);
      llvm::sys::path::remove_dots(path);
      const auto& entry = table->Prologue.getFileNameEntry(index);
      known->second =
          &files
               .try_emplace(std::string(path), CompiledFile{std::string(path),
                                                            table->Prologue.ContentTypes.HasMD5
                                                                ? std::optional(entry.Checksum)
                                                                : std::nullopt,
                                                            dwarf::toStringRef(entry.Source)})
               .first->second;
    }
    return {known->second, known->second != nullptr ? line : 0, column};
  }

  std::optional<SourcePoint> declarationOf(llvm::DWARFDie die) {
    const std::optional<llvm::DWARFFormValue> index = die.findRecursively(dwarf::DW_AT_decl_file);
    if (!index)
      return std::nullopt;
    return pointOf(const_cast<llvm::DWARFUnit*>(index->getUnit() != nullptr ? index->getUnit()
                                                                            : die.getDwarfUnit()),
                   dwarf::toUnsigned(index, 0), static_cast<unsigned>(die.getDeclLine()), 0);
  }

  void addVariable(llvm::DWARFDie die, Variables& found) {
    const llvm::StringRef name = die.getShortName();
    const std::optional<SourcePoint> declaration = declarationOf(die);
    if (name.empty() || !declaration)
      return;
    found.all.push_back({name, *declaration, isPointer(die)});
    const auto locations = llvm::expectedToOptional(die.getLocations(dwarf::DW_AT_location));
    for (const llvm::DWARFLocationExpression& location :
         locations.value_or(llvm::DWARFLocationExpressionsVector())) {
      // A location without a range holds in the whole of the variable's scope.
      const llvm::DWARFAddressRangesVector ranges =
          location.Range ? llvm::DWARFAddressRangesVector{*location.Range}
                         : rangesOf(die.getParent());
      for (const isa::Registers reg : registersIn(location.Expr))
        for (const llvm::DWARFAddressRange& range : ranges)
          found.bySlot.insert({slotOf(reg), {range, found.all.size() - 1}});
    }
  }

  const ElfFile& file;
  const Image& image;
  std::unique_ptr<llvm::MemoryBuffer> aligned;
  std::unique_ptr<llvm::object::ObjectFile> whole;
  std::optional<WithoutLocations> stripped;
  std::unique_ptr<llvm::DWARFContext> context;       ///< Null if LLVM cannot open the file.
  std::unique_ptr<llvm::DWARFContext> withLocations; ///< It is opened when variables are wanted.
  std::map<const llvm::DWARFDebugInfoEntry*, InnerFunctions> innerFunctions;
  llvm::DWARFDebugLine bareLines;
  const LineTable* bareTable = nullptr;
  std::map<std::string, CompiledFile> files;
  std::map<std::pair<const llvm::DWARFUnit*, std::uint64_t>, const CompiledFile*> filesByIndex;
  /// The variables of each function, by the offset of the function's DWARF entry.
  std::map<std::uint64_t, Variables> variables;
};

DebugInfo::DebugInfo(Bytes object, const ElfFile& file, const Image& image)
    : reader(std::make_unique<Reader>(object, file, image)) {}

DebugInfo::~DebugInfo() = default;

std::vector<SourcePoint> DebugInfo::framesAt(Offset offset) { return reader->framesAt(offset); }

SourcePoint DebugInfo::declarationAt(Offset offset) { return reader->declarationAt(offset); }

const CompiledFile* DebugInfo::fileNamed(const std::string& path) const {
  return reader->fileNamed(path);
}

std::optional<Variable> DebugInfo::variableIn(isa::Registers reg, Offset offset) {
  const Variables& variables = reader->variablesAt(offset);
  const std::uint64_t address = reader->addressOf(offset).Address;
  for (const auto& [unit, stay] : llvm::make_range(variables.bySlot.equal_range(slotOf(reg))))
    if (stay.range.LowPC <= address && address < stay.range.HighPC)
      return variables.all[stay.variable];
  return std::nullopt;
}

std::optional<Variable> DebugInfo::variableNamed(llvm::StringRef name, SourcePoint point,
                                                 Offset offset) {
  std::optional<Variable> nearest;
  for (const Variable& variable : reader->variablesAt(offset).all)
    if (const SourcePoint place = variable.declaration;
        variable.name == name && place.file == point.file && place.line <= point.line &&
        (!nearest || place.line > nearest->declaration.line))
      nearest = variable;
  return nearest;
}

} // namespace gcnregs::input
