// Finds the kernels and functions of an AMDGPU ELF file. It tries PAL's stages, then the kernel
// descriptors of code object v3 and later, then the legacy formats, and at last treats the symbols
// as bare code. It also checks for signs of lost kernels, and adds source lines from DWARF to
// places.

#include "input/elf/code_object.h"

#include "input/bytes.h"
#include "input/descriptor.h"
#include "input/elf/legacy_kernels.h"
#include "input/elf/pal.h"
#include "input/metadata.h"
#include "isa/encoding.h"
#include "support/format.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/BinaryFormat/ELF.h>

namespace gcnregs::input {
namespace {

using namespace llvm::ELF;

void checkAbi(const ElfFile& file) {
  if (file.osAbi == ELFOSABI_AMDGPU_HSA && file.abiVersion > ELFABIVERSION_AMDGPU_HSA_V6)
    throw Error(
        formatted("code object v{} cannot be read; v2 to v6 are supported", file.abiVersion + 2));
  if (file.sections.empty())
    throw Error("its section headers have been stripped, so its kernels cannot be found");
}

/// Whether the section table or the symbol table has blank entries besides its first. A block of
/// the file that was overwritten with zeros makes such entries, and they parse without an error.
bool hasBlankEntries(const ElfFile& file) {
  return std::ranges::count(file.sections, SHT_NULL, &ElfFile::Section::type) > 1 ||
         std::ranges::count_if(file.symbols, [](const ElfFile::Symbol& symbol) {
           return symbol.name.empty() && symbol.type != STT_SECTION && symbol.type != STT_FILE &&
                  (symbol.isGlobal || symbol.section == 0);
         }) > 1;
}

/// Whether a compiler produced the file. clang records its version through .ident, whereas an
/// assembler records nothing and a linker records only its own name. Without clang, LLVM's code
/// generator is recognised by what it records about each function's registers.
bool isSignedByCompiler(const ElfFile& file) {
  const ElfFile::Section* comment = file.sectionNamed(".comment");
  return (comment != nullptr && asText(comment->bytes).contains("clang version")) ||
         file.sectionNamed(".AMDGPU.gpr_maximums") != nullptr ||
         file.sectionNamed(".AMDGPU.csdata") != nullptr ||
         std::ranges::any_of(file.symbols, [](const ElfFile::Symbol& symbol) {
           return symbol.section == 0 && symbol.name == "amdgpu.max_num_vgpr";
         });
}

/// Sets `byCompiler` on the kernels and functions. A hand-written kernel may be linked with
/// compiled kernels, which are recognised by having a symbol size and a spill count.
void markCompiledCode(const ElfFile& file, Module& module) {
  if (!isSignedByCompiler(file))
    return;
  for (Kernel& function : module.functions)
    function.byCompiler = module.code.functionAt(function.entry)->size != 0;
  const std::span kernels = module.kernels;
  auto looksCompiled = [](const Kernel& kernel) {
    return kernel.code->functionAt(kernel.entry)->size != 0 && kernel.metadata.spilledVgprs;
  };
  const bool tellsApart = std::ranges::any_of(kernels, [&](const Kernel& kernel) {
    return looksCompiled(kernel) && kernel.metadata.vgprsKey == Metadata().vgprsKey;
  });
  for (Kernel& kernel : kernels)
    kernel.byCompiler = !tellsApart || looksCompiled(kernel);
}

} // namespace

CodeObject::CodeObject(Bytes bytes, const Target& target, unsigned waveSize)
    : file(ElfFile::parse(bytes)), image(file), bytes(bytes) {
  checkAbi(file);

  code = image.code({});
  if (file.osAbi == ELFOSABI_AMDGPU_PAL)
    readPalStages(target, waveSize);
  if (kernels.empty() && problems.empty())
    readKernels(target);
  if (kernels.empty() && problems.empty())
    readLegacyKernels(target, waveSize);
  if (kernels.empty() && problems.empty())
    readBareCode(target, waveSize);
  std::ranges::stable_sort(kernels, {}, &Kernel::entry);
  findOtherFunctions();
  markCompiledCode(file, *this);
}

std::vector<std::string> CodeObject::lostKernels() const {
  std::vector<std::string> messages;
  const auto described = static_cast<size_t>(
      llvm::count_if(kernels, [](const Kernel& kernel) { return kernel.descriptor.has_value(); }));
  if (hasBlankEntries(file))
    messages.emplace_back("it is damaged: entries of its sections or symbols are blank");
  // An object that was stripped of all its symbols is read as bare code.
  if (!problems.empty() || !messages.empty() || file.symbols.empty())
    return messages;
  if (described < listedKernels.size()) {
    llvm::DenseSet<llvm::StringRef> known;
    for (const Kernel& kernel : kernels)
      if (kernel.descriptor)
        known.insert(kernel.name);
    for (const llvm::StringRef name : listedKernels)
      if (known.insert(name).second)
        messages.push_back(
            formatted("its metadata lists the kernel '{0}', but no descriptor '{0}.kd' was found",
                      name.str()));
  }
  // Code object v2 may lack metadata, but each of its kernels starts with an aligned header, so
  // count the headers.
  if (llvm::any_of(code.functions, [](const auto& function) { return function.headerSize != 0; }) ||
      described == 0) {
    size_t headers = 0;
    for (size_t at = 0; at < code.bytes.size(); at += kEntryAlignment)
      headers += isKernelHeader(code.bytes.subspan(at)) ? 1 : 0;
    if (headers > described)
      messages.emplace_back("its code has the header of a kernel that no symbol names");
  }
  return messages;
}

bool CodeObject::isInCode(std::int64_t place) const {
  return place % 4 == 0 && code.functionAt(place) != nullptr;
}

void CodeObject::readKernels(const Target& target) {
  std::vector<MetadataEntry> metadata;
  for (const ElfFile::Note& note : file.notes)
    if (note.owner == "AMDGPU" && note.type == NT_AMDGPU_METADATA)
      std::ranges::move(readMetadata(note.bytes), std::back_inserter(metadata));
  llvm::DenseMap<llvm::StringRef, const Metadata*> bySymbol;
  llvm::DenseMap<llvm::StringRef, const Metadata*> byName;
  for (const MetadataEntry& entry : metadata) {
    bySymbol[entry.symbol] = byName[entry.name] = &entry.values;
    listedKernels.push_back(entry.name);
  }

  std::vector<FunctionSymbol> entries;
  for (const ElfFile::Symbol& symbol : file.symbols) {
    llvm::StringRef name = symbol.name;
    const bool isDescriptor =
        name.consume_back(".kd") || (symbol.type == STT_OBJECT && bySymbol.contains(symbol.name));
    if (symbol.section == 0 || !isDescriptor)
      continue;
    Kernel kernel;
    kernel.name = name;
    kernel.target = target;
    readKernelDescriptor(file.bytesFrom(symbol), kernel);
    if (const Metadata* own = bySymbol.lookup_or(symbol.name, byName.lookup(name)))
      kernel.metadata = *own;
    std::int64_t entry = image.followRelative(symbol, kDescriptorEntryField);
    // If the source wrote the distance to the entry as a plain number, the distance is right only
    // after the linker has placed the sections.
    if (!isInCode(entry) && file.isRelocatable)
      if (const auto label = std::ranges::find(file.symbols, name, &ElfFile::Symbol::name);
          label != file.symbols.end() && isInCode(image.placeOf(*label))) {
        entry = image.placeOf(*label);
        assumptions.push_back(
            formatted("the descriptor of '{}' gives its entry as a number, which only "
                      "a linked file can confirm; the label of that name is taken for the entry",
                      kernel.name));
      }
    kernel.descriptorMisalignment =
        (file.sections[symbol.section].address + symbol.offset) % kDescriptorAlignment;
    if (isInCode(entry)) {
      const auto [section, distance] = image.sectionAt(static_cast<Offset>(entry));
      kernel.entryMisalignment = (file.sections[section].address + distance) % kEntryAlignment;
    }
    addKernel(std::move(kernel), entry, entries);
  }
  if (!entries.empty())
    code = image.code(entries);
}

bool CodeObject::addKernel(Kernel kernel, std::int64_t entry,
                           std::vector<FunctionSymbol>& entries) {
  if (!isInCode(entry)) {
    problems.push_back(formatted("kernel '{0}' has a descriptor but no code: is there a label "
                                 "'{0}' before its first instruction, in a code section?",
                                 kernel.name));
    return false;
  }
  kernel.code = &code;
  kernel.entry = static_cast<Offset>(entry);
  entries.push_back({kernel.name, kernel.entry});
  kernels.push_back(std::move(kernel));
  return true;
}

void CodeObject::readPalStages(const Target& target, unsigned waveSize) {
  std::vector<FunctionSymbol> entries;
  for (auto& [key, kernel] : findPalStages(file, target, waveSize)) {
    const auto symbol = std::ranges::find(file.symbols, kernel.name, &ElfFile::Symbol::name);
    stages[kernel.name] = key;
    addKernel(std::move(kernel), symbol == file.symbols.end() ? -1 : image.placeOf(*symbol),
              entries);
  }
  code = image.code(entries);
}

void CodeObject::readLegacyKernels(const Target& target, unsigned waveSize) {
  std::vector<FunctionSymbol> entries;
  for (auto& [kernel, symbol, headerSize, configOffset] :
       findLegacyKernels(file, target, waveSize)) {
    const std::int64_t start = image.placeOf(symbol);
    const auto entry = static_cast<std::int64_t>(start + headerSize);
    if (configOffset)
      configOffsets[kernel.name] = *configOffset;
    if (!addKernel(std::move(kernel), entry, entries) || headerSize == 0)
      continue;
    entries.back().headerSize = static_cast<Offset>(headerSize);
    // This unnamed entry makes the preceding function end at the header.
    entries.push_back({"", static_cast<Offset>(start)});
  }
  code = image.code(entries);
  for (const ElfFile::Note& note : file.notes)
    if (note.owner == "AMD" && note.type == NT_AMD_HSA_METADATA)
      addMetadataV2(asText(note.bytes));
}

void CodeObject::addMetadataV2(llvm::StringRef yaml) {
  if (!readMetadataV2(yaml, kernels))
    assumptions.emplace_back(
        "its YAML metadata was not understood, so workgroup sizes are not checked");
}

// Reads a file that has no descriptors. Each function, global label and start of a section is taken
// for a kernel.
void CodeObject::readBareCode(const Target& target, unsigned waveSize) {
  std::vector<FunctionSymbol> entries;
  for (const ElfFile::Symbol& symbol : file.symbols)
    if (!symbol.name.empty() && symbol.type != STT_OBJECT && isInCode(image.placeOf(symbol)) &&
        (symbol.isGlobal || symbol.type == STT_FUNC || symbol.offset == 0))
      entries.push_back({symbol.name.str(), static_cast<Offset>(image.placeOf(symbol))});
  code = image.code(entries);
  for (const FunctionSymbol& function : code.functions) {
    const Bytes bytes = code.bytes.subspan(function.start, function.limit - function.start);
    if (isa::sizeWithoutPadding(bytes) == 0)
      continue;
    Kernel& kernel = kernels.emplace_back();
    kernel.name = function.name;
    kernel.target = target;
    describeAtUnstatedWaveSize(kernel, waveSize, target.processor->defaultWaveSize(),
                               [](Kernel&) {});
    kernel.code = &code;
    kernel.entry = function.start;
  }
}

void CodeObject::findOtherFunctions() {
  if (kernels.empty())
    return;
  std::map<Offset, llvm::StringRef> names;
  for (const ElfFile::Symbol& symbol : file.symbols)
    if (const std::int64_t place = image.placeOf(symbol);
        (symbol.type == STT_FUNC || (symbol.type == STT_NOTYPE && symbol.isGlobal)) &&
        isInCode(place))
      names.try_emplace(static_cast<Offset>(place), symbol.name);
  for (const Kernel& kernel : kernels)
    names.erase(kernel.entry);
  for (const auto& [entry, name] : names) {
    if (isDescriptorAt(entry))
      continue;
    // A function does not state its wave size, so guess the size of the kernel before it.
    const auto next = std::ranges::upper_bound(kernels, entry, {}, &Kernel::entry);
    const Kernel& neighbour = next == kernels.begin() ? *next : *std::prev(next);
    Kernel& function = functions.emplace_back();
    function.name = name;
    function.target = neighbour.target;
    function.waveSize = neighbour.waveSize;
    function.isWaveSizeGuessed = true;
    function.code = &code;
    function.entry = entry;
    function.isFunction = true;
  }
}

std::string CodeObject::constantData() const {
  constexpr size_t kDescriptorSize = 64;
  std::map<unsigned, std::string> sections;
  // The assembler makes .eh_frame from the `.cfi` directives, so it follows any edit of the code.
  for (const auto [index, section] : llvm::enumerate(file.sections))
    if (section.type == SHT_PROGBITS && (section.flags & SHF_ALLOC) != 0 && !section.isCode() &&
        section.name != ".eh_frame")
      sections[index] = asText(section.bytes);
  for (const ElfFile::Symbol& symbol : file.symbols)
    if (const auto section = sections.find(symbol.section); section != sections.end() &&
                                                            symbol.name.ends_with(".kd") &&
                                                            symbol.offset < section->second.size())
      section->second.replace(symbol.offset, kDescriptorSize, kDescriptorSize, '\0');
  std::string data;
  for (const auto& [index, text] : sections)
    data += text;
  return data;
}

// The loader copies only segments, and refuses a file that has none (ExecutableImpl::LoadSegmentsV2
// in ROCR-Runtime's loader/executable.cpp). The drivers of PAL and Mesa link objects themselves.
std::string obstacleToLoading(Bytes bytes, bool isLinkerInput) {
  const ElfFile file = ElfFile::parse(bytes);
  if (file.osAbi != ELFOSABI_AMDGPU_HSA || (file.isRelocatable && isLinkerInput) ||
      std::ranges::count(file.segments, PT_LOAD, &ElfFile::Segment::type) != 0)
    return "";
  return file.isRelocatable
             ? "it has not been linked, so no loader takes it; link it with 'ld.lld -shared'"
             : "it has no loadable segment, so no loader takes it; link it with 'ld.lld -shared'";
}

std::vector<Place> CodeObject::locate(std::span<const Query> queries, isa::DecoderPool& decoders) {
  std::vector<Place> places = Module::locate(queries, decoders);
  for (auto [query, place] : llvm::zip(queries, places))
    addCompiledLines(query, place);
  return places;
}

void CodeObject::addCompiledLines(const Query& query, Place& place) {
  const Offset* offset = std::get_if<Offset>(&query.anchor);
  // A setting is shown at the kernel's first line.
  std::vector<Note> lines = sourceLinesOf(offset != nullptr ? *offset : query.kernel->entry);
  if (!lines.empty())
    place.source = lines.back().location;
  if (offset != nullptr)
    place.compiledFrom = std::move(lines);
  // From LLVM 23 on, a kernel's first instruction may belong to a line of the kernel's body.
  if (offset == nullptr && place.source)
    if (const SourcePoint head = dwarf->declarationAt(query.kernel->entry); head.line != 0) {
      place.source->file = head.file->path;
      place.source->line = head.line;
      place.source->column = head.column;
    }
}

std::multimap<Offset, std::string> CodeObject::labels() const {
  std::multimap<Offset, std::string> labels;
  for (const ElfFile::Symbol& symbol : file.symbols)
    if (symbol.type == llvm::ELF::STT_NOTYPE && !symbol.name.empty() &&
        isInCode(image.placeOf(symbol)))
      labels.emplace(static_cast<Offset>(image.placeOf(symbol)), symbol.name);
  return labels;
}

bool CodeObject::hasDebugInfo() const { return file.sectionNamed(".debug_line") != nullptr; }

std::vector<Location> CodeObject::linesOf(std::span<const Offset> offsets) {
  std::vector<Location> lines(offsets.size());
  for (size_t index = 0; index < offsets.size(); ++index)
    if (std::vector<Note> notes = sourceLinesOf(offsets[index]); !notes.empty())
      lines[index] = std::move(notes.front().location);
  return lines;
}

DebugInfo* CodeObject::debugInfo() {
  if (!dwarf && hasDebugInfo())
    dwarf.emplace(bytes, file, image);
  return dwarf ? &*dwarf : nullptr;
}

std::vector<Note> CodeObject::sourceLinesOf(Offset offset) {
  std::vector<Note> notes;
  if (debugInfo() == nullptr)
    return notes;
  for (const auto [index, frame] : llvm::enumerate(dwarf->framesAt(offset))) {
    if (frame.line == 0)
      continue;
    Note& note = notes.emplace_back();
    note.message = index == 0 ? "compiled from here" : "inlined from a call here";
    note.location.file = frame.file->path;
    note.location.line = frame.line;
    note.location.column = frame.column;
    note.kind = Note::Kind::CompiledLine;
  }
  return notes;
}

} // namespace gcnregs::input
