// Explains assembler errors whose message from LLVM hides the real cause. It checks the failed line
// for non-ASCII characters, for operand forms that only old assemblers accepted, and for register
// ranges that are misaligned or out of range.

#include "input/assembly/causes.h"

#include "support/format.h"
#include "support/scanner.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/MathExtras.h>

namespace gcnregs::input {
namespace {

constexpr char kEscape = '\x1b';

std::string numberedName(const RegisterRange& range) {
  return range.first == range.last ? formatted("{}{}", range.file, range.first)
                                   : formatted("{}[{}:{}]", range.file, range.first, range.last);
}

/// Returns the subject of a message about a range, such as "v[tile:tile+1] is v[3:4], which". For a
/// range that was written in numbers, the subject is just "v[3:4]".
std::string subjectOf(const RegisterRange& range) {
  const std::string name = numberedName(range);
  return range.text == name ? name : formatted("{} is {}, which", range.text, name);
}

// The rules are those of LLVM's AMDGPUAsmParser::getRegularReg and validateVGPRAlign.
std::optional<Cause> misalignment(const RegisterRange& range, const Processor& processor) {
  if (range.first < 0 || range.last <= range.first || range.last - range.first >= 32)
    return std::nullopt;
  const std::int64_t count = range.last - range.first + 1;
  const bool isScalar = range.file == "s" || range.file == "ttmp";
  const std::int64_t alignment = isScalar && count > 2 ? 4 : 2;
  if (range.first % alignment == 0 || (!isScalar && !processor.alignedVgprTuples))
    return std::nullopt;
  return Cause{range.symbol.empty() ? range.text : range.symbol,
               formatted("{} is not aligned: {}a tuple of {} {} must start at {}", subjectOf(range),
                         isScalar ? "" : formatted("on {} ", processor.name), count,
                         isScalar ? "SGPRs" : "vector registers",
                         alignment == 2 ? "an even register" : "a multiple of 4")};
}

std::optional<Cause> outOfRange(const RegisterRange& range, const Processor& processor) {
  // The VGPRs from 256 on are reached through s_set_vgpr_msb, and not by their numbers.
  const unsigned count = range.file == "s" ? processor.addressableSgprs : 256;
  if (range.symbol.empty() || (range.first >= 0 && range.last < count))
    return std::nullopt;
  return Cause{range.symbol, formatted("{} comes to {}", range.text, numberedName(range))};
}

// For old assemblers, a global_* instruction named a pair of VGPRs even where it read only the
// first.
std::optional<Cause> oldGlobalAddress(const AssemblerError& error, llvm::StringRef code) {
  const auto [mnemonic, rest] = llvm::getToken(code.substr(code.find("global_")));
  llvm::SmallVector<llvm::StringRef> operands;
  rest.split(operands, ',');
  const size_t fromEnd = mnemonic.contains("_load") ? 2 : 3;
  if (operands.size() < fromEnd || !operands.back().ltrim().starts_with("s["))
    return std::nullopt;
  const llvm::StringRef address = operands[operands.size() - fromEnd].trim();
  const auto range = std::ranges::find(error.registers, address, &RegisterRange::text);
  if (range == error.registers.end() || range->file != "v" || range->last - 1 != range->first)
    return std::nullopt;
  const std::string single = range->text == numberedName(*range)
                                 ? formatted("v{}", range->first)
                                 : address.split(':').first.str() + "]";
  return Cause{"global " + range->text,
               formatted("with an SGPR base, the offset is one VGPR, so write {}; only old "
                         "assemblers took a pair here",
                         single)};
}

// For old assemblers, a load to LDS named a data register, although it writes none.
std::optional<Cause> oldLoadToLds(llvm::StringRef code) {
  const auto [mnemonic, operands] = statementAt(code, 1, Dialect::Llvm);
  const size_t oldCommas = mnemonic.starts_with("buffer_") ? 3 : 2;
  if (!mnemonic.contains("_load") || !llvm::is_contained(wordsOf(operands), "lds") ||
      operands.count(',') != oldCommas)
    return std::nullopt;
  const std::string data = operands.split(',').first.trim().str();
  return Cause{"lds " + data,
               formatted("a load to LDS writes no register, so remove the first operand, {}; only "
                         "old assemblers took one here",
                         data)};
}

} // namespace

std::optional<std::pair<size_t, Cause>> findForeignCharacter(llvm::StringRef text) {
  const size_t at = text.find_if_not([](char c) { return llvm::isASCII(c) && c != kEscape; });
  if (at == llvm::StringRef::npos)
    return std::nullopt;
  const llvm::UTF8* start = text.bytes_begin() + at;
  llvm::UTF32 character = 0;
  std::string advice;
  if (llvm::convertUTF8Sequence(&start, text.bytes_end(), &character, llvm::strictConversion) !=
      llvm::conversionOK)
    advice =
        formatted("the byte {:#04x}{} is not UTF-8; the file seems to be in Latin-1, so remove "
                  "the character or save the file as UTF-8",
                  text.bytes_begin()[at], text[at] == '\xa0' ? ", a no-break space," : "");
  else if (character == 0xa0 || character == 0x202f)
    advice = formatted("there is a no-break space (U+{:04X}) here; write a plain space", character);
  else if (character == kEscape)
    advice = "there are a terminal's colour codes here; save the output without colour";
  else if (character == 0xfeff)
    advice = "there is a stray byte order mark (BOM) here, as joining files leaves one; remove it";
  else
    advice = formatted("the character U+{:04X} is not ASCII; write its plain form", character);
  return std::pair(at, Cause{advice, advice});
}

std::optional<Cause> findCause(const AssemblerError& error, llvm::StringRef line,
                               const Processor& processor) {
  const llvm::StringRef code = firstStatementOf(line, Dialect::Llvm).split('"').first;
  if (auto foreign = findForeignCharacter(code))
    return std::move(foreign->second);
  const llvm::StringRef message = error.message;
  if (!message.contains("regist") && !message.contains("operand"))
    return std::nullopt;
  if (std::optional<Cause> cause = oldLoadToLds(code))
    return cause;
  if (std::optional<Cause> cause = oldGlobalAddress(error, code))
    return cause;
  for (const auto check : {outOfRange, misalignment})
    for (const RegisterRange& range : error.registers)
      if (std::optional<Cause> cause = check(range, processor))
        return cause;
  return std::nullopt;
}

} // namespace gcnregs::input
