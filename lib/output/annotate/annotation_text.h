#pragma once

#include "model/annotation.h"

namespace gcnregs::output {

// The words of an annotation, for a source and for a disassembly alike.

/// The lines that name the columns of the map. They start where `countsOf` does.
std::vector<std::string> rulerOf(const Annotation& annotation);

/// "v  5  s  4", always equally wide for one kernel, with the peak marked.
std::string countsOf(const Annotation& annotation, const Live& live, bool isPeak);

/// The loads at a row, if it is a wait.
const std::vector<PendingLoad>* loadsAt(const Annotation& annotation, unsigned row);

/// What starts the text of `describeWait`.
constexpr std::string_view kWaitMark = " retires ";

/// " retires v2, 2 loads to LDS, in flight: v3".
std::string describeWait(const std::vector<PendingLoad>& loads);

/// What starts the text of `describe` for an `LdsUse`.
constexpr std::string_view kLdsMark = "LDS: ";

/// "LDS: bytes 0-1023, 16 cycles, 4 without bank conflicts".
std::string describe(const LdsUse& use);

/// Merges the use of another instruction that the same line makes. The result covers the bytes of
/// both, and has the worse status and the sum of the cycles.
void merge(std::optional<LdsUse>& sum, const std::optional<LdsUse>& use);

/// "spill to scratch", "reload from a lane".
std::string_view describe(const Spill& spill);

/// Reads the tracks row by row, as the map.
class MapReader {
public:
  explicit MapReader(const Annotation& annotation)
      : tracks(annotation.tracks), positions(tracks.size()) {}

  /// Adds what the row does to `touches`, which has an entry per track. Rows come in order.
  void addRow(unsigned row, std::vector<Touch>& touches);

  /// A character for each register, and a bar between the files.
  [[nodiscard]] std::string draw(const std::vector<Touch>& touches) const;

private:
  const std::vector<Track>& tracks;
  std::vector<size_t> positions;
};

constexpr char symbolOf(Touch touch) {
  return std::string_view(" v^x:")[static_cast<size_t>(touch)];
}

} // namespace gcnregs::output
