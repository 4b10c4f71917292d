// Writes the header above an annotated kernel as a list of labelled lines. The header gives the
// kernel's counts and occupancy, what is live at the peak, the spills, any advice, and a table of
// source lines.

#include "output/annotate/annotation_header.h"

#include "output/findings/findings.h"
#include "output/findings/lds_coverage.h"
#include "output/report/kernels.h"
#include "support/format.h"
#include "support/text.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace gcnregs::output {
namespace {

std::string_view nounOf(char file) {
  if (file == 's')
    return "SGPR";
  return file == 'a' ? "AGPR" : "VGPR";
}

std::string listOfSome(std::span<const std::string> items) {
  constexpr size_t kMost = 12;
  return formatted("{}{}", fmt::join(items.first(std::min(items.size(), kMost)), ", "),
                   items.size() > kMost ? formatted(" and {} more", items.size() - kMost) : "");
}

std::string excerptOf(const SourceLine& line) {
  constexpr size_t kWidest = 64;
  const llvm::StringRef text = llvm::StringRef(line.text).trim();
  return text.size() <= kWidest ? text.str() : text.take_front(kWidest - 3).str() + "...";
}

class Header {
public:
  Header(const Annotation& annotation, const RowNamer& nameRow)
      : annotation(annotation), kernel(annotation.kernel), nameRow(nameRow) {}

  std::vector<std::string> write() {
    lines = {formatted("{} ({}, wave{})", demangled(kernel.name), kernel.target, kernel.waveSize)};
    addCounts();
    addPeak();
    addSpills();
    addScratch();
    addAll("advice", adviceOf(annotation));
    if (!annotation.unreferenced.empty())
      add("never named", formatted("{}", fmt::join(annotation.unreferenced, ", ")));
    std::string_view label = "at launch";
    for (const auto& [registers, meaning] : annotation.atLaunch)
      add(std::exchange(label, ""), formatted("{:<11}{}", registers + " ", meaning));
    addAll("note", annotation.remarks);
    if (annotation.byCompiler && annotation.sourceLines.empty())
      add("note", "compile with -g to see variables and source lines here");
    addSourceLines();
    return std::move(lines);
  }

private:
  void add(std::string_view label, const std::string& text) {
    lines.push_back(formatted("  {:<12}{}", label, text));
  }

  void addAll(std::string_view label, const std::vector<std::string>& texts) {
    for (const std::string& text : texts)
      add(std::exchange(label, ""), text);
  }

  void addCounts() {
    const Referenced& referenced = kernel.referenced;
    auto listOfCounts = [&](const Live& counts) {
      return formatted("{}{}{}, {}", referenced.exact ? "" : "at least ",
                       counted(counts.vgprs, "VGPR"),
                       referenced.agprs != 0 ? ", " + counted(counts.agprs, "AGPR") : "",
                       counted(counts.sgprs, "SGPR"));
    };
    auto listOfGiven = [](const RegisterCounts& counts) {
      return counted(counts.vgprs, "VGPR") + ", " + counted(counts.sgprs, "SGPR");
    };
    if (kernel.declared && kernel.allocated)
      add("declared",
          formatted("{}{}; allocated {}", listOfGiven(*kernel.declared),
                    kernel.declaredIsExact ? "" : " as encoded", listOfGiven(*kernel.allocated)));
    add("referenced", listOfCounts({referenced.vgprs, referenced.agprs, referenced.sgprs}));
    add("live", listOfCounts(kernel.live.value_or(Live())));
    for (const auto [bound, row] : llvm::zip(kernel.lowerBounds, annotation.lowerBoundRows))
      add("lower bound", formatted("at {}, {}", nameRow(row), describe(bound)));
    if (kernel.occupancy)
      add("occupancy", describeOccupancy(kernel));
    if (kernel.ldsCoverage)
      add("LDS", describe(*kernel.ldsCoverage));
  }

  [[nodiscard]] std::string historyOf(const ValueGroup& group) const {
    std::string written = "as at launch";
    if (group.writtenAt) {
      const std::string first = nameRow(*group.writtenAt);
      const std::string last = nameRow(*group.lastWrittenAt);
      written =
          first == last ? "written at " + first : formatted("written from {} to {}", first, last);
    }
    return written + (group.readAt ? ", next read at " + nameRow(*group.readAt) : ", never read");
  }

  [[nodiscard]] std::string describeGroup(const ValueGroup& group) const {
    const std::string size = counted(group.count, nounOf(group.file));
    if (group.sourceLine) {
      const SourceLine& line = annotation.sourceLines[*group.sourceLine];
      return group.name.empty()
                 ? formatted("{}: made at {}  {}", size, placeOf(line), excerptOf(line))
                 : formatted("{}: {}, {}", size, group.name, placeOf(line));
    }
    if (!annotation.sourceLines.empty())
      return formatted("{}: {}", size,
                       group.name.empty() ? "from the launch, or from no line" : group.name);
    if (annotation.byCompiler)
      return formatted("{}: {}", size, historyOf(group));
    return formatted("{:<11}{}{}", group.registers + " ",
                     group.name.empty() ? "" : group.name + ", ", historyOf(group));
  }

  /// Lists the first few groups of vector registers and of SGPRs, and sums up the rest. Compiled
  /// code has too many small groups to list them all.
  void addGroups(std::span<const ValueGroup> groups, size_t mostVector, size_t mostScalar) {
    for (const bool isScalar : {false, true}) {
      size_t room = isScalar ? mostScalar : mostVector;
      unsigned others = 0;
      for (const ValueGroup& group : groups) {
        if ((group.file == 's') != isScalar)
          continue;
        if (room == 0)
          others += group.count;
        else
          add("", llvm::StringRef(describeGroup(group)).rtrim().str());
        room -= room == 0 ? 0 : 1;
      }
      if (others != 0)
        add("", counted(others, isScalar ? "other SGPR" : "other vector register"));
    }
  }

  void addPeak() {
    if (annotation.rows.empty())
      return;
    const std::string place = nameRow(annotation.peakRow);
    if (const std::optional<unsigned> index = annotation.rows[annotation.peakRow].sourceLine) {
      const SourceLine& line = annotation.sourceLines[*index];
      add("peak", formatted("{} ({})  {}", placeOf(line), place, excerptOf(line)));
    } else {
      add("peak", place);
    }
    const bool isShort = annotation.byCompiler || !annotation.sourceLines.empty();
    addGroups(annotation.peakGroups, isShort ? 6 : SIZE_MAX, isShort ? 1 : SIZE_MAX);
  }

  void addSpills() {
    // For each `Spill::Place`, the numbers of saved and of reloaded registers.
    std::array<std::array<unsigned, 2>, 4> totals{};
    for (const Row& row : annotation.rows)
      if (row.spill)
        totals.at(static_cast<size_t>(row.spill->place)).at(row.spill->isReload ? 1 : 0) +=
            row.spill->registers;
    static constexpr std::array kPlaces{"scratch", "lanes", "AGPRs"};
    std::string_view label = "spills";
    for (const auto [index, place] : llvm::enumerate(kPlaces))
      if (const auto [saved, reloaded] = totals.at(index); saved != 0)
        add(std::exchange(label, ""),
            formatted("{} to {}, and {} reloaded",
                      counted(saved, static_cast<Spill::Place>(index) == Spill::Place::Lane
                                         ? "SGPR"
                                         : "VGPR"),
                      place, reloaded));
    addGroups(annotation.spilledGroups, 3, 1);
    if (const auto [saved, reloaded] = totals.back(); saved + reloaded != 0)
      add("copies",
          formatted("{} to AGPRs and {} back, which the compiler does not count as spills", saved,
                    reloaded));
  }

  void addScratch() {
    const std::string text = describeScratch(annotation);
    if (text.empty())
      return;
    add("scratch", text);
    if (const std::optional<unsigned> row = annotation.privateAccessRow) {
      const std::optional<unsigned> line = annotation.rows[*row].sourceLine;
      add("", "first used at " + (line ? formatted("{}  {}", placeOf(annotation.sourceLines[*line]),
                                                   excerptOf(annotation.sourceLines[*line]))
                                       : nameRow(*row)));
    }
  }

  void addSourceLines() {
    const bool withAgprs = kernel.referenced.agprs != 0;
    auto addRow = [&](const std::array<std::string, 7>& cells, std::string_view text) {
      lines.push_back(formatted("  {:>6} {:>5}{} {:>5} {:>6} {:>7} {:>5}  {}", cells[0], cells[1],
                                withAgprs ? formatted(" {:>5}", cells[2]) : "", cells[3], cells[4],
                                cells[5], cells[6], text));
    };
    const SourceLine* previous = nullptr;
    for (const SourceLine& line : annotation.sourceLines) {
      if (previous == nullptr || previous->file != line.file)
        addRow({"line", "VGPRs", "AGPRs", "SGPRs", "spills", "reloads", "loops"}, line.file);
      previous = &line;
      auto live = [&](unsigned count) {
        return line.instructions == 0 ? "" : std::to_string(count);
      };
      auto some = [](unsigned count) { return count == 0 ? "" : std::to_string(count); };
      addRow({std::to_string(line.line), live(line.live.vgprs), live(line.live.agprs),
              live(line.live.sgprs), some(line.spills), some(line.reloads), some(line.loopDepth)},
             line.text);
    }
  }

  const Annotation& annotation;
  const KernelReport& kernel;
  const RowNamer& nameRow;
  std::vector<std::string> lines;
};

} // namespace

std::string placeOf(const SourceLine& line) {
  return formatted("{}:{}", llvm::sys::path::filename(line.file).str(), line.line);
}

std::string describeScratch(const Annotation& annotation) {
  // A compiler that spills also sets a few bytes aside, and rounds the frame up.
  constexpr unsigned kSlack = 16;
  const KernelReport& kernel = annotation.kernel;
  const unsigned bytes = kernel.scratchBytes.value_or(0);
  const unsigned spilled =
      4 * (kernel.spills.value_or(RegisterCounts()).vgprs + kernel.calleeSpills.value_or(0));
  if (!annotation.byCompiler || bytes <= spilled + (spilled == 0 ? 0 : kSlack) ||
      (!annotation.privateAccessRow && !annotation.hasCalls))
    return "";
  return formatted("{} are no spills, but {}local variables that are indexed at run time or have "
                   "their address taken",
                   spilled == 0 ? formatted("its {} B", bytes)
                                : formatted("at least {} of its {} B", bytes - spilled, bytes),
                   annotation.hasCalls ? "the stack of its calls, or " : "");
}

std::vector<std::string> adviceOf(const Annotation& annotation) {
  if (!annotation.headroom)
    return {};
  const Headroom& headroom = *annotation.headroom;
  std::vector<std::string> counts;
  if (headroom.vectorTotal)
    counts.push_back(counted(*headroom.vectorTotal, "VGPR"));
  if (headroom.vgprs && annotation.sharesVectorFile &&
      annotation.kernel.accumOffset > headroom.vgprs)
    counts.push_back(formatted("an accum_offset of {}", *headroom.vgprs));
  if (headroom.sgprs)
    counts.push_back(counted(*headroom.sgprs, "SGPR"));
  std::vector sentences{
      formatted("the peak would allow {} per SIMD", counted(headroom.wavesAtPeak, "wave"))};
  if (!headroom.idle.empty())
    sentences.push_back("idle at the peak: " + listOfSome(headroom.idle));
  for (const Move& move : headroom.moves)
    sentences.push_back(formatted("set {} to {}, not {}: there it is free over its whole life",
                                  move.name, move.to, move.from));
  sentences.push_back(formatted("{}declare {} for {}", headroom.moves.empty() ? "" : "then ",
                                fmt::join(counts, " and "), counted(headroom.nextWaves, "wave")));
  if (!headroom.obstacles.empty())
    sentences.back() = formatted("{} would need {}; no lower place was found for {}",
                                 counted(headroom.nextWaves, "wave"), fmt::join(counts, " and "),
                                 listOfSome(headroom.obstacles));
  return sentences;
}

std::vector<std::string> headerOf(const Annotation& annotation, const RowNamer& nameRow) {
  return Header(annotation, nameRow).write();
}

} // namespace gcnregs::output
