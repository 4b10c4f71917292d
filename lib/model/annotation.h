#pragma once

#include "gcnregs/model/report.h"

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

/// An instruction of the listing.
struct Row {
  std::string symbol;  ///< Set on the first row of each function.
  unsigned offset = 0; ///< From the function's symbol.
  std::string text;
  /// For a source, the line that makes the instruction. For a binary, what DWARF says.
  unsigned line = 0;
  std::string compiledFrom;
  Live live;
};

/// A load that may be in flight at a wait.
struct PendingLoad {
  std::string registers; ///< "LDS" for a load to LDS.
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
  std::vector<Row> rows;
  std::vector<Track> tracks;
  std::vector<WaitRow> waits; ///< In order.
  unsigned peakRow = 0;
  std::vector<unsigned> lowerBoundRows; ///< One for each of `kernel.lowerBounds`.
  std::vector<HeldValue> atPeak;
  std::vector<std::string> unreferenced; ///< Allocated, but never named.
  std::vector<LaunchRegisters> atLaunch;
  std::vector<OccupancyStep> steps;
  bool sharesVectorFile = false; ///< VGPRs and AGPRs add up.
};

} // namespace gcnregs
