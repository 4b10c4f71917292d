#pragma once

#include "gcnregs/model/report.h"
#include "model/lds_use.h"

#include <cstdint>
#include <string>
#include <vector>

namespace gcnregs {

/// What an instruction does with a register. `Both` is `Read` and `Written` as bits.
enum class Touch : std::uint8_t { None, Read, Written, Both, Kept };

/// One register along a kernel, as runs of equal `Touch`.
struct Track {
  struct Run {
    unsigned firstRow = 0;
    Touch touch = Touch::None;
  };

  std::string name;
  std::vector<Run> runs; ///< The first starts at row 0.
};

/// What an instruction does for a compiler that has run out of registers.
struct Spill {
  /// `AgprCopy` parks a VGPR as `Agpr` does, but the compiler does not count that as a spill.
  enum class Place : std::uint8_t { Scratch, Lane, Agpr, AgprCopy };

  Place place = Place::Scratch;
  bool isReload = false;
  unsigned registers = 0;
};

/// A line of the source that a compiler read, and the code that is charged to it.
struct SourceLine {
  std::string file;
  unsigned line = 0;
  std::string text = {};
  unsigned instructions = 0; ///< 0 for a line that is there only to be read.
  Live live = {};
  unsigned spills = 0; ///< In registers, as are the reloads.
  unsigned reloads = 0;
  unsigned loopDepth = 0;
};

/// An instruction of the listing.
struct Row {
  std::string symbol;  ///< Set on the first row of each function.
  unsigned offset = 0; ///< From the function's symbol.
  std::string text;
  /// For a source, the line that makes the instruction. For a binary, what DWARF says.
  unsigned line = 0;
  std::string compiledFrom;
  Live live;
  std::string label;              ///< Set if a branch leads here.
  std::optional<unsigned> target; ///< The row that it branches to or calls, if that is known.
  bool namesTarget = false;       ///< The last word of its text is the distance to that row.
  unsigned loopDepth = 0;
  std::optional<Spill> spill;
  std::optional<unsigned> sourceLine; ///< An index into `Annotation::sourceLines`.
  std::optional<LdsUse> lds;
  std::vector<std::string> ownLabels; ///< The labels that the author wrote before the instruction.
};

/// A load that may be in flight at a wait.
struct PendingLoad {
  static constexpr const char* kLds = "LDS";

  std::string registers; ///< `kLds` for a load to LDS.
  unsigned row = 0;
  bool isRetired = false;
};

struct WaitRow {
  unsigned row = 0;
  std::vector<PendingLoad> loads; ///< For each counter, the oldest first.
};

/// Registers that are live at the peak, and share their history.
struct HeldValue {
  std::string registers;
  std::optional<unsigned> writtenAt; ///< A row. None if the value is from the launch.
  std::optional<unsigned> readAt;
};

/// Registers of one file that hold one thing, in their author's terms.
struct ValueGroup {
  char file = 'v';
  unsigned count = 0;
  std::string registers = {}; ///< "v[0:31], v40".
  std::string name = {};      ///< A variable of the compiled source, or a symbol of the assembly.
  /// Where the variable is declared, or else the line that made the values.
  std::optional<unsigned> sourceLine = {};
  /// These are rows: the first and the last write, and the first of the next reads.
  std::optional<unsigned> writtenAt = {};
  std::optional<unsigned> lastWrittenAt = {};
  std::optional<unsigned> readAt = {};
};

/// A new value for a symbol, with which its registers meet no others.
struct Move {
  std::string name;
  char file = 'v';
  std::int64_t from = 0;
  std::int64_t to = 0;
};

/// A hand-written kernel whose peak would allow more waves than its allocation does.
struct Headroom {
  unsigned wavesAtPeak = 0;
  unsigned nextWaves = 0;
  /// The most numbered registers that the code may name for `nextWaves`, where that is fewer than
  /// it has been given.
  std::optional<unsigned> vgprs = {};
  std::optional<unsigned> sgprs = {};
  std::optional<unsigned> vectorTotal = {}; ///< What to declare for VGPRs and AGPRs together.
  std::vector<std::string> idle = {}; ///< The code names them, but not for a value at the peak.
  std::vector<Move> moves = {};
  /// The names and registers that are still too high after the moves. With none, the wave is won.
  std::vector<std::string> obstacles = {};
};

struct LaunchRegisters {
  std::string registers;
  std::string meaning;
};

/// The most vector registers with which a SIMD holds this many waves.
struct OccupancyStep {
  unsigned wavesPerSimd = 0;
  unsigned vgprs = 0;
};

/// All that `annotate` shows of one kernel.
struct Annotation {
  KernelReport kernel;
  std::vector<Row> rows; ///< The kernel's own come before its callees'.
  std::vector<Track> tracks;
  std::vector<WaitRow> waits; ///< In order.
  unsigned peakRow = 0;
  std::vector<unsigned> lowerBoundRows; ///< One for each of `kernel.lowerBounds`.
  std::vector<HeldValue> atPeak;
  std::vector<std::string> unreferenced; ///< Allocated, but never named.
  std::vector<LaunchRegisters> atLaunch;
  std::vector<OccupancyStep> steps;
  bool sharesVectorFile = false; ///< VGPRs and AGPRs add up.
  unsigned maxWavesPerSimd = 0;
  bool byCompiler = false;
  std::vector<ValueGroup> peakGroups;
  std::vector<ValueGroup> spilledGroups;
  std::vector<SourceLine> sourceLines; ///< From DWARF. Those of each file are in order.
  std::vector<std::string> remarks;    ///< Why the text of a source is not shown.
  std::optional<Headroom> headroom;
  /// The first row that accesses scratch, and is neither a spill nor a reload.
  std::optional<unsigned> privateAccessRow;
  bool hasCalls = false;
};

} // namespace gcnregs
