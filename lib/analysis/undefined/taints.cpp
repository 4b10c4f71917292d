// Stores and joins the state of the search for undefined values. The state is a bit for each
// register that is undefined, plus a short sorted list of taints for the registers about which more
// is known: which bits or lanes are undefined, and where the value came from. A join of two states
// with equal lists, which is the usual case, only combines the bit sets.

#include "analysis/undefined/taints.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

unsigned placeOf(const Taint& taint) { return (256 * taint.slot) + taint.lane; }

Taint joined(const Taint& left, const Taint& right, bool onEveryPath) {
  if (!onEveryPath && (left.bits == 0 || right.bits == 0))
    return left.bits == 0 ? right : left;
  Taint both = left.origin.firstRead == nullptr && right.bits != left.bits ? right : left;
  both.bits = onEveryPath ? left.bits & right.bits : left.bits | right.bits;
  both.soundBits =
      onEveryPath ? left.soundBits | right.soundBits : left.soundBits & right.soundBits;
  both.coversValue =
      onEveryPath ? left.coversValue || right.coversValue : left.coversValue && right.coversValue;
  return both;
}

} // namespace

std::span<const Taint> Taints::taintsOf(unsigned slot) const {
  return std::ranges::equal_range(taints, slot, {}, &Taint::slot);
}

Taint Taints::get(unsigned slot, std::uint8_t lane) const {
  Taint found{static_cast<std::uint16_t>(slot), lane};
  if (!registers.contains(slot))
    return found;
  const std::span<const Taint> own = taintsOf(slot);
  if (own.empty()) {
    found.bits = ~0U;
    found.origin.slot = found.slot;
  }
  for (const Taint& taint : llvm::reverse(own))
    if (taint.lane == lane || taint.lane == Taint::kAllLanes)
      found = taint;
  found.lane = lane;
  return found;
}

bool Taints::isAsAtEntry(unsigned slot) const {
  return registers.contains(slot) && taintsOf(slot).empty();
}

void Taints::put(const Taint& taint) {
  const bool keepsLanes = taint.lane != Taint::kAllLanes && registers.contains(taint.slot);
  llvm::erase_if(taints, [&](const Taint& old) {
    if (old.slot != taint.slot)
      return !registers.contains(old.slot);
    return !keepsLanes || old.lane == taint.lane || old.lane == Taint::kAllLanes;
  });
  if (taint.bits != 0)
    taints.insert(std::ranges::lower_bound(taints, placeOf(taint), {}, placeOf), taint);
  registers.assign(taint.slot, 1, !taintsOf(taint.slot).empty());
}

llvm::SmallVector<Taint, 4> Taints::listed() const {
  llvm::SmallVector<Taint, 4> found;
  for (const Taint& taint : taints)
    if (registers.contains(taint.slot))
      found.push_back(taint);
  return found;
}

bool Taints::join(const Taints& other, bool onEveryPath) {
  if (taints == other.taints && std::ranges::all_of(taints, [&](const Taint& taint) {
        return registers.contains(taint.slot) == other.registers.contains(taint.slot);
      }))
    return onEveryPath ? registers.intersect(other.registers) : registers.unite(other.registers);

  bool changed = false;
  llvm::SmallVector<Taint, 4> places;
  std::ranges::set_union(listed(), other.listed(), std::back_inserter(places), {}, placeOf,
                         placeOf);
  RegisterSet result = registers;
  onEveryPath ? result.intersect(other.registers) : result.unite(other.registers);
  decltype(taints) kept;
  for (const Taint& place : places) {
    const Taint own = get(place.slot, place.lane);
    const Taint both = joined(own, other.get(place.slot, place.lane), onEveryPath);
    changed |= both.bits != own.bits || (both.bits != 0 && (both.soundBits != own.soundBits ||
                                                            both.coversValue != own.coversValue));
    // If the whole register is undefined on one of the paths, that covers all its lanes, so the
    // taint of a single lane is dropped.
    if (!onEveryPath && place.lane != Taint::kAllLanes &&
        (isAsAtEntry(place.slot) || other.isAsAtEntry(place.slot)))
      continue;
    if (both.bits != 0)
      kept.push_back(both);
    result.assign(place.slot, 1, !kept.empty() && kept.back().slot == place.slot);
  }
  taints = std::move(kept);
  return std::exchange(registers, result) != result || changed;
}

} // namespace gcnregs::analysis
