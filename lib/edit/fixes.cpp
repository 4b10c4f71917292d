// Plans the fixes that change a kernel's counts, and applies edits to a text. Each setting is
// traced to the place where its value is written. Kernels that share such a place get the largest
// value that any of them needs. The fixes that change code are planned in code_fixes.cpp.

#include "edit/fixes.h"

#include "edit/code_fixes.h"
#include "edit/redefinitions.h"
#include "support/format.h"
#include "support/scanner.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace gcnregs::edit {
namespace {

using Lines = llvm::SmallVector<llvm::StringRef, 0>;

/// The value after a directive or a YAML key, without any comment.
llvm::StringRef valueIn(llvm::StringRef setting, Syntax syntax) {
  setting = setting.drop_while([](char c) { return isInWord(c) || c == '"' || c == '\''; });
  setting = firstStatementOf(setting.ltrim(" \t:="), dialectOf(syntax)).split('}').first;
  int depth = 0;
  return setting
      .take_while([&](char c) {
        depth += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
        return c != ',' || depth > 0;
      })
      .rtrim();
}

/// A place in the source, and all the kernels that take a setting from it.
struct Site {
  Location location; ///< The location of the value itself, not of its directive.
  llvm::StringRef written;
  std::vector<const Kernel*> kernels;
  std::int64_t value = 0;
  bool suitsAll = true;
  /// If the setting is written as a symbol, the site is the value in that symbol's definition.
  NameId symbol = NameId::None;
};

class Planner {
public:
  explicit Planner(input::Module& module) : module(module) {
    module.texts[module.editedText].text.split(lines, '\n');
  }

  std::vector<PlannedFix> plan(std::span<const FixRequest> fixRequests,
                               isa::DecoderPool& decoders) {
    std::set<Field> fields;
    for (const FixRequest& fixRequest : fixRequests) {
      for (const auto [field, value] : fixRequest.assignments) {
        fields.insert(field);
        std::int64_t& most = wanted[{fixRequest.kernel, field}];
        most = std::max(most, value);
      }
    }
    findSites(fields, decoders);
    for (const auto& [place, site] : sites)
      if (site.symbol != NameId::None && !changesOnlyItsSetting(site, std::get<Field>(place)))
        pinnedSymbols.insert(site.symbol);
    if (!pinnedSymbols.empty())
      findSites(fields, decoders);
    for (auto& [place, site] : sites)
      site.suitsAll = llvm::all_of(site.kernels, [&, field = std::get<Field>(place),
                                                  value = site.value](const Kernel* kernel) {
        return rules::canTake(*kernel, {field, value});
      });
    std::vector<PlannedFix> fixes;
    for (const FixRequest& fixRequest : fixRequests)
      fixes.push_back(fixOf(fixRequest));
    return fixes;
  }

private:
  using Setting = std::pair<const Kernel*, Field>;

  [[nodiscard]] bool isEditable(const Location& location) const {
    return location.file == module.texts[module.editedText].name && location.line != 0;
  }

  /// Moves a site that is written as a symbol to the value in the symbol's definition. That needs a
  /// symbol with a single definition, which stands in the same file and in no macro.
  void followSymbol(Site& site, isa::DecoderPool& decoders) const {
    const std::vector<Name>& names = module.code.names.definitions;
    if (std::ranges::count(names, site.written.str(), &Name::text) != 1)
      return;
    const auto symbol = static_cast<NameId>(
        std::ranges::find(names, site.written.str(), &Name::text) - names.begin());
    const input::Query query{&module.kernels.front(), symbol};
    input::Place place = std::move(module.locate({&query, 1}, decoders).front());
    if (pinnedSymbols.contains(symbol) || !isEditable(place.location) || place.isExpanded())
      return;
    const llvm::StringRef line = lines[place.location.line - 1];
    site = {.location = place.location,
            .written = definedValueIn(line, place.location.column, *module.syntax),
            .kernels = {},
            .symbol = symbol};
  }

  /// Whether a new value for the site's symbol leaves the code and all other settings as they are.
  [[nodiscard]] bool changesOnlyItsSetting(const Site& site, Field field) const {
    const std::shared_ptr<input::Module> after =
        site.written.empty() ? nullptr : module.withEdits({{editFor(site)}});
    if (!after || !std::ranges::equal(module.code.bytes, after->code.bytes) ||
        !hasSameSettings(module, *after))
      return false;
    for (const auto& [kernel, changed] : llvm::zip(module.kernels, after->kernels))
      for (const Field other : {Field::Vgprs, Field::Sgprs, Field::AccumOffset})
        if ((other != field || !llvm::is_contained(site.kernels, &kernel)) &&
            rules::currentValue(kernel, other) != rules::currentValue(changed, other))
          return false;
    return true;
  }

  static Edit editFor(const Site& site) {
    return {site.location, static_cast<unsigned>(site.written.size()),
            site.written.starts_with("0x") ? formatted("{:#x}", site.value)
                                           : std::to_string(site.value)};
  }

  void findSites(const std::set<Field>& fields, isa::DecoderPool& decoders) {
    sites.clear();
    std::vector<input::Query> queries;
    for (const Kernel& kernel : module.kernels)
      for (const Field field : fields)
        if (rules::currentValue(kernel, field))
          queries.push_back({&kernel, field});
    for (const auto& [query, place] : llvm::zip(queries, module.locate(queries, decoders))) {
      // Other sources may include the same file, and what they need is not known.
      const Location& location = place.location;
      const Setting setting{query.kernel, std::get<Field>(query.anchor)};
      if (!place.isSetting || !isEditable(location)) {
        outOfReach[setting] = {place.isSetting
                                   ? "there is no fix, since other sources may include this file"
                                   : "there is no fix, since the setting has to be added",
                               location};
        continue;
      }
      Site found{location,
                 valueIn(lines[location.line - 1].substr(location.column - 1), *module.syntax),
                 {}};
      followSymbol(found, decoders);
      found.location.column =
          static_cast<unsigned>(found.written.data() - lines[found.location.line - 1].data() + 1);
      Site& site =
          sites.try_emplace({found.location.line, found.location.column, setting.second}, found)
              .first->second;
      site.kernels.push_back(query.kernel);
      site.value = std::max(site.value, wanted.contains(setting)
                                            ? wanted[setting]
                                            : *rules::currentValue(*setting.first, setting.second));
      sitesBySetting[setting] = &site;
    }
  }

  PlannedFix fixOf(const FixRequest& fixRequest) {
    Fix fix;
    std::optional<Note> remark;
    for (const auto [field, value] : fixRequest.assignments) {
      const Site* site = sitesBySetting[{fixRequest.kernel, field}];
      if (site == nullptr)
        return {.obstacle = outOfReach[{fixRequest.kernel, field}]};
      auto decline = [&](const std::string& reason) {
        return PlannedFix{.obstacle = Note{"there is no fix, since " + reason, site->location}};
      };
      const std::int64_t current = *rules::currentValue(*fixRequest.kernel, field);
      if (site->written.empty() || site->written.ends_with("\\"))
        return decline("the value is not all on this line");
      if (!site->suitsAll)
        return decline(
            formatted("{} would not fit the device, or a stated workgroup", site->value));
      if (value < current && module.editedText != 0)
        return decline("other sources may include this file, and need this value");
      if (value < current && site->value >= current)
        return decline("another kernel needs this value");
      std::int64_t number = 0;
      // A symbol may have other uses in code that this device's conditions leave out.
      fix.isSafe &=
          !site->written.getAsInteger(0, number) && value > current && site->symbol == NameId::None;
      fix.edits.push_back(editFor(*site));
      if (site->value != value)
        remark = {
            formatted("the fix writes {}, since another kernel shares this value", site->value),
            site->location};
    }
    return fix.edits.empty() ? PlannedFix()
                             : PlannedFix{.fix = std::move(fix), .remark = std::move(remark)};
  }

  input::Module& module;
  Lines lines;
  std::map<Setting, std::int64_t> wanted;
  std::map<std::tuple<unsigned, unsigned, Field>, Site> sites;
  std::map<Setting, const Site*> sitesBySetting;
  std::map<Setting, Note> outOfReach;
  /// The symbols that must keep their values. A setting that uses one gets a number in its place.
  std::set<NameId> pinnedSymbols;
};

} // namespace

std::vector<PlannedFix> planFixes(std::span<const FixRequest> fixRequests, input::Module& module,
                                  isa::DecoderPool& decoders) {
  std::vector<PlannedFix> fixes = Planner(module).plan(fixRequests, decoders);
  planCodeFixes(fixRequests, module, decoders, fixes);
  return fixes;
}

std::string applyEdits(llvm::StringRef text, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) {
    std::int64_t number = 0;
    llvm::StringRef(edit.replacement).getAsInteger(0, number);
    return std::tuple(edit.location.line, edit.location.column, -number);
  });
  auto placeOf = [](const Edit& edit) {
    return std::pair(edit.location.line, edit.location.column);
  };
  edits.erase(std::ranges::unique(edits, {}, placeOf).begin(), edits.end());
  Lines lines;
  text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0).split(lines, '\n');
  std::string result;
  size_t copied = 0;
  for (const Edit& edit : edits) {
    const size_t start =
        lines[edit.location.line - 1].data() - text.data() + edit.location.column - 1;
    if (start < copied)
      continue;
    result.append(text.slice(copied, start)).append(edit.replacement);
    copied = start + edit.size;
  }
  return result.append(text.substr(copied));
}

} // namespace gcnregs::edit
