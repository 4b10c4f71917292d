// Finds the races of one round, which is the time between two barriers. A round can have hundreds
// of accesses, so they are not compared in pairs. Each wave marks what it writes, first by chunks
// of LDS and then byte by byte. Only an access that meets another wave's mark on both levels is
// compared with the writes, lane by lane, to name its partner.

#include "analysis/lds/race_detector.h"

#include <llvm/ADT/STLExtras.h>

#include <cstring>

namespace gcnregs::analysis {
namespace {

constexpr unsigned kChunkBytes = 256;

/// Each wave's mark has four of eight bits set, so that no mark is a part of another. Marks are
/// ORed together, and a wave sees that others have been there by a bit that is not its own.
constexpr auto kMarks = [] {
  std::array<std::uint8_t, 70> marks{};
  size_t next = 0;
  for (unsigned bits = 0; bits < 256; ++bits)
    if (std::popcount(bits) == 4)
      marks.at(next++) = bits;
  return marks;
}();

/// Calls `visit` with a `Word` and the address of each such word of each lane.
template <typename Word, unsigned Count>
void forEachWord(const LdsBytes& bytes, auto visit) {
  for (LaneMask rest = bytes.lanes; rest != 0; rest &= rest - 1) {
    const unsigned lane = std::countr_zero(rest);
    for (unsigned index = 0; index < Count; ++index)
      visit(Word(), lane, bytes.addressOf(lane) + (index * sizeof(Word)));
  }
}

void forEachWord(const LdsBytes& bytes, auto visit) {
  switch (bytes.width) {
  case 1: return forEachWord<std::uint8_t, 1>(bytes, visit);
  case 2: return forEachWord<std::uint16_t, 1>(bytes, visit);
  case 4: return forEachWord<std::uint32_t, 1>(bytes, visit);
  case 8: return forEachWord<std::uint64_t, 1>(bytes, visit);
  case 12: return forEachWord<std::uint32_t, 3>(bytes, visit);
  default: assert(bytes.width == 16); return forEachWord<std::uint64_t, 2>(bytes, visit);
  }
}

std::uint64_t eightMarksOf(const TimedAccess& access) {
  return kMarks[access.wave] * 0x0101010101010101ULL;
}

/// Replaces the marks of some bytes by what `change` makes of a word of them.
void changeMarks(LdsBytes bytes, std::uint8_t* marks, auto change) {
  forEachWord(bytes, [&](auto word, unsigned, size_t address) {
    std::memcpy(&word, marks + address, sizeof word);
    word = change(word);
    std::memcpy(marks + address, &word, sizeof word);
  });
}

void mark(const TimedAccess& access, const LdsBytes& bytes, std::uint8_t* marks) {
  changeMarks(bytes, marks,
              [own = eightMarksOf(access)](std::uint64_t word) { return word | own; });
}

/// The lanes of an access that touch bytes which another wave has marked.
LaneMask lanesOnOtherMarks(const TimedAccess& access, const std::uint8_t* marks) {
  const std::uint64_t others = ~eightMarksOf(access);
  LaneMask hits = 0;
  forEachWord(access.bytes, [&](auto word, unsigned lane, size_t address) {
    std::memcpy(&word, marks + address, sizeof word);
    if ((word & others) != 0) [[unlikely]]
      hits |= LaneMask{1} << lane;
  });
  return hits;
}

bool mayOverlap(const LdsBytes& left, const LdsBytes& right) {
  return left.low < right.high && right.low < left.high;
}

/// The first and the last byte that one of the `lanes` of `probe` shares with a lane of `other`.
std::optional<std::pair<std::uint32_t, std::uint32_t>>
sharedBytes(const LdsBytes& probe, LaneMask lanes, const LdsBytes& other) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const std::uint32_t start = probe.addressOf(std::countr_zero(lanes));
    if (start >= other.high || start + probe.width <= other.low)
      continue;
    const std::uint32_t bias = other.offset + other.width - 1 - start;
    const std::uint32_t span = probe.width + other.width - 1;
    unsigned count = 0; // This loop has no branch, so it becomes a few vector instructions.
    for (const std::uint32_t word : other.pattern->words)
      count += word + bias < span ? 1 : 0;
    for (unsigned lane = 0; count != 0 && lane < kLaneCount; ++lane)
      if (other.pattern->words[lane] + bias < span && (other.lanes >> lane & 1) != 0)
        return std::pair(std::max(start, other.addressOf(lane)),
                         std::min(start + probe.width, other.addressOf(lane) + other.width) - 1);
  }
  return std::nullopt;
}

/// Waves that run one write instruction for one place mean to: they store the same value, or any of
/// their values will do.
bool mayConflict(const TimedAccess& left, const TimedAccess& right) {
  return (left.writes || right.writes) && !(left.isAtomic && right.isAtomic) &&
         left.instruction != right.instruction && mayOverlap(left.bytes, right.bytes);
}

/// The pieces of a tile that waves load to LDS often overlap, and then hold the same data there.
bool areBothLoads(const TimedAccess& left, const TimedAccess& right) {
  return left.writes && right.writes && left.queue != isa::Queue::Lds &&
         right.queue != isa::Queue::Lds;
}

auto placeInTime(const TimedAccess& access) {
  return std::tuple(access.round, access.clock, access.instruction->offset);
}

} // namespace

RaceDetector::Key RaceDetector::keyOf(const Race& race) {
  return {race.first.instruction, race.second.instruction,
          race.wait ? race.wait->place() : nullptr};
}

bool RaceDetector::record(const TimedAccess& first, const TimedAccess& second,
                          std::optional<MissingWait> wait, const TimedAccess& probe,
                          LaneMask lanes) {
  Race race{first, second, 0, 0, wait};
  const unsigned count = wait ? wait->count : 0;
  if (const auto known = counts.find(keyOf(race)); known != counts.end() && known->second <= count)
    return true;
  const auto bytes = sharedBytes(probe.bytes, lanes, (&probe == &first ? second : first).bytes);
  if (!bytes)
    return false;
  std::tie(race.firstByte, race.lastByte) = *bytes;
  race.lag = first.round == second.round ? std::max(second.clock, first.clock) - first.clock : ~0U;
  counts[keyOf(race)] = count;
  if (!wait)
    unordered.insert(probe.instruction);
  races.push_back(race);
  return true;
}

void RaceDetector::dismiss(const Race& race) {
  counts.erase(keyOf(race));
  unordered.erase(race.first.instruction);
  unordered.erase(race.second.instruction);
}

// The operations of one queue keep their order. The youngest partner needs the strictest wait,
// which retires the older ones too.
void RaceDetector::checkOwn(const Timeline& wave, const TimedAccess& access) {
  for (const std::vector<TimedAccess>* list : {&wave.copies, &wave.direct}) {
    if (list == &wave.direct && access.queue == isa::Queue::Lds)
      break;
    for (const TimedAccess& older : llvm::reverse(*list))
      if (older.queue != access.queue && mayConflict(older, access) && !wave.now.isRetired(older))
        record(older, access, wave.now.waitFor(older), access, access.bytes.lanes);
    work += std::ssize(*list) / 64;
  }
}

void RaceDetector::findSuspects(std::span<const Timeline* const> waves) {
  auto forEachList = [&](auto visit) {
    for (const Timeline* wave : waves)
      for (const std::vector<TimedAccess>* list : {&wave->direct, &wave->copies})
        visit(*list);
  };
  auto chunksOf = [&](const LdsBytes& bytes) {
    const size_t end = ((bytes.high - 1) / kChunkBytes) + 1;
    if (end > chunkMarks.size())
      chunkMarks.resize(end);
    return std::span(chunkMarks).first(end).subspan(bytes.low / kChunkBytes);
  };
  writes.clear();
  suspects.clear();
  std::ranges::fill(chunkMarks, 0);
  listEnds.clear();
  auto markChunks = [&](const TimedAccess& access) {
    if (!access.writes)
      return;
    writes.push_back(&access);
    const std::uint8_t own = kMarks[access.wave];
    for (std::uint8_t& marks : chunksOf(access.bytes))
      marks |= own;
  };
  forEachList([&](const std::vector<TimedAccess>& list) {
    std::ranges::for_each(list, markChunks);
    listEnds.push_back(writes.size());
  });
  if (writes.empty())
    return;
  auto checkChunks = [&](const TimedAccess& access) {
    std::uint8_t all = 0;
    for (const std::uint8_t marks : chunksOf(access.bytes))
      all |= marks;
    if ((all & ~kMarks[access.wave]) != 0)
      suspects.push_back(&access);
  };
  forEachList(
      [&](const std::vector<TimedAccess>& list) { std::ranges::for_each(list, checkChunks); });
}

void RaceDetector::findPartners(const TimedAccess& suspect, LaneMask hits,
                                std::span<const Timeline* const> waves) {
  const unsigned round = std::ranges::max(waves, {}, &Timeline::round)->round;
  work += std::ssize(writes) / 128;
  bool isNamed = unordered.contains(suspect.instruction);
  LdsBytes hitBytes = suspect.bytes;
  hitBytes.lanes = hits;
  suspectMarks.resize(byteMarks.size());
  mark(suspect, hitBytes, suspectMarks.data());
  // Comparing all pairs of lanes is slow, and most writes meet none of the suspect's bytes.
  auto lanesToCompareWith = [&](const TimedAccess& write) {
    return lanesOnOtherMarks(write, suspectMarks.data()) != 0 ? hits : 0;
  };
  for (size_t index = 0; index < writes.size();) {
    const TimedAccess& write = *writes[index];
    // One partner shows a missing barrier, so the other writes of this round add nothing then.
    if (write.wave == suspect.wave || (write.round == round && suspect.round == round && isNamed)) {
      index = *std::ranges::upper_bound(listEnds, index);
      continue;
    }
    ++index;
    // Two accesses of earlier rounds were compared then.
    if (std::max(write.round, suspect.round) != round || !mayConflict(write, suspect))
      continue;
    const bool isWriteFirst = placeInTime(write) < placeInTime(suspect);
    const TimedAccess& first = isWriteFirst ? write : suspect;
    const TimedAccess& second = isWriteFirst ? suspect : write;
    if (first.signals < second.round)
      record(first, second, waves[first.wave]->passedSignal.waitFor(first), suspect,
             lanesToCompareWith(write));
    else if (!isNamed && !areBothLoads(first, second))
      isNamed = record(first, second, std::nullopt, suspect, lanesToCompareWith(write));
  }
  changeMarks(hitBytes, suspectMarks.data(), [](std::uint64_t) { return 0; });
}

void RaceDetector::checkRound(std::span<const Timeline* const> waves) {
  findSuspects(waves);
  if (suspects.empty())
    return;
  work += (std::ssize(writes) + std::ssize(suspects)) / 2;
  byteMarks.resize(chunkMarks.size() * kChunkBytes);
  std::uint32_t low = ~0U;
  std::uint32_t high = 0;
  for (const TimedAccess* write : writes) {
    mark(*write, write->bytes, byteMarks.data());
    low = std::min(low, write->bytes.low);
    high = std::max(high, write->bytes.high);
  }
  for (const TimedAccess* suspect : suspects)
    if (const LaneMask hits = lanesOnOtherMarks(*suspect, byteMarks.data()); hits != 0)
      findPartners(*suspect, hits, waves);
  std::fill(byteMarks.begin() + low, byteMarks.begin() + high, 0);
}

} // namespace gcnregs::analysis
