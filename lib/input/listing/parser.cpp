// Parses a listing from `llvm-objdump -d`, the Radeon GPU Analyzer or a driver, line by line, into
// sections, labels and relocations.
//
// All these tools end an instruction's line in a comment with its address and its words:
//
//   s_load_b64 s[2:3], s[0:1], 0x8     // 000000001600: F4040080 F8000008
//
// Mesa leaves the address out. The code is taken from the words, since each tool spells the
// instruction in its own way.

#include "input/listing/parser.h"

#include "gcnregs/error.h"
#include "isa/encoding.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace gcnregs::input::listing {
namespace {

using llvm::StringRef;

constexpr StringRef kSectionHeading = "Disassembly of section ";

struct Encoded {
  StringRef text;
  std::optional<std::uint64_t> address;
  llvm::SmallVector<std::uint8_t, 16> bytes;
};

/// The line up to its comment, and what follows the comment's mark.
std::pair<StringRef, StringRef> splitComment(StringRef line) {
  const size_t at = std::min(line.find("//"), line.find(';'));
  return {line.take_front(at).trim(), line.substr(at).ltrim("/;").trim()};
}

std::optional<Encoded> encodingOf(StringRef line) {
  auto [text, comment] = splitComment(line);
  Encoded encoded{text, std::nullopt, {}};
  // llvm-objdump puts a remark on a wrong operand before the encoding.
  if (const size_t later = comment.find("// 0"); later != StringRef::npos)
    comment = comment.substr(later + 3);
  const auto [first, rest] = comment.split(':');
  if (std::uint64_t address = 0;
      first.size() >= 8 && first != comment && !first.getAsInteger(16, address)) {
    encoded.address = address;
    comment = rest;
  }
  for (std::uint32_t word = 0;;) {
    const auto [digits, more] = llvm::getToken(comment);
    const bool isByte = digits.size() == 2 && text.starts_with(".byte");
    if ((digits.size() != 8 && !isByte) || digits.getAsInteger(16, word))
      break;
    for (size_t index = 0; index < digits.size() / 2; ++index)
      encoded.bytes.push_back(word >> (8 * index));
    comment = more;
  }
  return encoded.bytes.empty() || text.empty() ? std::nullopt : std::optional(encoded);
}

/// The argument of a driver's `key(argument)`.
std::optional<StringRef> argumentOf(StringRef text, StringRef key) {
  if (!text.consume_front(key) || !text.consume_front("(") || !text.contains(')'))
    return std::nullopt;
  return text.split(')').first.trim();
}

class Parser {
public:
  Parser(StringRef text, std::uint64_t maxBytes)
      : text(text), bytesLeft(maxBytes),
        listsData(text.contains(kSectionHeading.str() + ".strtab") ||
                  text.contains(kSectionHeading.str() + ".rodata") ||
                  text.contains(kSectionHeading.str() + ".note")) {}

  Listing run() {
    for (const StringRef whole : llvm::split(text, '\n')) {
      ++line;
      const StringRef code = splitComment(whole).first;
      if (whole.contains("\xC2\xA0") && !code.empty())
        fail("it has a no-break space, as text from a web page does; write plain spaces");
      if (readHeading(code) || isInData)
        continue;
      if (const std::optional<Encoded> encoded = encodingOf(whole))
        addInstruction(*encoded);
      else if (!code.empty())
        readOther(code);
    }
    if (isInShader)
      fail("the listing is cut off: the shader has no 'end'");
    if (listing.instructions.empty())
      throw Error("the listing has no instruction with its encoding; make it without "
                  "--no-show-raw-insn");
    return std::move(listing);
  }

private:
  [[noreturn]] void fail(const std::string& reason) const {
    throw Error(formatted("line {}: {}", line, reason));
  }

  bool readHeading(StringRef code) {
    if (code.contains("file format ")) {
      ++object;
      isForGpu = code.contains("amdgpu");
      isInData = !isForGpu;
    } else if (code.consume_front(kSectionHeading)) {
      sectionName = code.rtrim(':');
      isInData = !isForGpu || (listsData && !sectionName.starts_with(".text"));
    } else {
      return false;
    }
    startsSection = true;
    pending.clear();
    return true;
  }

  void readOther(StringRef code) {
    const auto [word, rest] = llvm::getToken(code);
    const StringRef operand = rest.trim();
    if (code == "...") { // llvm-objdump leaves out a run of zeros.
      mayHaveGap = true;
    } else if (word == "shader") {
      if (std::exchange(isInShader, true))
        fail("the listing is cut off: the shader before this one has no 'end'");
      pending = {{{.line = line}, operand.empty() ? "main" : operand, ShaderHeader()}};
      startsSection = true;
    } else if (code == "end") {
      isInShader = false;
    } else if (operand.starts_with("R_AMDGPU_")) {
      readRelocation(word, operand);
    } else if (code.ends_with(">:") && code.contains('<')) {
      pending.push_back({{.line = line}, code.split('<').second.drop_back(2)});
      mayHaveGap = true; // The listing may cover only some of the symbols.
    } else if (code.ends_with(":") && !word.ends_with("():") &&
               (operand.empty() ||
                word.find_first_not_of("0123456789abcdef") == std::string_view::npos)) {
      pending.push_back({{.line = line}, (operand.empty() ? word : operand).drop_back()});
    } else if (isa::startsWithMnemonic(code)) {
      fail("this instruction has no encoding beside it; the listing is damaged, was edited, or "
           "was made with --no-show-raw-insn");
    } else if (!pending.empty() && pending.front().shader) {
      readShaderSetting(code, *pending.front().shader);
    }
  }

  void readShaderSetting(StringRef code, ShaderHeader& header) {
    if (const auto asic = argumentOf(code, "asic"))
      listing.asic = *asic;
    if (const auto type = argumentOf(code, "type"))
      header.isCompute = type == "CS";
    for (const auto& [key, count] :
         {std::pair{"vgpr_count", &header.vgprs}, std::pair{"sgpr_count", &header.sgprs},
          std::pair{"wave_size", &header.waveSize}}) {
      std::uint16_t value = 0;
      if (code.starts_with(key) && argumentOf(code, key).value_or("").getAsInteger(0, value))
        fail(formatted("{} needs a whole number", key));
      if (code.starts_with(key))
        *count = {value, line};
    }
  }

  /// "0000000000000010:  R_AMDGPU_REL32_LO  leaf+0x4", as `llvm-objdump -r` adds it.
  void readRelocation(StringRef place, StringRef rest) {
    const auto [type, target] = llvm::getToken(rest);
    Relocation relocation{{}, type, target.trim()};
    const size_t sign = relocation.symbol.find_last_of("+-");
    if (!relocation.symbol.substr(sign).ltrim('+').getAsInteger(0, relocation.addend))
      relocation.symbol = relocation.symbol.take_front(sign);
    if (startsSection || place.rtrim(':').getAsInteger(16, relocation.offset) ||
        relocation.offset - base >= listing.sections.back().bytes.size())
      fail("this relocation belongs to no instruction");
    relocation.offset -= base;
    relocation.section = listing.sections.size() - 1;
    listing.relocations.push_back(relocation);
  }

  void addInstruction(const Encoded& encoded) {
    std::uint64_t end = startsSection ? 0 : base + listing.sections.back().bytes.size();
    const std::uint64_t address = encoded.address.value_or(end);
    if (startsSection || (address < end && !pending.empty())) {
      listing.sections.push_back({sectionName, object});
      end = base = address;
    }
    if (address < end || (address > end && !mayHaveGap && pending.empty()))
      fail(formatted("the address should be {:#x}; lines are missing or out of order", end));
    if (address - end > bytesLeft || bytesLeft - (address - end) < encoded.bytes.size())
      fail("the code would be too large; --max-size raises the limit");
    bytesLeft -= address - end + encoded.bytes.size();

    std::vector<std::uint8_t>& bytes = listing.sections.back().bytes;
    bytes.resize(address - base);
    const Spot spot{static_cast<unsigned>(listing.sections.size() - 1), bytes.size(), line};
    llvm::append_range(bytes, encoded.bytes);
    listing.instructions.push_back(
        {spot, static_cast<unsigned>(encoded.bytes.size()), encoded.text});
    for (Label& label : std::exchange(pending, {})) {
      label.section = spot.section;
      label.offset = spot.offset;
      listing.labels.push_back(label);
    }
    startsSection = mayHaveGap = false;
  }

  const StringRef text;
  std::uint64_t bytesLeft;
  const bool listsData; ///< Whether the listing was made with -D, which decodes data sections too.
  Listing listing;
  std::vector<Label> pending; ///< The labels that will be attached to the next instruction.
  StringRef sectionName = ".text";
  std::uint64_t base = 0; ///< The address of the section's first instruction.
  unsigned line = 0;
  unsigned object = 0;
  bool isForGpu = true;
  bool isInData = false;
  bool isInShader = false;
  bool startsSection = true;
  bool mayHaveGap = false;
};

} // namespace

bool hasHeadings(StringRef text) {
  constexpr size_t kLongestPreamble = 1 << 16;
  text.consume_front(kByteOrderMark);
  bool hasShader = false;
  for (const StringRef line : llvm::split(text.take_front(kLongestPreamble), '\n')) {
    const StringRef code = splitComment(line).first;
    if (code.starts_with(".macro") || code.starts_with("/*") || code.starts_with(".if"))
      return false; // The text is a source, which may quote a listing.
    const auto [word, rest] = llvm::getToken(code);
    hasShader |= word == "shader";
    if ((code.ends_with("amdgpu") && code.contains("file format elf") && !code.starts_with("#")) ||
        code.starts_with("Disassembly for ") || (hasShader && encodingOf(line)) ||
        (word.size() == 16 && llvm::all_of(word, llvm::isHexDigit) && rest.ends_with(">:") &&
         text.contains("// 0")))
      return true;
  }
  return false;
}

bool isAllEncoded(StringRef text) {
  bool hasInstruction = false;
  for (const StringRef line : llvm::split(text, '\n')) {
    const StringRef code = splitComment(line).first;
    if (encodingOf(line))
      hasInstruction = true;
    else if (isa::startsWithMnemonic(code) ||
             (code.starts_with(".") && !code.ends_with(":") && code != ".text" && code != "..."))
      return false;
  }
  return hasInstruction;
}

Listing parse(StringRef text, std::uint64_t maxBytes) {
  text.consume_front(kByteOrderMark);
  return Parser(text, maxBytes).run();
}

} // namespace gcnregs::input::listing
