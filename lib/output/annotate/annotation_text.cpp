// Formats the parts of the comment beside an instruction: the live counts, the register map, and
// the remarks on waits, LDS and spills. annotated_source.cpp recognises these words when it strips
// annotations, so the two files must agree.

#include "output/annotate/annotation_text.h"

#include "support/format.h"
#include "support/text.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

namespace gcnregs::output {
namespace {

bool hasAgprs(const Annotation& annotation) { return annotation.kernel.referenced.agprs != 0; }

bool startsFile(const std::vector<Track>& tracks, size_t index) {
  return index == 0 || tracks[index].name.front() != tracks[index - 1].name.front();
}

} // namespace

std::vector<std::string> rulerOf(const Annotation& annotation) {
  const std::string margin(countsOf(annotation, {}, false).size(), ' ');
  std::string names = margin;
  std::string units = margin;
  for (size_t index = 0; index < annotation.tracks.size(); ++index) {
    const std::string& name = annotation.tracks[index].name;
    if (startsFile(annotation.tracks, index))
      units += '|';
    if (name.back() == '0') {
      names.resize(units.size(), ' ');
      names += name;
    }
    units += name.back();
  }
  return {names, units + '|'};
}

std::string countsOf(const Annotation& annotation, const Live& live, bool isPeak) {
  const int width = annotation.kernel.referenced.vgprs > 999 ? 4 : 3;
  return formatted("v{:>{}}{}  s{:>3} {:<5}", live.vgprs, width,
                   hasAgprs(annotation) ? formatted("  a{:>3}", live.agprs) : "", live.sgprs,
                   isPeak ? "peak" : "");
}

const std::vector<PendingLoad>* loadsAt(const Annotation& annotation, unsigned row) {
  const auto wait = std::ranges::lower_bound(annotation.waits, row, {}, &WaitRow::row);
  return wait != annotation.waits.end() && wait->row == row ? &wait->loads : nullptr;
}

std::string describeWait(const std::vector<PendingLoad>& loads) {
  constexpr size_t kMostNamed = 6;
  auto listOf = [&](bool isRetired) {
    std::vector<std::string> names;
    unsigned loadsToLds = 0;
    for (const PendingLoad& load : loads) {
      if (load.isRetired != isRetired)
        continue;
      if (load.registers == PendingLoad::kLds)
        ++loadsToLds;
      else if (names.empty() || names.back() != load.registers)
        names.push_back(load.registers);
    }
    if (loadsToLds != 0)
      names.insert(names.begin(), counted(loadsToLds, "load") + " to LDS");
    const size_t rest = names.size() - std::min(names.size(), kMostNamed);
    names.resize(names.size() - rest);
    return formatted("{}{}", fmt::join(names, ", "),
                     rest == 0 ? "" : formatted(" and {} more", rest));
  };
  std::string text;
  if (const std::string retired = listOf(true); !retired.empty())
    text.append(kRetiredMark).append(retired);
  if (const std::string inFlight = listOf(false); !inFlight.empty())
    text.append(text.empty() ? "" : ",").append(kInFlightMark).append(inFlight);
  return text;
}

std::string describe(const LdsUse& use) {
  std::vector<std::string> parts;
  if (use.low < use.high)
    parts.push_back(formatted("bytes {}-{}", use.low, use.high - 1));
  if (use.cycles)
    parts.push_back(counted(use.cycles->taken, "cycle"));
  if (use.cycles)
    parts.push_back(use.cycles->taken == use.cycles->fewest
                        ? "no bank conflict"
                        : formatted("{} without bank conflicts", use.cycles->fewest));
  if (use.status != LdsStatus::Judged)
    parts.push_back(formatted("not checked {}", factsOf(use.status).words));
  else if (parts.empty())
    parts.emplace_back("out of range");
  return formatted("{}{}", kLdsMark, fmt::join(parts, ", "));
}

void merge(std::optional<LdsUse>& sum, const std::optional<LdsUse>& use) {
  if (!sum || !use) {
    sum = sum ? sum : use;
    return;
  }
  sum->status = std::min(sum->status, use->status);
  sum->low = std::min(sum->low, use->low);
  sum->high = std::max(sum->high, use->high);
  if (use->cycles) {
    const BankCycles before = sum->cycles.value_or(BankCycles());
    sum->cycles = {before.taken + use->cycles->taken, before.fewest + use->cycles->fewest};
  }
}

std::string_view describe(const Spill& spill) {
  static constexpr std::array<std::array<std::string_view, 2>, 4> kWords{{
      {"spill to scratch", "reload from scratch"},
      {"spill to a lane", "reload from a lane"},
      {"spill to an AGPR", "reload from an AGPR"},
      {"copy to an AGPR", "copy from an AGPR"},
  }};
  return kWords.at(static_cast<size_t>(spill.place)).at(spill.isReload ? 1 : 0);
}

void MapReader::addRow(unsigned row, std::vector<Touch>& touches) {
  touches.resize(tracks.size());
  for (size_t index = 0; index < tracks.size(); ++index) {
    const std::vector<Track::Run>& runs = tracks[index].runs;
    size_t& position = positions[index];
    while (position + 1 < runs.size() && runs[position + 1].firstRow <= row)
      ++position;
    const unsigned bits =
        static_cast<unsigned>(touches[index]) | static_cast<unsigned>(runs[position].touch);
    const unsigned accesses = bits & static_cast<unsigned>(Touch::Both);
    touches[index] = static_cast<Touch>(accesses != 0 ? accesses : bits);
  }
}

std::string MapReader::draw(const std::vector<Touch>& touches) const {
  std::string map;
  for (size_t index = 0; index < tracks.size(); ++index) {
    if (startsFile(tracks, index))
      map += '|';
    map += symbolOf(touches[index]);
  }
  return map + '|';
}

} // namespace gcnregs::output
