#include "analysis/values/value_domain.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

/// Tensile's kernels choose among about a dozen activation functions.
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
  values.untouched.set();
  return values;
}

Value Values::get(unsigned slot) const {
  if (listed[slot])
    return std::ranges::find(entries, slot, &Entry::first)->second;
  return untouched[slot] ? Value::atEntry(static_cast<std::uint16_t>(slot)) : Value();
}

Value Values::get(const isa::Source& source, unsigned half) const {
  if (source.isConstant)
    return Value::constant(source.constant >> (32 * half));
  const auto slot =
      half < source.registers.count ? scalarSlotOf(source.registers.at(half)) : std::nullopt;
  return slot ? get(*slot) : Value();
}

void Values::set(unsigned slot, Value value) {
  if (listed[slot]) {
    *std::ranges::find(entries, slot, &Entry::first) = entries.back();
    entries.pop_back();
  }
  const bool isAsAtEntry = value == Value::atEntry(static_cast<std::uint16_t>(slot));
  untouched[slot] = isAsAtEntry;
  listed[slot] = !isAsAtEntry && value.base != Value::Base::Unknown;
  if (listed[slot])
    entries.emplace_back(slot, value);
}

void Values::forget(const Sgprs& slots) {
  untouched &= ~slots;
  if ((listed & slots).none())
    return;
  listed &= ~slots;
  llvm::erase_if(entries, [&](const Entry& entry) { return slots[entry.first]; });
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
  bool changed = (untouched & ~other.untouched).any();
  untouched &= other.untouched;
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
