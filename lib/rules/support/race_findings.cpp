// A run reports each pair of instructions that race. One missing barrier makes hundreds of pairs,
// so this keeps one partner for each instruction and cure: the partner that needs the strictest
// wait, or the nearest.

#include "rules/support/race_findings.h"

#include "rules/support/code_findings.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::rules {

using analysis::Race;
using analysis::SizeSource;

std::vector<Race> racesToReport(const Subject& subject, bool areCuredByWait) {
  std::vector<Race> races;
  llvm::copy_if(racesOf(subject.kernel, subject.analysis), std::back_inserter(races),
                [&](const Race& race) { return race.wait.has_value() == areCuredByWait; });
  auto placeOf = [](const Race& race) {
    return std::tuple(race.second.instruction, race.wait ? race.wait->place() : nullptr,
                      race.first.writes, race.first.queue);
  };
  std::ranges::stable_sort(races, {}, [&](const Race& race) {
    return std::pair(placeOf(race), race.wait ? race.wait->count : race.lag);
  });
  races.erase(std::ranges::unique(races, {}, placeOf).begin(), races.end());
  return races;
}

Diagnostic describeRace(const Subject& subject, const Race& race, std::string_view advice) {
  const std::string first = mnemonicOf(subject, *race.first.instruction);
  const bool isOneWave = race.first.wave == race.second.wave;
  const std::string bytes = race.firstByte == race.lastByte
                                ? formatted("byte {}", race.firstByte)
                                : formatted("bytes {}-{}", race.firstByte, race.lastByte);
  const std::string_view verb = race.first.writes ? "write" : "read";
  Diagnostic diagnostic{
      race.second.instruction->offset,
      {formatted("{}-after-{}:{}", race.second.writes ? "write" : "read", verb,
                 mnemonicOf(subject, *race.second.instruction)),
       first},
      formatted("{} LDS {} in wave {} while {} {} may still {} {}; {}",
                race.second.writes ? "overwrites" : "reads", bytes, race.second.wave,
                isOneWave ? "its own" : formatted("wave {}'s", race.first.wave), first, verb,
                race.firstByte == race.lastByte ? "it" : "them", advice),
      {{race.first.instruction->offset,
        formatted("wave {} issues the {} here", race.first.wave, first)}}};
  diagnostic.isCertain = false;
  return diagnostic;
}

void noteAssumedSize(const Subject& subject, Diagnostic& diagnostic) {
  const analysis::LdsCheck& check = ldsCheckOf(subject.kernel, subject.analysis);
  const analysis::WorkgroupShape& shape = check.run->shape;
  const std::string size = shape.extents[1] == 1
                               ? std::to_string(shape.size())
                               : formatted("{} x {}", shape.extents[0], shape.extents[1]);
  if (check.sizeSource == SizeSource::Maximum)
    diagnostic.notes.push_back({Field::MetadataMaxWorkgroupSize,
                                formatted("this is for a workgroup of {} work-items, the most that "
                                          "the kernel allows; --workgroup-size gives another",
                                          size)});
  else if (check.sizeSource == SizeSource::Barrier)
    diagnostic.notes.push_back(
        {Field::Descriptor, "the kernel has a barrier but states no workgroup size, so this is for "
                            "two waves; --workgroup-size gives another"});
}

} // namespace gcnregs::rules
