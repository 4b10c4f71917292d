// Works out which of a source's symbols are aliases of one another. A symbol that is computed from
// a register's name normally shares that name's root. The exception is a link in a long chain of
// offsets, which names registers of its own.

#include "model/names.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

namespace gcnregs {
namespace {

size_t indexOf(NameId id) { return static_cast<size_t>(id); }

/// `.set v_b, v_a+4` may make v_b a part of v_a, or the name that follows it. Sources that lay out
/// their registers in the second way do so all along, so a long chain of offsets tells the two
/// apart.
std::vector<bool> findChainLinks(const std::vector<Name>& names) {
  constexpr unsigned kShortestChain = 3;
  std::vector<unsigned> above(names.size());
  std::vector<unsigned> below(names.size());
  auto basesOf = [&](size_t index) {
    return std::span(names[index].bases)
        .first(names[index].isOffset ? names[index].bases.size() : 0);
  };
  for (size_t index = 0; index < names.size(); ++index)
    for (const NameId base : basesOf(index))
      above[index] = std::max(above[index], above[indexOf(base)] + 1);
  for (size_t index = names.size(); index-- > 0;)
    for (const NameId base : basesOf(index))
      if (names[indexOf(base)].first != names[index].first)
        below[indexOf(base)] = std::max(below[indexOf(base)], below[index] + 1);
  std::vector<bool> links(names.size());
  for (size_t index = 0; index < names.size(); ++index)
    links[index] =
        names[index].isOffset && below[index] != 0 && above[index] + below[index] >= kShortestChain;
  return links;
}

} // namespace

std::span<const Spelling> Names::spellingsAt(std::uint32_t offset) const {
  return std::ranges::equal_range(spellings, offset, {}, &Spelling::offset);
}

void Names::finish() {
  if (spellings.empty())
    return;
  if (!std::ranges::is_sorted(spellings, {}, &Spelling::offset))
    std::ranges::stable_sort(spellings, {}, &Spelling::offset);
  std::unordered_map<std::string_view, NameId> firsts;
  std::vector<bool> namesRegisters(definitions.size()); // By `Name::first`.
  for (size_t index = 0; index < definitions.size(); ++index) {
    Name& name = definitions[index];
    name.first = firsts.try_emplace(name.text, static_cast<NameId>(index)).first->second;
    if (name.isUsed)
      namesRegisters[indexOf(name.first)] = true;
  }
  const std::vector<bool> links = findChainLinks(definitions);
  for (size_t index = 0; index < definitions.size(); ++index) {
    Name& name = definitions[index];
    const auto base = std::ranges::find_if(
        name.bases, [&](NameId id) -> bool { return namesRegisters[indexOf((*this)[id].root)]; });
    name.root = base == name.bases.end() || links[index] ? name.first : (*this)[*base].root;
  }
}

} // namespace gcnregs
