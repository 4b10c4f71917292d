// Prints annotated kernels as a disassembly. Each kernel gets its header, and then one line for
// each row, with the offset, the instruction and a comment on the live registers.

#include "output/annotate/disassembly.h"

#include "output/annotate/annotation_header.h"
#include "output/annotate/annotation_text.h"
#include "output/findings/findings.h"
#include "output/terminal.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace gcnregs::output {
namespace {

std::string offsetOf(const Annotation& annotation, unsigned row) {
  const auto rows = std::span(annotation.rows).first(row + 1);
  const auto start = std::find_if(rows.rbegin(), rows.rend() - 1,
                                  [](const Row& other) { return !other.symbol.empty(); });
  return formatted("{}+{:#x}",
                   start->symbol == annotation.kernel.name ? "" : demangled(start->symbol),
                   rows.back().offset);
}

/// Returns the source line that a row is charged to, with the line's text if that is known.
std::string originOf(const Annotation& annotation, const Row& row) {
  if (!row.sourceLine)
    return row.line == 0 ? "" : formatted("{}:{}", row.compiledFrom, row.line);
  const SourceLine& line = annotation.sourceLines[*row.sourceLine];
  return llvm::StringRef(
             formatted("{}  {}", placeOf(line), llvm::StringRef(line.text).trim().str()))
      .rtrim()
      .str();
}

/// Describes what a row waits for, touches in LDS, spills or calls.
std::string remarksAt(const Annotation& annotation, unsigned index) {
  const Row& row = annotation.rows[index];
  std::string text;
  if (const std::vector<PendingLoad>* loads = loadsAt(annotation, index))
    text += describeWait(*loads);
  if (row.lds)
    text += " " + describe(*row.lds);
  if (row.spill)
    text.append(" ").append(describe(*row.spill));
  if (row.target && !row.namesTarget)
    text += " to " + printable(demangled(annotation.rows[*row.target].label));
  return text;
}

void writeListing(llvm::raw_ostream& out, const Annotation& annotation, bool withMap) {
  constexpr size_t kOffsetWidth = 12;
  size_t width = 0;
  for (const Row& row : annotation.rows)
    width = std::max(width, labelledText(annotation, row).size());
  width = (withMap ? width : std::min<size_t>(width, 64)) + 1;

  for (const std::string& line :
       headerOf(annotation, [&](unsigned row) { return offsetOf(annotation, row); }))
    out << "//@regs " << llvm::StringRef(printable(line)).rtrim() << '\n';
  for (const std::string& line : withMap ? rulerOf(annotation) : std::vector<std::string>())
    (out << "//@regs ").indent(kOffsetWidth + width + 1) << line << '\n';

  MapReader map(annotation);
  std::string shownOrigin;
  for (unsigned index = 0; index < annotation.rows.size(); ++index) {
    const Row& row = annotation.rows[index];
    if (!row.symbol.empty())
      out << printable(row.symbol) << ":\n";
    if (!row.label.empty() && row.label != row.symbol)
      out << printable(row.label)
          << (row.loopDepth == 0 ? ":" : formatted(": // loop depth {}", row.loopDepth)) << '\n';
    if (const std::string origin = originOf(annotation, row);
        !origin.empty() && std::exchange(shownOrigin, origin) != origin)
      out << "// " << printable(origin) << '\n';
    std::string comment = countsOf(annotation, row.live, index == annotation.peakRow);
    if (std::vector<Touch> touches; withMap) {
      map.addRow(index, touches);
      comment += map.draw(touches);
    }
    comment += remarksAt(annotation, index);
    out << formatted("{:>{}}{:<{}} //@live ", formatted("+{:#x}  ", row.offset), kOffsetWidth,
                     printable(labelledText(annotation, row)), width)
        << llvm::StringRef(comment).rtrim() << '\n';
  }
}

} // namespace

std::string labelledText(const Annotation& annotation, const Row& row) {
  return row.namesTarget
             ? row.text.substr(0, row.text.rfind(' ') + 1) + annotation.rows[*row.target].label
             : row.text;
}

void writeDisassembly(llvm::raw_ostream& out, std::span<const Annotation> annotations,
                      bool withMap) {
  llvm::ListSeparator separator("\n");
  for (const Annotation& annotation : annotations) {
    out << separator;
    if (!annotation.kernel.member.empty())
      out << "// " << printable(pathOf(annotation.kernel.file, annotation.kernel.member)) << '\n';
    writeListing(out, annotation, withMap);
  }
}

} // namespace gcnregs::output
