// Reads a source in LLVM's syntax. The source is preprocessed if necessary, assembled, and then
// read as the code object that it became. `SourceModule` adds what only the source knows: the exact
// declared register counts, and where everything was written.

#include "input/assembly/source.h"

#include "input/assembly/branch_probe.h"
#include "input/assembly/causes.h"
#include "input/assembly/compiler_output.h"
#include "input/assembly/hints.h"
#include "input/assembly/metadata_text.h"
#include "input/assembly/mode.h"
#include "input/assembly/preprocessor.h"
#include "input/bytes.h"
#include "input/elf/code_object.h"
#include "input/elf/legacy_kernels.h"
#include "input/elf/pal.h"
#include "input/format.h"
#include "input/metadata.h"
#include "isa/llvm_target.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace gcnregs::input {
namespace {

/// Runs the assembler again if a position lies in an expansion not yet traced.
void trace(const std::vector<Position>& positions, const Source& source, Attempt& attempt) {
  SourceMap& sources = attempt.assembly.sources;
  std::set<unsigned> untraced;
  for (const Position position : positions)
    if (const unsigned buffer = sources.enclosingExpansion(position);
        buffer != 0 && !sources.expansions.contains(buffer))
      untraced.insert(buffer);
  if (!untraced.empty())
    sources.expansions.merge(assemble(source, attempt.mode, untraced).sources.expansions);
}

std::vector<Place> placesOf(const std::vector<Position>& positions, const Source& source,
                            Attempt& attempt) {
  trace(positions, source, attempt);
  SourceMap& sources = attempt.assembly.sources;
  std::vector<Place> places;
  places.reserve(positions.size());
  for (const Position position : positions)
    places.push_back(sources.placeOf(position));
  return places;
}

std::vector<Finding> errorsOf(const Source& source, Attempt& attempt,
                              const std::optional<Preprocessed>& preprocessed) {
  std::vector<Finding> findings;
  for (const AssemblerError& error : attempt.assembly.errors) {
    const std::vector<Hint> hints = hintsFor(error, attempt);
    std::vector<Position> positions{error.position};
    for (const Hint& hint : hints)
      positions.push_back(hint.position ? hint.position : error.position);
    std::vector<Place> places = placesOf(positions, source, attempt);
    for (Place& place : places)
      if (preprocessed)
        preprocessed->restore(place);

    Finding& finding = findings.emplace_back();
    finding.message = finding.predicate = error.message;
    finding.target = attempt.mode.target.id();
    finding.location = places.front().location;
    finding.notes = std::move(places.front().context);
    for (size_t index = 0; index < hints.size(); ++index)
      finding.notes.push_back({hints[index].message, places[index + 1].location});
  }
  return findings;
}

Declared declaredBy(const KernelBlock& block, const Attempt& attempt) {
  // An omitted `.amdhsa_reserve_*` directive defaults to reserving (AMDGPUUsage, ".amdhsa_kernel").
  return {.vgprs = block.valueOf(Field::Vgprs).value_or(0),
          .sgprs = block.valueOf(Field::Sgprs).value_or(0),
          .reserved = {.vcc = block.valueOf(Field::ReserveVcc) != 0,
                       .flatScratch = block.valueOf(Field::ReserveFlatScratch) != 0,
                       .xnackMask = attempt.mode.target.mayUseXnack()}};
}

class SourceModule : public CodeObject {
public:
  SourceModule(Source source, std::unique_ptr<Attempt> run, std::optional<Preprocessed> origin)
      : CodeObject(asBytes({run->assembly.object.data(), run->assembly.object.size()}),
                   run->mode.target, run->mode.isWaveSizeGuessed ? 0 : run->mode.waveSize),
        source(std::move(source)), attempt(std::move(run)), preprocessed(std::move(origin)) {
    const Assembly& assembly = attempt->assembly;
    std::map<Position, const KernelBlock*> headers;
    for (const KernelBlock& block : assembly.kernels) {
      if (block.isHeader)
        headers[block.directives.at(Field::Descriptor).position] = &block;
      else
        blocks[block.name] = &block;
    }
    for (Kernel& kernel : kernels) {
      if (const KernelBlock* block = blocks.lookup(kernel.name)) {
        kernel.declared = declaredBy(*block, *attempt);
      } else if (const Offset size = code.functionAt(kernel.entry)->headerSize; size != 0) {
        blocks[kernel.name] = headers[positionOf(kernel.entry - size)];
        kernel.declaresBlocks = true;
      }
    }
    findNarrowSpellings();
    for (const Statement& statement : assembly.statements)
      if (statement.isInlineAssembly)
        code.inlineAssembly.insert(offsetOf(statement));
    code.marksInlineAssembly = true;
    code.names = std::move(attempt->assembly.names);
    for (auto [spelling, section] : llvm::zip(code.names.spellings, assembly.spellingSections))
      spelling.offset += image.startOf(section);
    code.names.finish();
    syntax = Syntax::Llvm;
    texts = assembly.sources.files();
    if (preprocessed)
      texts.insert(texts.erase(texts.begin()), preprocessed->files.begin(),
                   preprocessed->files.end());
    if (assembly.metadataV2)
      addMetadataV2(assembly.sources.textFrom(*assembly.metadataV2).split(kEndOfMetadataV2).first);
  }

  std::vector<Place> locate(std::span<const Query> queries, isa::DecoderPool&) override {
    std::vector<Position> positions;
    for (const auto& [kernel, anchor] : queries) {
      if (const Offset* offset = std::get_if<Offset>(&anchor))
        positions.push_back(positionOf(*offset));
      else if (const NameId* name = std::get_if<NameId>(&anchor))
        positions.push_back(attempt->assembly.definitions[static_cast<size_t>(*name)]);
      else
        positions.push_back(positionOf(*kernel, std::get<Field>(anchor)));
    }
    std::vector<Place> places = placesOf(positions, source, *attempt);
    for (size_t index = 0; index < places.size(); ++index) {
      if (const Offset* offset = std::get_if<Offset>(&queries[index].anchor)) {
        Location inCode = codeLocation(code, *offset);
        places[index].location.symbol = std::move(inCode.symbol);
        places[index].location.offset = inCode.offset;
      } else if (const Field* field = std::get_if<Field>(&queries[index].anchor)) {
        places[index].isSetting = static_cast<bool>(settingOf(*queries[index].kernel, *field));
      }
      if (preprocessed)
        preprocessed->restore(places[index]);
      addCompiledLines(queries[index], places[index]);
    }
    return places;
  }

  std::vector<Location> linesOf(std::span<const Offset> offsets) override {
    std::vector<Position> positions;
    for (const Offset offset : offsets)
      positions.push_back(positionOf(offset));
    trace(positions, source, *attempt);
    std::vector<Location> lines(positions.size());
    for (size_t index = 0; index < lines.size(); ++index) {
      const unsigned line = attempt->assembly.sources.lineInMainFile(positions[index]);
      lines[index].line = preprocessed ? preprocessed->lineInMainFile(line) : line;
    }
    return lines;
  }

  [[nodiscard]] std::multimap<Offset, std::string> labels() const override {
    std::multimap<Offset, std::string> labels;
    for (const auto& [name, section, offset] : attempt->assembly.labels)
      labels.emplace(static_cast<Offset>(image.startOf(section) + offset), name);
    return labels;
  }

  [[nodiscard]] std::vector<Offset> statementStarts() const override {
    std::vector<Offset> starts;
    for (const Statement& statement : attempt->assembly.statements)
      if (file.sections[statement.section].isCode())
        starts.push_back(offsetOf(statement));
    return starts;
  }

  [[nodiscard]] bool isDescriptorAt(Offset offset) const override {
    return CodeObject::isDescriptorAt(offset) ||
           attempt->assembly.sources.textFrom(positionOf(offset))
               .starts_with_insensitive(".amdhsa_kernel");
  }

private:
  [[nodiscard]] Offset offsetOf(const Statement& statement) const {
    return static_cast<Offset>(image.startOf(statement.section) + statement.offset);
  }

  /// Finds the instructions that are spelled for wave32 only, if a kernel has waves of 64. The
  /// source was assembled with the spellings of both wave sizes allowed, but a lane mask that is
  /// written as one SGPR takes two in a wave of 64. So the source is assembled again for wave64
  /// alone, and the lines that fail are recorded.
  void findNarrowSpellings() {
    AssemblerMode mode = attempt->mode;
    if (std::exchange(mode.waveSize, 64) != 0 || !mode.target.processor->supportsWaveSize(32) ||
        std::ranges::count(kernels, 64U, &Kernel::waveSize) == 0)
      return;
    const std::vector<Statement>& statements = attempt->assembly.statements;
    SourceMap& sources = attempt->assembly.sources;
    auto lineOf = [&](Position position) { return sources.lineAt(position).data(); };
    std::set<const char*> lines;
    for (const AssemblerError& error : assemble(source, mode).errors)
      if (error.position && error.position.buffer <= sources.manager().getNumBuffers())
        lines.insert(lineOf(error.position));
    for (size_t index = 0; !lines.empty() && index < statements.size(); ++index)
      if (lines.contains(lineOf(statements[index].position)))
        code.narrowSpellings.insert(offsetOf(statements[index]));
  }

  [[nodiscard]] Position positionOf(Offset offset) const {
    return statementAt(image.sectionAt(offset));
  }

  [[nodiscard]] Position statementAt(std::pair<unsigned, std::uint64_t> place) const {
    const std::vector<Statement>& statements = attempt->assembly.statements;
    const auto next =
        std::ranges::upper_bound(statements, place, {}, [](const Statement& statement) {
          return std::pair(statement.section, statement.offset);
        });
    return next == statements.begin() ? Position() : std::prev(next)->position;
  }

  /// Returns the position at which a field is written, or an unset position if the source omits it.
  Position settingOf(const Kernel& kernel, Field field) {
    if (const Position block = attempt->assembly.palMetadata; block && stages.contains(kernel.name))
      return {block.buffer, block.offset + findPalSetting(attempt->assembly.sources.textFrom(block),
                                                          stages.at(kernel.name), field)};
    if (const llvm::StringRef key = metadataKeyOf(field); !key.empty())
      if (const Position position = metadataPosition(kernel, key))
        return position;
    const KernelBlock* block = blocks.lookup(kernel.name);
    return block != nullptr && block->directives.contains(field)
               ? block->directives.at(field).position
               : Position();
  }

  /// A setting that was left to its default is shown at the start of its block.
  Position positionOf(const Kernel& kernel, Field field) {
    if (const Position position = settingOf(kernel, field))
      return position;
    const KernelBlock* block = blocks.lookup(kernel.name);
    if (const auto config = configOffsets.find(kernel.name); config != configOffsets.end())
      return statementAt(
          {file.sectionNamed(kMesaConfigSection) - file.sections.data(), config->second});
    if (block == nullptr)
      return positionOf(kernel.entry);
    return block->directives.at(Field::Descriptor).position;
  }

  Position metadataPosition(const Kernel& kernel, llvm::StringRef key) {
    if (metadataEntries.empty()) {
      for (const Position block : attempt->assembly.metadataBlocks) {
        for (MetadataText::Entry& entry :
             MetadataText::parse(attempt->assembly.sources.textFrom(block)).kernels) {
          metadataEntries.try_emplace(entry.name + ".kd", block, entry);
          metadataEntries[entry.symbol] = {block, entry};
        }
      }
    }
    const auto found = metadataEntries.find(kernel.name + ".kd");
    if (found == metadataEntries.end() || !found->second.second.keys.contains(key))
      return {};
    const auto& [block, entry] = found->second;
    return {block.buffer, block.offset + entry.keys.at(key)};
  }

  Source source;
  std::unique_ptr<Attempt> attempt;
  std::optional<Preprocessed> preprocessed;
  llvm::StringMap<const KernelBlock*> blocks;
  llvm::StringMap<std::pair<Position, MetadataText::Entry>> metadataEntries;
};

/// Blanks the harmless statements that only a newer LLVM knows, and assembles the source again.
/// Returns the names of what was blanked.
std::vector<std::string> passOverNewSpellings(Source& source, const TargetRequest& request,
                                              Attempt& attempt) {
  constexpr unsigned kMostRounds = 16;
  std::vector<std::string> passedOver;
  for (unsigned round = 0; round < kMostRounds && !attempt.assembly.errors.empty(); ++round) {
    const std::vector<std::string> names = blankHarmlessStatements(source.text, attempt.assembly);
    if (names.empty())
      break;
    llvm::append_range(passedOver, names);
    attempt = assembleInRightMode(source, request);
  }
  return passedOver;
}

/// Throws `Error` if the first assembler error seems to be syntax from a clang that is newer than
/// the linked LLVM. Such a source may well be correct, so it is refused rather than reported as
/// faulty.
void refuseIfTooNew(const Source& source, const Attempt& attempt, const Finding& first) {
  const unsigned version = clangVersionOf(source.text);
  const AssemblerError& error = attempt.assembly.errors.front();
  const std::optional<Target> stated = guessTarget(source.text);
  const bool isUnknown = llvm::any_of(
      std::array{"unknown", "invalid instruction", "not supported", "operand", "expected newline"},
      [&](llvm::StringRef part) { return llvm::StringRef(error.message).contains(part); });
  if (version > isa::kLlvmVersion && isUnknown && stated &&
      stated->processor == attempt.mode.target.processor &&
      !findCause(error, first.location.text, *stated->processor))
    throw Error(formatted("line {}, '{}': {}; clang {} wrote it, but this gcnregs has LLVM {}, so "
                          "check the code object, or build gcnregs with LLVM {}",
                          first.location.line, llvm::StringRef(first.location.text).trim().str(),
                          error.message, version, isa::kLlvmVersion, version));
}

} // namespace

void requireWholeNumbers(std::span<const Definition> definitions) {
  for (const Definition& definition : definitions)
    if (definition.text)
      throw Error(formatted("a symbol is defined as NAME=VALUE with a whole number, not '{}={}'; "
                            "only a source named *.S takes text",
                            definition.name, *definition.text));
}

SourceResult readSource(llvm::StringRef text, const std::string& name, const Options& options,
                        const TargetRequest& request) {
  text.consume_front(kByteOrderMark);
  std::optional<Preprocessed> preprocessed;
  if (needsPreprocessor(name, text, options))
    preprocessed.emplace(name, text, options,
                         request.combinedWith(guessTarget(text)).value_or(Target()).processor);
  else
    requireWholeNumbers(options.definitions);
  Source source{name, preprocessed ? std::move(preprocessed->text) : text.str(),
                options.includeDirectories, options.definitions, options};
  if (const llvm::StringRef folder = llvm::sys::path::parent_path(name); !folder.empty())
    source.includeDirectories.insert(source.includeDirectories.begin(), folder.str());

  auto attempt = std::make_unique<Attempt>(assembleInRightMode(source, request));
  const Assembly& assembly = attempt->assembly;
  std::vector<std::string> assumptions;
  if (!assembly.errors.empty() && isCompilerOutput(source.text))
    if (const auto names = passOverNewSpellings(source, request, *attempt); !names.empty())
      assumptions.push_back(formatted("a compiler wrote it, so what LLVM {} does not know is taken "
                                      "to bear on no rule, and passed over: {}",
                                      isa::kLlvmVersion, llvm::join(names, ", ")));
  SourceResult result{nullptr, errorsOf(source, *attempt, preprocessed), attempt->mode.target,
                      assembly.targetId || assembly.isaVersion};
  if (assembly.preprocessorLine) {
    const Location line = attempt->assembly.sources.placeOf(assembly.preprocessorLine).location;
    const std::string doubt = formatted("'{}' needs the C preprocessor",
                                        llvm::StringRef(line.text).trim().take_front(60).str());
    if (!result.errors.empty())
      throw Error(doubt + ", which reads only a source named *.S and what that has in #include");
    assumptions.push_back(doubt + ", and is taken for a comment, as llvm-mc takes it");
  }
  if (!result.errors.empty()) {
    refuseIfTooNew(source, *attempt, result.errors.front());
    for (const SourceText& file : assembly.sources.files())
      result.filesRead.push_back(file.name);
    if (preprocessed)
      for (const SourceText& header : preprocessed->files)
        result.filesRead.push_back(header.name);
    return result;
  }
  for (const unsigned buffer : assembly.includedBuffers) {
    const llvm::MemoryBuffer& file = *attempt->assembly.sources.manager().getMemoryBuffer(buffer);
    requireIntactInclude(file.getBufferIdentifier().str(), file.getBuffer());
  }
  if (preprocessed)
    for (const SourceText& header : preprocessed->files)
      requireIntactInclude(header.name, header.text);
  result.skippedComments = findSkippedComments(source, *attempt, preprocessed);
  result.module = std::make_unique<SourceModule>(std::move(source), std::move(attempt),
                                                 std::move(preprocessed));
  llvm::append_range(result.module->assumptions, assumptions);
  return result;
}

} // namespace gcnregs::input
