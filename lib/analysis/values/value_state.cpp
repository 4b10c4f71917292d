// The state of the analysis of values. Most scalar registers are either unknown or as they were at
// the function's entry, and take only a bit. The others are listed with their value. Values that
// were spilled to lanes of VGPRs are kept in a sorted list, which states share until one of them
// changes it.

#include "analysis/values/value_state.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

/// The most addresses that one value may stand for before it becomes unknown. This is ample for
/// Tensile's kernels, which choose among about a dozen activation functions.
constexpr size_t kMostTargets = 64;

} // namespace

llvm::SmallVector<std::int32_t, 4> TargetSets::offsetsOf(Value value) const {
  assert(value.isCode());
  if (value.base == Value::Base::Code)
    return {static_cast<std::int32_t>(value.offset)};
  return *sets[value.offset];
}

Value TargetSets::join(Value left, Value right) {
  if (left == right)
    return left;
  if (!left.isCode() || !right.isCode())
    return {};
  llvm::SmallVector<std::int32_t, 4> offsets;
  std::ranges::set_union(offsetsOf(left), offsetsOf(right), std::back_inserter(offsets));
  if (offsets.size() > kMostTargets)
    return {};
  const auto [entry, isNew] = indices.try_emplace(std::move(offsets), sets.size());
  if (isNew)
    sets.push_back(&entry->first);
  return {Value::Base::Targets, 0, entry->second};
}

Values Values::atEntry() {
  Values values;
  values.untouched = isa::kAllScalars;
  return values;
}

Value Values::get(unsigned slot) const {
  if (listed.contains(slot))
    return std::ranges::find(entries, slot, &Entry::first)->second;
  return untouched.contains(slot) ? Value::atEntry(static_cast<std::uint16_t>(slot)) : Value();
}

Value Values::get(const isa::Source& source, unsigned half) const {
  if (source.isConstant)
    return Value::constant(source.constant >> (32 * half));
  const auto slot =
      half < source.registers.count ? valueSlotOf(source.registers.at(half)) : std::nullopt;
  return slot ? get(*slot) : Value();
}

void Values::set(unsigned slot, Value value) {
  if (listed.contains(slot)) {
    *std::ranges::find(entries, slot, &Entry::first) = entries.back();
    entries.pop_back();
  }
  const bool isAsAtEntry = value == Value::atEntry(static_cast<std::uint16_t>(slot));
  const bool isListed = !isAsAtEntry && value.base != Value::Base::Unknown;
  untouched.assign(slot, 1, isAsAtEntry);
  listed.assign(slot, 1, isListed);
  if (isListed)
    entries.emplace_back(slot, value);
}

void Values::forget(const ScalarSet& slots) {
  untouched.subtract(slots);
  if (listed.subtract(slots))
    llvm::erase_if(entries, [&](const Entry& entry) { return slots.contains(entry.first); });
}

void Values::forgetLanes(llvm::function_ref<bool(unsigned)> isLost) {
  auto isInLostVgpr = [&](const Entry& entry) { return isLost(entry.first / kLanesPerVgpr); };
  if (!lanes || llvm::none_of(*lanes, isInLostVgpr))
    return;
  Lanes kept = *lanes;
  std::erase_if(kept, isInLostVgpr);
  lanes = std::make_shared<Lanes>(std::move(kept));
}

Value Values::getLane(unsigned lane) const {
  if (!lanes)
    return {};
  const auto found = std::ranges::lower_bound(*lanes, lane, {}, &Entry::first);
  return found != lanes->end() && found->first == lane ? found->second : Value();
}

void Values::setLane(unsigned lane, Value value) {
  if (getLane(lane) == value)
    return;
  if (lanes.use_count() != 1)
    lanes = std::make_shared<Lanes>(lanes ? *lanes : Lanes());
  auto found = std::ranges::lower_bound(*lanes, lane, {}, &Entry::first);
  if (found != lanes->end() && found->first == lane)
    found = lanes->erase(found);
  if (value.base != Value::Base::Unknown)
    lanes->insert(found, {lane, value});
}

bool Values::joinLanes(const Values& other, TargetSets& sets) {
  if (!lanes || lanes == other.lanes)
    return false;
  Lanes joined;
  for (const auto& [lane, value] : *lanes)
    if (const Value both = sets.join(value, other.getLane(lane)); both != Value())
      joined.emplace_back(lane, both);
  if (joined == *lanes)
    return false;
  lanes = other.lanes && joined == *other.lanes ? other.lanes : std::make_shared<Lanes>(joined);
  return true;
}

bool Values::join(const Values& other, TargetSets& sets) {
  bool changed = untouched.intersect(other.untouched);
  for (size_t index = entries.size(); index-- > 0;) {
    if (index < other.entries.size() && entries[index] == other.entries[index])
      continue;
    const auto [slot, value] = entries[index];
    if (const Value both = sets.join(value, other.get(slot)); both != value) {
      set(slot, both);
      changed = true;
    }
  }
  return joinLanes(other, sets) || changed;
}

} // namespace gcnregs::analysis
