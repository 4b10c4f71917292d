// Turns an assembler error into advice, by matching LLVM's message and looking at the failed line,
// the source's symbols and macros, and the target.
//
// The messages matched here are those of LLVM 22 and 23. Each hint has a test, which fails if LLVM
// rewords its message.

#include "input/assembly/hints.h"

#include "input/assembly/causes.h"
#include "input/assembly/metadata_text.h"
#include "support/format.h"
#include "support/scanner.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace gcnregs::input {
namespace {

/// The candidate that `name` is likely to be a typo for, or an empty string if none is that near.
std::string_view likelyMeaning(llvm::StringRef name, std::span<const std::string_view> candidates) {
  constexpr size_t kMostEdits = 2; // Two letters that change places count as two edits.
  const std::string_view nearest = candidates.empty() ? "" : nearestName(name, candidates);
  return name.edit_distance_insensitive(nearest) <= std::min(kMostEdits, name.size() / 2) ? nearest
                                                                                          : "";
}

Hint undefinedSymbol(llvm::StringRef name) {
  return {
      formatted("'{0}' is not defined here; define it earlier, or pass -D {0}=VALUE", name.str())};
}

Hint misspeltSymbol(llvm::StringRef name, const Assembly& assembly) {
  const std::vector<Name>& definitions = assembly.names.definitions;
  std::vector<std::string_view> texts;
  texts.reserve(definitions.size());
  for (const Name& defined : definitions)
    texts.push_back(defined.text);
  const std::string_view meant = likelyMeaning(name, texts);
  if (meant.empty())
    return undefinedSymbol(name);
  const bool isDefinedLater = llvm::is_contained(texts, std::string_view(name));
  const std::string_view shown = isDefinedLater ? std::string_view(name) : meant;
  return {isDefinedLater
              ? formatted("'{}' is defined only here, after its use; move the definition up", shown)
              : formatted("'{}' is not defined; did you mean '{}', which is defined here?",
                          name.str(), shown),
          assembly.definitions[llvm::find(texts, shown) - texts.begin()]};
}

std::optional<Hint> misspeltMacro(llvm::StringRef name, const Assembly& assembly) {
  std::vector<std::string_view> names;
  for (const std::string& macro : llvm::make_first_range(assembly.macros))
    names.push_back(macro);
  const std::string meant(assembly.macros.contains(name.str()) ? std::string_view(name)
                                                               : likelyMeaning(name, names));
  if (meant.empty())
    return std::nullopt;
  return Hint{
      meant == name
          ? formatted("the macro '{}' is defined here, but does not exist at that call", meant)
          : formatted("did you mean the macro '{}', which is defined here?", meant),
      assembly.macros.at(meant)};
}

/// Returns the symbol that an `.ifndef` on the previous line tests, if the position is at an
/// `.error` or `.err`. Sources use that pair to demand a definition.
llvm::StringRef guardedSymbol(const SourceMap& sources, Position position) {
  const llvm::StringRef before = sources.textBeforeLine(position).rtrim();
  const auto [directive, rest] = llvm::getToken(before.substr(before.rfind('\n') + 1));
  const bool isGuard = directive == ".ifndef" || directive == ".ifnotdef";
  return isGuard && sources.lineAt(position).ltrim().starts_with(".err")
             ? llvm::getToken(rest).first
             : "";
}

std::string registerRanges(const Processor& processor) {
  const std::string agprs =
      processor.agprs == 0 ? ", and no AGPRs" : formatted(" and a0-a{}", processor.agprs - 1);
  return formatted("{} has s0-s{}, v0-v{}{}", processor.name, processor.addressableSgprs - 1,
                   processor.addressableVgprs - 1, agprs);
}

std::optional<Hint> metadataFault(const AssemblerError& error, const Assembly& assembly) {
  for (const Position block : llvm::reverse(assembly.metadataBlocks)) {
    if (block.buffer != error.position.buffer || block.offset > error.position.offset)
      continue;
    const llvm::StringRef text = assembly.sources.textFrom(block);
    const auto fault = MetadataText::parse(text).fault;
    // A no-break space upsets the indentation, so the YAML parser may blame another line.
    for (const llvm::StringRef line : llvm::split(text.split(".end_amdgpu_metadata").first, '\n'))
      if (const auto foreign = findForeignCharacter(firstStatementOf(line, Dialect::Llvm)))
        return Hint{foreign->second.explanation,
                    {block.buffer, static_cast<unsigned>(block.offset + foreign->first +
                                                         (line.data() - text.data()))}};
    if (fault)
      return Hint{fault->message, {block.buffer, block.offset + fault->offset}};
  }
  return std::nullopt;
}

std::optional<Hint> userSgprHint(const AssemblerError& error, const Attempt& attempt) {
  const Processor& processor = *attempt.mode.target.processor;
  const auto block = llvm::find_if(attempt.assembly.kernels, [&](const KernelBlock& block) {
    return llvm::any_of(block.directives,
                        [&](const auto& entry) { return entry.second.position == error.position; });
  });
  if (block == attempt.assembly.kernels.end())
    return std::nullopt;
  const std::int64_t enabled = block->enabledUserSgprs;
  if (enabled > processor.maxUserSgprs || block->valueOf(Field::UserSgprs) > enabled)
    return Hint{formatted("{} has {} user SGPRs, and the enabled inputs take {}", processor.name,
                          processor.maxUserSgprs, enabled)};
  return Hint{formatted("the enabled inputs take {}; write {}, or leave this directive out",
                        counted(enabled, "user SGPR"), enabled)};
}

std::optional<Hint> descriptorHint(llvm::StringRef message, llvm::StringRef line,
                                   const Target& target) {
  const Processor& processor = *target.processor;
  if (message.contains("reserve_xnack_mask does not match"))
    return Hint{target.mayUseXnack()
                    ? formatted("code for {} may run with XNACK on; reserve the mask with 1, or "
                                "build for {}:xnack-",
                                target.id(), processor.name)
                    : formatted("code for {} runs with XNACK off; write 0 here", target.id())};
  if (message == "value out of range" && line.contains("next_free_sgpr"))
    return Hint{formatted("{} allows at most {} SGPRs{}", processor.name,
                          processor.addressableSgprs,
                          processor.generation < 8 || processor.sgprInitBug
                              ? ", the reserved VCC and FLAT_SCRATCH included"
                              : "")};
  if (message == "value out of range" && line.contains("next_free_vgpr"))
    return Hint{
        formatted("{} allows at most {} here", processor.name, processor.maxVectorRegisters())};
  if (message.contains("accum_offset directive is required"))
    return Hint{"add .amdhsa_accum_offset: the kernel's VGPR count, rounded up to a multiple of 4"};
  if (message.contains("accum_offset exceeds total"))
    return Hint{".amdhsa_next_free_vgpr counts the VGPRs below .amdhsa_accum_offset and the AGPRs "
                "above it, so it must be the larger of the two"};
  return std::nullopt;
}

std::optional<Hint> instructionHint(llvm::StringRef message, const AssemblerMode& mode) {
  const Processor& processor = *mode.target.processor;
  if (message.contains("register not available") || message.contains("register index is out of") ||
      message.contains("invalid register index"))
    return Hint{registerRanges(processor)};
  if (message.starts_with("Could not find inc"))
    return Hint{"pass its folder with -I DIR; it must be a regular file that can be read"};
  if (message.starts_with("macros cannot be nested"))
    return Hint{"for gcnregs, the flag is --max-nesting"};
  if (mode.waveSize != 0)
    return Hint{formatted("the source is assembled for waves of {} lanes", mode.waveSize)};
  if (message.contains("not supported on this GPU") || message.contains("not valid for this GPU") ||
      message.starts_with("directive requires") || message.starts_with("directive is not supp"))
    return Hint{formatted("the source is assembled for {}; --device picks another target",
                          mode.target.id())};
  return std::nullopt;
}

} // namespace

std::vector<Hint> hintsFor(const AssemblerError& error, const Attempt& attempt) {
  std::vector<Hint> hints;
  if (!error.position)
    return hints;
  const SourceMap& sources = attempt.assembly.sources;
  const llvm::StringRef line = sources.lineAt(error.position);
  if (sources.isExpanded(error.position.buffer))
    hints.push_back({formatted("the line expands to: {}", line.trim().take_front(200).str())});
  for (const std::string& name : error.undefinedSymbols)
    hints.push_back(misspeltSymbol(name, attempt.assembly));
  if (const llvm::StringRef name = guardedSymbol(sources, error.position); !name.empty())
    hints.push_back(undefinedSymbol(name));

  const llvm::StringRef message = error.message;
  const std::optional<Cause> cause = findCause(error, line, *attempt.mode.target.processor);
  if (cause)
    hints.push_back({cause->explanation + (error.repeats == 0
                                               ? ""
                                               : formatted(" (the cause of {})",
                                                           counted(error.repeats, "more error")))});
  std::optional<Hint> advice;
  if (message == "invalid HSA metadata")
    advice = metadataFault(error, attempt.assembly);
  else if (message.starts_with("invalid instruction") || message == "unknown directive")
    advice = misspeltMacro(statementAt(line, 1, Dialect::Llvm).mnemonic, attempt.assembly);
  else if (message.contains("user SGPRs"))
    advice = userSgprHint(error, attempt);
  else
    advice = descriptorHint(message, line, attempt.mode.target);
  if (!advice && (!cause || message.contains("register index") || message.contains("available")))
    advice = instructionHint(message, attempt.mode);
  if (advice)
    hints.push_back(*advice);
  return hints;
}

} // namespace gcnregs::input
