// Writes text to a terminal. Names and lines come from untrusted inputs, so characters that could
// control the terminal or reorder text are replaced by escapes.

#include "output/terminal.h"

#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

#include <array>

namespace gcnregs::output {
namespace {

/// Whether the character is one of Unicode's Bidi_Control characters, or its line or paragraph
/// separator.
bool reordersText(llvm::UTF32 code) {
  return code == 0x61c || code == 0x200e || code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

} // namespace

std::string printable(llvm::StringRef text) {
  const std::string valid = validUtf8(text);
  std::string safe;
  for (llvm::StringRef rest = valid; !rest.empty();) {
    const llvm::UTF8* next = rest.bytes_begin();
    llvm::UTF32 code = *next;
    if (code < 0x80)
      ++next;
    else
      llvm::convertUTF8Sequence(&next, rest.bytes_end(), &code, llvm::lenientConversion);
    const size_t size = std::max<size_t>(next - rest.bytes_begin(), 1);
    if ((code < ' ' && code != '\t') || (code >= 0x7f && code < 0xa0))
      safe += formatted("\\x{:02X}", code);
    else if (reordersText(code))
      safe += formatted("\\u{:04X}", code);
    else if (size == 1)
      safe += rest.front();
    else
      safe += rest.take_front(size);
    rest = rest.drop_front(size);
  }
  return safe;
}

void writeVerbatim(llvm::raw_ostream& out, llvm::StringRef text) {
  if (!out.is_displayed()) {
    out << text;
    return;
  }
  llvm::interleave(
      llvm::split(text, '\n'), out,
      [&](llvm::StringRef line) { out << printable(line.rtrim('\r')); }, "\n");
}

size_t widthOf(llvm::StringRef text) {
  const int width = llvm::sys::unicode::columnWidthUTF8(text);
  return width < 0 ? text.size() : static_cast<size_t>(width);
}

void writeStyled(llvm::raw_ostream& out, Style style, llvm::StringRef text) {
  using enum llvm::raw_ostream::Colors;
  static constexpr std::array kColours{SAVEDCOLOR, RED, MAGENTA, CYAN, GREEN};
  out.changeColor(kColours.at(static_cast<size_t>(style)), /*Bold=*/true) << text;
  out.resetColor();
}

} // namespace gcnregs::output
