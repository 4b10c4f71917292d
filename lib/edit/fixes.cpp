#include "edit/fixes.h"

#include "edit/code_fixes.h"
#include "model/syntax.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace gcnregs::edit {
namespace {

using Lines = llvm::SmallVector<llvm::StringRef, 0>;

/// The value after a directive or a YAML key, without any comment.
llvm::StringRef valueIn(llvm::StringRef setting, Syntax syntax) {
  setting = setting.drop_while(
      [](char c) { return llvm::isAlnum(c) || llvm::StringRef("._\"'").contains(c); });
  setting = setting.ltrim(" \t:=");
  setting = setting.take_front(setting.find_first_of(";#}"));
  setting = setting.take_front(std::min(setting.find("/*"), setting.find(commentStartOf(syntax))));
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
  Location location; ///< Of the value.
  llvm::StringRef written;
  std::vector<const Kernel*> kernels;
  std::int64_t value = 0;
  bool suitsAll = true;
};

class Planner {
public:
  explicit Planner(input::Module& module) : module(module) {
    module.texts.front().text.split(lines, '\n');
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

  void findSites(const std::set<Field>& fields, isa::DecoderPool& decoders) {
    std::vector<input::Query> queries;
    for (const Kernel& kernel : module.kernels)
      for (const Field field : fields)
        if (rules::currentValue(kernel, field))
          queries.push_back({&kernel, field});
    for (const auto& [query, place] : llvm::zip(queries, module.locate(queries, decoders))) {
      // Other sources may include the same file, and what they need is not known.
      Location location = place.location;
      const Setting setting{query.kernel, std::get<Field>(query.anchor)};
      if (!place.isSetting || location.file != module.texts.front().name || location.line == 0) {
        outOfReach[setting] = {place.isSetting
                                   ? "there is no fix, since other sources may include this file"
                                   : "there is no fix, since the setting has to be added",
                               location};
        continue;
      }
      const llvm::StringRef line = lines[location.line - 1];
      Site& site = sites[{location.line, location.column, setting.second}];
      site.written = valueIn(line.substr(location.column - 1), *module.syntax);
      location.column = static_cast<unsigned>(site.written.data() - line.data() + 1);
      site.location = std::move(location);
      site.kernels.push_back(query.kernel);
      site.value = std::max(site.value, wanted.contains(setting)
                                            ? wanted[setting]
                                            : *rules::currentValue(*setting.first, setting.second));
      sitesBySetting[setting] = &site;
    }
  }

  PlannedFix fixOf(const FixRequest& fixRequest) {
    Fix fix;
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
      if (value < current && site->value >= current)
        return decline("another kernel needs this value");
      std::int64_t number = 0;
      fix.isSafe &= !site->written.getAsInteger(0, number) && value > current;
      fix.edits.push_back({site->location, static_cast<unsigned>(site->written.size()),
                           site->written.starts_with("0x") ? formatted("{:#x}", site->value)
                                                           : std::to_string(site->value)});
    }
    return fix.edits.empty() ? PlannedFix() : PlannedFix{std::move(fix)};
  }

  input::Module& module;
  Lines lines;
  std::map<Setting, std::int64_t> wanted;
  std::map<std::tuple<unsigned, unsigned, Field>, Site> sites;
  std::map<Setting, const Site*> sitesBySetting;
  std::map<Setting, Note> outOfReach;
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
