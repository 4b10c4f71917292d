#pragma once

#include "model/annotation.h"

namespace gcnregs::output {

// The pieces of text that an annotated source and an annotated disassembly share. The "map" is the
// optional diagram with one column for each register.

/// Returns the lines that label the columns of the map. They start in the same column as the text
/// of `countsOf`.
std::vector<std::string> rulerOf(const Annotation& annotation);

/// Returns the live counts, as in "v  5  s  4", with a mark at the peak. The text has the same
/// width for all rows of a kernel.
std::string countsOf(const Annotation& annotation, const Live& live, bool isPeak);

/// Returns the loads that may be in flight at a row, or null if the row is not a wait.
const std::vector<PendingLoad>* loadsAt(const Annotation& annotation, unsigned row);

/// The words that introduce the two lists of `describeWait`.
constexpr std::string_view kRetiredMark = " retires ";
constexpr std::string_view kInFlightMark = " in flight: ";

/// Describes a wait, as in " retires v2, 2 loads to LDS, in flight: v3". An empty list is left out.
/// A wait that retires no load may be needed for stores, and must not look useless.
std::string describeWait(const std::vector<PendingLoad>& loads);

/// The description of an `LdsUse` always starts with this.
constexpr std::string_view kLdsMark = "LDS: ";

/// Describes an LDS access, as in "LDS: bytes 0-1023, 16 cycles, 4 without bank conflicts".
std::string describe(const LdsUse& use);

/// Merges `use` into `sum`, for a line that produces several instructions. The result covers the
/// bytes of both, and has the worse status and the sum of the cycles.
void merge(std::optional<LdsUse>& sum, const std::optional<LdsUse>& use);

/// Returns words such as "spill to scratch" or "reload from a lane".
std::string_view describe(const Spill& spill);

/// Reads an annotation's tracks row by row, and draws the lines of the map.
class MapReader {
public:
  explicit MapReader(const Annotation& annotation)
      : tracks(annotation.tracks), positions(tracks.size()) {}

  /// Merges the row's use of each register into `touches`, which has an entry per track. Rows must
  /// be added in ascending order.
  void addRow(unsigned row, std::vector<Touch>& touches);

  /// Returns one line of the map, with a character for each register and a bar between register
  /// files.
  [[nodiscard]] std::string draw(const std::vector<Touch>& touches) const;

private:
  const std::vector<Track>& tracks;
  std::vector<size_t> positions;
};

constexpr char symbolOf(Touch touch) {
  return std::string_view(" v^x:")[static_cast<size_t>(touch)];
}

} // namespace gcnregs::output
