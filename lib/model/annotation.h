#pragma once

#include "gcnregs/model/report.h"
#include "model/lds_use.h"

#include <cstdint>
#include <string>
#include <vector>

namespace gcnregs {

/// What an instruction does with a register. `Both` is `Read` and `Written` as bits.
enum class Touch : std::uint8_t { None, Read, Written, Both, Kept };

/// How each row of a kernel uses one register, stored as runs of rows with the same `Touch`.
struct Track {
  struct Run {
    unsigned firstRow = 0;
    Touch touch = Touch::None;
  };

  std::string name;
  std::vector<Run> runs; ///< The first run starts at row 0.
};

/// A save or a reload that a compiler inserted because it ran out of registers.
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
  unsigned instructions = 0; ///< This is 0 for a line that is shown only as context.
  Live live = {};
  unsigned spills = 0; ///< `spills` and `reloads` count registers, not instructions.
  unsigned reloads = 0;
  unsigned loopDepth = 0;
};

/// An instruction of the listing.
struct Row {
  std::string symbol;  ///< The function's name. It is set only on the first row of each function.
  unsigned offset = 0; ///< The distance in bytes from the function's symbol.
  std::string text;
  /// For a source, this is the line that produces the instruction. For a binary, it is the line
  /// that DWARF gives.
  unsigned line = 0;
  std::string compiledFrom;
  Live live;
  std::string label; ///< The row has a label only if a branch leads to it.
  /// The row that the instruction branches to or calls, if that is known.
  std::optional<unsigned> target;
  /// Whether the last word of `text` is the distance to the `target` row.
  bool namesTarget = false;
  unsigned loopDepth = 0;
  std::optional<Spill> spill;
  std::optional<unsigned> sourceLine; ///< An index into `Annotation::sourceLines`.
  std::optional<LdsUse> lds;
  std::vector<std::string> ownLabels; ///< The labels that the author wrote before the instruction.
};

/// A load that may be in flight at a wait.
struct PendingLoad {
  static constexpr const char* kLds = "LDS";

  std::string registers; ///< The registers being loaded, or `kLds` for a load to LDS.
  unsigned row = 0;
  bool isRetired = false;
};

struct WaitRow {
  unsigned row = 0;
  /// The loads are grouped by counter, and the oldest of each group comes first.
  std::vector<PendingLoad> loads;
};

/// A run of registers that are live at the peak, and have the same last write and the same next
/// read.
struct HeldValue {
  std::string registers;
  /// The row of the last write. It is unset if the value comes from the launch.
  std::optional<unsigned> writtenAt;
  std::optional<unsigned> readAt;
};

/// Registers of one file that hold one thing, in their author's terms.
struct ValueGroup {
  char file = 'v';
  unsigned count = 0;
  std::string registers = {}; ///< The registers as text, such as "v[0:31], v40".
  std::string name = {};      ///< A variable of the compiled source, or a symbol of the assembly.
  /// The source line that declares the variable, or else the line that computed the values.
  std::optional<unsigned> sourceLine = {};
  /// The rows of the group's first write, its last write, and its first read after the peak.
  std::optional<unsigned> writtenAt = {};
  std::optional<unsigned> lastWrittenAt = {};
  std::optional<unsigned> readAt = {};
};

/// A new value for a symbol, at which the symbol's registers collide with no others.
struct Move {
  std::string name;
  char file = 'v';
  std::int64_t from = 0;
  std::int64_t to = 0;
};

/// Advice for a hand-written kernel whose peak of live registers would allow more waves than its
/// allocation does.
struct Headroom {
  unsigned wavesAtPeak = 0;
  unsigned nextWaves = 0;
  /// The most numbered registers that the code may use to reach `nextWaves`. Each limit is set only
  /// if the kernel has to give up registers of that kind.
  std::optional<unsigned> vgprs = {};
  std::optional<unsigned> sgprs = {};
  std::optional<unsigned> vectorTotal = {}; ///< The count to declare for VGPRs and AGPRs together.
  /// The registers that the code uses, but that hold no value at the peak.
  std::vector<std::string> idle = {};
  std::vector<Move> moves = {};
  /// The names and registers that are still above the limit after the moves. If there are none, the
  /// advice reaches `nextWaves`.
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
  std::vector<Row> rows; ///< The kernel's own rows come before those of its callees.
  std::vector<Track> tracks;
  std::vector<WaitRow> waits; ///< The waits are sorted by row.
  unsigned peakRow = 0;
  std::vector<unsigned> lowerBoundRows; ///< The row of each entry of `kernel.lowerBounds`.
  std::vector<HeldValue> atPeak;
  /// The registers that are allocated, but that no instruction names.
  std::vector<std::string> unreferenced;
  std::vector<LaunchRegisters> atLaunch;
  std::vector<OccupancyStep> steps;
  /// Whether VGPRs and AGPRs share one register file, so that their counts add up.
  bool sharesVectorFile = false;
  unsigned maxWavesPerSimd = 0;
  bool byCompiler = false;
  std::vector<ValueGroup> peakGroups;
  std::vector<ValueGroup> spilledGroups;
  /// The source lines that DWARF names. The lines of each file are in ascending order.
  std::vector<SourceLine> sourceLines;
  /// Sentences that say why the text of a source file is not shown.
  std::vector<std::string> remarks;
  std::optional<Headroom> headroom;
  /// The first row that accesses scratch, and is neither a spill nor a reload.
  std::optional<unsigned> privateAccessRow;
  bool hasCalls = false;
};

} // namespace gcnregs
