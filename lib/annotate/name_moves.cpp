// Plans new values for a source's symbols that bring its registers below a limit. A new value moves
// every register that is written with the symbol, or with a symbol computed from it. The kernel
// keeps its meaning if these registers share no value with any others, and if their new places are
// free for as long as they are busy.
//
// The plan assumes that a register's number is its symbol plus a constant, and that the symbol
// serves nothing else. But a source may scale, subtract or test the symbol. So the source is
// assembled with the moves made, and has to give exactly the planned code. A name whose move fails
// this test is pinned, and the plan is made again.

#include "annotate/name_moves.h"

#include "analysis/dataflow/def_use.h"
#include "analysis/names/name_events.h"
#include "annotate/live_ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringRef.h>

#include <map>
#include <set>

namespace gcnregs::annotate {
namespace {

class NameMover {
public:
  NameMover(const Kernel& kernel, const FunctionLiveness& body, isa::RegisterFile file,
            unsigned limit, const std::set<NameId>& unmovable)
      : function(body.function), names(function.code->names), file(file), limit(limit),
        ranges(kernel, body, file), webs(ranges.webCount()), derived(names.definitions.size()),
        pinned(unmovable) {
    for (size_t index = 0; index < ranges.segments.size(); ++index)
      webs[ranges.webOf(index)].segments.push_back(ranges.segments[index]);
    for (const size_t segment : ranges.atLaunch)
      webs[ranges.webOf(segment)].names.insert(NameId::None);
    for (const auto [index, name] : llvm::enumerate(names.definitions))
      for (const NameId base : name.bases)
        derived[static_cast<size_t>(base)].push_back(static_cast<NameId>(index));
    for (const Name& name : names.definitions)
      rangeEnds.insert(name.rangeEnds.begin(), name.rangeEnds.end());
    addUses();
    pinNames();
  }

  void plan() {
    // A name comes after those that it is made from, so this tries the smallest changes first.
    for (const auto& [name, own] : llvm::reverse(websByName))
      if (name != NameId::None &&
          llvm::any_of(own, [&](unsigned web) { return webs[web].top > limit; }))
        for (NameId id = name; id != NameId::None && !tryToMove(id);)
          id = parentOf(id);
  }

  /// The name of the first move that does not give the planned code, if there is one.
  [[nodiscard]] std::optional<NameId> findWrongMove(Reassembler reassemble,
                                                    isa::Decoder& decoder) const {
    auto holdsUpTo = [&](const PlannedMove& last) {
      const std::span some(moves.data(), &last + 1);
      std::vector<Redefinition> redefinitions;
      for (const PlannedMove& move : some)
        llvm::append_range(redefinitions, move.redefinitions);
      const std::shared_ptr<const Code> code = reassemble(redefinitions);
      return code != nullptr && isAsPlanned(*code, some, decoder);
    };
    if (moves.empty() || holdsUpTo(moves.back()))
      return std::nullopt;
    return std::partition_point(moves.begin(), moves.end() - 1, holdsUpTo)
        ->redefinitions.front()
        .name;
  }

  void report(Headroom& headroom) const {
    for (const PlannedMove& move : moves)
      for (const auto [id, value] : move.redefinitions)
        headroom.moves.push_back({names[id].text, letterOf(file), names[id].value, value});
    llvm::SmallSetVector<llvm::StringRef, 8> stuck;
    std::set<unsigned> unnamed;
    for (const Web& web : webs)
      for (const NameId name : web.top > limit ? web.names : std::set<NameId>())
        if (name != NameId::None)
          stuck.insert(names[name].text);
        else if (web.names.size() == 1)
          unnamed.insert(web.segments.front().reg);
    for (const llvm::StringRef name : stuck)
      headroom.obstacles.push_back(name.str());
    std::vector<isa::Registers> registers;
    registers.reserve(unnamed.size());
    for (const unsigned reg : unnamed)
      registers.push_back({file, 1, static_cast<std::uint16_t>(reg)});
    llvm::append_range(headroom.obstacles, isa::namesOfRuns(registers));
  }

private:
  struct Web {
    std::vector<LiveRanges::Segment> segments;
    std::set<NameId> names; ///< `NameId::None` stands for a use by number.
    unsigned bottom = ~0U;  ///< The tuples that the web is part of lie from `bottom` up to `top`.
    unsigned top = 0;
    unsigned alignment = 1;
  };

  struct PlannedMove {
    /// The new values of a name, and of the symbols that end its ranges.
    std::vector<Redefinition> redefinitions;
    std::set<unsigned> webs;
    unsigned distance = 0;
  };

  /// Whether the code is the original, with the registers of these moves renumbered and nothing
  /// else. Each read then sees the same writes, since the plan keeps the webs apart.
  [[nodiscard]] bool isAsPlanned(const Code& code, std::span<const PlannedMove> made,
                                 isa::Decoder& decoder) const {
    const Bytes old = function.code->bytes;
    if (code.bytes.size() != old.size())
      return false;
    std::vector<unsigned> distances(webs.size());
    for (const PlannedMove& move : made)
      for (const unsigned web : move.webs)
        distances[web] += move.distance;
    std::vector<std::uint8_t> expected(old.begin(), old.end());
    for (const auto [index, instruction] : llvm::enumerate(function.instructions)) {
      auto isPlanned = [&, position = static_cast<unsigned>(index)](isa::Operand before,
                                                                    isa::Operand after) {
        isa::Registers planned = before.registers;
        if (planned.file == file && planned.count != 0)
          planned.first -= distances[ranges.webAt(position, before.accessed().first)];
        return after.registers == planned;
      };
      const Bytes was = old.subspan(instruction.offset, instruction.form->size);
      const Bytes now = code.bytes.subspan(instruction.offset, instruction.form->size);
      const Instruction rewritten = decoder.decode(code.bytes, instruction.offset);
      if (!std::ranges::equal(instruction.operands(), rewritten.operands(), isPlanned) ||
          (!std::ranges::equal(was, now) && !decoder.differOnlyInRegisters(was, now)))
        return false;
      std::ranges::copy(now, expected.begin() + instruction.offset);
    }
    // A header in the code holds the counts of registers, which may follow the symbols.
    for (const FunctionSymbol& symbol : code.functions)
      std::ranges::copy(code.bytes.subspan(symbol.start - symbol.headerSize, symbol.headerSize),
                        expected.begin() + (symbol.start - symbol.headerSize));
    return std::ranges::equal(expected, code.bytes);
  }

  /// Returns the number that the distance of a move must be a multiple of, for this operand to stay
  /// valid.
  [[nodiscard]] unsigned alignmentOf(const Instruction& instruction, isa::Registers tuple) const {
    // The halves of a dual instruction must keep to different banks.
    if (instruction.opcode().format == isa::Format::Vopd)
      return 4;
    if (file == isa::RegisterFile::Sgpr)
      return tuple.count > 2 ? 4 : tuple.count;
    return tuple.count > 1 && function.hardware->alignedVgprTuples ? 2 : 1;
  }

  void addUses() {
    const auto& events = function.summarized<analysis::NameEvents>();
    for (const auto [position, instruction] : llvm::enumerate(function.instructions)) {
      const auto index = static_cast<unsigned>(position);
      for (const analysis::NameEvent& event : events.of(index))
        if (event.reg.file == file)
          webs[ranges.webAt(index, event.reg.first)].names.insert(event.name);
      for (const isa::Operand operand : instruction.operands()) {
        const isa::Registers tuple = operand.registers;
        for (unsigned reg = tuple.first; tuple.file == file && reg < tuple.end(); ++reg) {
          Web& web = webs[ranges.webAt(index, reg)];
          web.bottom = std::min<unsigned>(web.bottom, tuple.first);
          web.top = std::max(web.top, tuple.end());
          web.alignment = std::max(web.alignment, alignmentOf(instruction, tuple));
          // A register that is named but not accessed goes wherever its tuple goes.
          if (web.names.empty())
            web.names = webs[ranges.webAt(index, operand.accessed().first)].names;
          if (web.names.empty())
            web.names.insert(NameId::None);
        }
      }
    }
    for (const auto [index, web] : llvm::enumerate(webs))
      for (const NameId name : web.names)
        websByName[name].push_back(static_cast<unsigned>(index));
  }

  /// Finds the names that must not move. These are names that also serve as a constant, for another
  /// register file or in other code, and names that are defined more than once.
  void pinNames() {
    for (const Spelling& spelling : names.spellings)
      if (spelling.file != letterOf(file) ||
          !std::ranges::binary_search(function.instructions, spelling.offset, {},
                                      &Instruction::offset))
        pinned.insert(spelling.name);
    for (const auto [index, name] : llvm::enumerate(names.definitions))
      if (name.first != static_cast<NameId>(index))
        redefined.insert({name.first, static_cast<NameId>(index)});
  }

  /// Returns the first base of a name that itself names registers, or `NameId::None`.
  [[nodiscard]] NameId parentOf(NameId id) const {
    const auto base =
        llvm::find_if(names[id].bases, [&](NameId other) { return websByName.contains(other); });
    return base == names[id].bases.end() ? NameId::None : *base;
  }

  /// Returns the name and all names computed from it, except those that a move has already given a
  /// value of their own.
  [[nodiscard]] std::set<NameId> familyOf(NameId id) const {
    std::set family{id};
    for (const NameId member : family) // A derived name has a higher number, so it is visited too.
      for (const NameId other : derived[static_cast<size_t>(member)])
        if (!moved.contains(other))
          family.insert(other);
    return family;
  }

  /// Returns for each register the instructions at which it is busy. Only the webs in `some` count
  /// if `areAmong` is set, and otherwise only the other webs.
  [[nodiscard]] std::vector<llvm::BitVector> busyWith(const std::set<unsigned>& some,
                                                      bool areAmong) const {
    std::vector busy(function.used.of(file),
                     llvm::BitVector(static_cast<unsigned>(function.instructions.size())));
    for (const auto [index, web] : llvm::enumerate(webs))
      if (some.contains(static_cast<unsigned>(index)) == areAmong)
        for (const auto& [reg, first, end] : web.segments)
          busy[reg].set(first, end);
    return busy;
  }

  bool tryToMove(NameId id) {
    // The end of a range moves only together with the start of that range.
    if (!tried.insert(id).second || redefined.contains(id) || rangeEnds.contains(id))
      return false;
    std::vector<NameId> leaders{id};
    std::set<NameId> family = familyOf(id);
    for (const NameId member : familyOf(id))
      for (const NameId end : names[member].rangeEnds)
        if (!family.contains(end))
          family.merge(familyOf(leaders.emplace_back(end)));
    std::set<unsigned> own;
    for (const NameId member : family) {
      if (pinned.contains(member))
        return false;
      if (const auto found = websByName.find(member); found != websByName.end())
        own.insert(found->second.begin(), found->second.end());
    }
    Web all;
    for (const unsigned index : own) {
      if (!std::ranges::includes(family, webs[index].names))
        return false;
      all.bottom = std::min(all.bottom, webs[index].bottom);
      all.top = std::max(all.top, webs[index].top);
      all.alignment = std::max(all.alignment, webs[index].alignment);
    }
    const std::optional<unsigned> distance = findDistance(own, all);
    if (!distance)
      return false;
    for (const unsigned index : own) {
      webs[index].bottom -= *distance;
      webs[index].top -= *distance;
      for (LiveRanges::Segment& segment : webs[index].segments)
        segment.reg -= *distance;
    }
    PlannedMove& move = moves.emplace_back(PlannedMove{{}, std::move(own), *distance});
    for (const NameId leader : leaders) {
      moved.insert(leader);
      move.redefinitions.push_back({leader, names[leader].value - *distance});
    }
    return true;
  }

  /// Returns the smallest distance by which the webs can move down to free registers below the
  /// limit.
  [[nodiscard]] std::optional<unsigned> findDistance(const std::set<unsigned>& own,
                                                     const Web& all) const {
    if (all.top <= limit)
      return std::nullopt;
    const std::vector<llvm::BitVector> needed = busyWith(own, true);
    const std::vector<llvm::BitVector> taken = busyWith(own, false);
    for (auto distance = static_cast<unsigned>(llvm::alignTo(all.top - limit, all.alignment));
         distance <= all.bottom; distance += all.alignment)
      if (llvm::none_of(llvm::seq(all.bottom, all.top),
                        [&](unsigned reg) { return needed[reg].anyCommon(taken[reg - distance]); }))
        return distance;
    return std::nullopt;
  }

  const Function& function;
  const Names& names;
  const isa::RegisterFile file;
  const unsigned limit;
  const LiveRanges ranges;
  std::vector<Web> webs;
  std::vector<std::vector<NameId>> derived; ///< For each name, the names that are computed from it.
  std::map<NameId, std::vector<unsigned>> websByName;
  std::set<NameId> pinned;
  std::set<NameId> redefined;
  std::set<NameId> rangeEnds;
  std::set<NameId> tried;
  std::set<NameId> moved;
  std::vector<PlannedMove> moves;
};

} // namespace

void moveNamesBelow(const Kernel& kernel, const Analysis& analysis, const FunctionLiveness& body,
                    isa::RegisterFile file, unsigned limit, Reassembler reassemble,
                    Headroom& headroom) {
  // Values are not followed through calls here, and a VGPR's bank is no part of its name.
  if (analysis.functions.size() == 1 && analysis.used.vgprs <= 256 &&
      !kernel.code->names.spellings.empty()) {
    // Each wrong move costs a few runs of the assembler. After this many, no name is moved.
    constexpr size_t kMostWrongMoves = 8;
    for (std::set<NameId> unmovable;;) {
      NameMover mover(kernel, body, file, limit, unmovable);
      if (unmovable.size() < kMostWrongMoves)
        mover.plan();
      const std::optional<NameId> wrong = mover.findWrongMove(reassemble, *analysis.decoder);
      if (!wrong)
        return mover.report(headroom);
      unmovable.insert(*wrong);
    }
  }
  std::vector<isa::Registers> above;
  for (unsigned index = limit; index < analysis.used.of(file); ++index)
    if (const isa::Registers reg{file, 1, static_cast<std::uint16_t>(index)};
        analysis::isMentioned(analysis, reg))
      above.push_back(reg);
  llvm::append_range(headroom.obstacles, isa::namesOfRuns(above));
}

} // namespace gcnregs::annotate
