// Works out which code of a package a loader would pick for a device. The entries are first grouped
// into parts by their paths. For each setting of XNACK and SRAM ECC that the device may have, every
// part then needs an entry that loads, or SPIR-V that HIP can compile.

#include "project/package.h"

#include "device/override.h"
#include "support/format.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <map>
#include <set>

namespace gcnregs::project {
namespace {

namespace path = llvm::sys::path;

std::string fullPathOf(const PackageEntry& entry) {
  return entry.member.empty() ? entry.file : entry.file + "/" + entry.member;
}

/// Returns the path of the bundle that holds a code object, if any does. A bundle names its entries
/// by a triple and a target id.
std::optional<std::string> bundleOf(const PackageEntry& entry) {
  const std::string full = fullPathOf(entry);
  if (!path::filename(entry.member).contains("amdgcn-") && entry.target != kSpirvTarget)
    return std::nullopt;
  return path::parent_path(full).str();
}

/// Returns the position of the first processor name in `text` from `start` on, or `npos`.
size_t findProcessorName(llvm::StringRef text, size_t start) {
  for (size_t at = text.find("gfx", start); at != llvm::StringRef::npos;
       at = text.find("gfx", at + 1))
    if (const llvm::StringRef rest = text.substr(at);
        findProcessor(rest.take_while(llvm::isAlnum)) != nullptr ||
        llvm::any_of(processors(), [&](const Processor& processor) {
          return processor.isGeneric() && rest.starts_with(processor.name);
        }))
      return at;
  return llvm::StringRef::npos;
}

/// Returns the length of the processor name that the text starts with, including any features after
/// it.
size_t lengthOfTargetId(llvm::StringRef text) {
  static const llvm::Regex id(
      "^gfx([0-9-]+generic|[0-9a-f]+(-strict)?)([:_-](xnack|sramecc)[+-]?)*");
  llvm::SmallVector<llvm::StringRef> groups;
  return id.match(text, &groups) ? groups.front().size() : 0;
}

/// Removes all target ids from a path, from `start` on. A path may have several: a kpack is named
/// for its device, and names the device again in each member.
std::string withoutTargetIds(std::string path, size_t start) {
  for (size_t at = start; at != std::string::npos; at = findProcessorName(path, at))
    path.erase(at, lengthOfTargetId(llvm::StringRef(path).substr(at)));
  return path;
}

/// Ranks code as a loader does. A loader prefers the device's own processor to a generic one, and
/// then the code that names more settings.
auto preferenceFor(const TargetCode* code) {
  const Target& target = code->target;
  return std::pair(!target.processor->isGeneric(), (target.xnack != Setting::Any ? 1 : 0) +
                                                       (target.sramecc != Setting::Any ? 1 : 0));
}

/// The device with each combination of the modes that its name leaves open.
std::vector<Target> modesOf(const Target& device) {
  auto settingsOf = [](Support support, Setting setting) {
    return support == Support::Selectable && setting == Setting::Any
               ? std::vector{Setting::On, Setting::Off}
               : std::vector{setting};
  };
  std::vector<Target> modes;
  for (const Setting sramecc : settingsOf(device.processor->sramecc, device.sramecc))
    for (const Setting xnack : settingsOf(device.processor->xnack, device.xnack))
      modes.push_back({device.processor, sramecc, xnack});
  return modes;
}

std::set<std::string> spirvBundlesOf(std::span<const PackageEntry> entries) {
  std::set<std::string> bundles;
  for (const PackageEntry& entry : entries)
    if (entry.target == kSpirvTarget)
      bundles.insert(*bundleOf(entry));
  return bundles;
}

/// The entries that hold machine code, in the order of the table of processors.
std::vector<PackageEntry> sortedByTarget(std::vector<PackageEntry> entries) {
  std::erase_if(entries, [](const PackageEntry& entry) { return entry.target == kSpirvTarget; });
  std::ranges::stable_sort(entries, {}, [](const PackageEntry& entry) {
    const llvm::StringRef id = entry.target;
    return std::pair(findProcessor(id.split(':').first), id);
  });
  return entries;
}

/// Says what the loaded code requires of the modes that the device's name leaves open, as in "XNACK
/// is on".
std::string conditionOf(llvm::ArrayRef<const TargetCode*> loaded, const Target& device) {
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> needs;
  for (const auto& [name, mode] :
       {std::pair{"XNACK", &Target::xnack}, std::pair{"SRAM ECC", &Target::sramecc}})
    for (const TargetCode* code : loaded)
      if (code->target.*mode != Setting::Any && device.*mode == Setting::Any)
        needs.insert(formatted("{} is {}", name, code->target.*mode == Setting::On ? "on" : "off"));
  return llvm::join(needs, " and ");
}

} // namespace

Package::Package(std::vector<PackageEntry> all, const std::string& root)
    : spirvBundles(spirvBundlesOf(all)), entries(sortedByTarget(std::move(all))) {
  for (const PackageEntry& entry : entries) {
    auto code = llvm::find_if(byTarget, [&](const TargetCode& other) {
      return other.first->target == entry.target &&
             other.first->genericVersion == entry.genericVersion &&
             other.first->obstacle == entry.obstacle;
    });
    if (code == byTarget.end())
      code = byTarget.insert(code, {&entry, resolveDevice(entry.target).target});
    ++code->codeObjects;
    code->kernels += entry.kernels.size();
    targetOfEntry.push_back(code - byTarget.begin());
  }
  findParts(root);
  for (const Part& part : parts) {
    llvm::SmallDenseSet<size_t> indices;
    for (const PackageEntry* entry : part.entries)
      if (const size_t index = targetOfEntry[entry - entries.data()]; indices.insert(index).second)
        ++byTarget[index].parts;
  }
}

void Package::findParts(const std::string& root) {
  const bool hasKernels =
      llvm::any_of(byTarget, [](const TargetCode& code) { return code.kernels != 0; });
  std::map<std::string, std::set<std::string_view>> targetsOfBundle;
  llvm::StringSet<> tensileFolders;
  for (const PackageEntry& entry : entries) {
    if (const std::optional<std::string> bundle = bundleOf(entry))
      targetsOfBundle[*bundle].insert(llvm::StringRef(entry.target).split(':').first);
    const std::string full = fullPathOf(entry);
    if (const size_t at = full.rfind("TensileLibrary"); at != std::string::npos)
      tensileFolders.insert(full.substr(0, at));
  }

  std::set<std::string> onlySpirv = spirvBundles;
  llvm::MapVector<std::string, Part, std::map<std::string, unsigned>> byKey;
  for (const PackageEntry& entry : entries) {
    const std::optional<std::string> bundle = bundleOf(entry);
    const std::string own = bundle.value_or(fullPathOf(entry));
    const size_t name = findProcessorName(own, own.starts_with(root) ? root.size() : 0);
    const bool isNamedForDevice =
        name != std::string::npos && (!bundle || targetsOfBundle[*bundle].size() == 1);
    std::string key = own;
    // Tensile writes a different set of files for each device, and its index lists only those that
    // exist. Its whole folder is therefore one part.
    if (isNamedForDevice && tensileFolders.contains(own.substr(0, own.rfind('/') + 1)))
      key.resize(own.rfind('/', name) + 1);
    else if (isNamedForDevice)
      key = withoutTargetIds(std::move(key), name);
    Part& part = byKey[key];
    part.entries.push_back(&entry);
    part.hasSpirv |= bundle && onlySpirv.erase(*bundle) != 0;
    // A compiler wraps even a single code object in a bundle. Such a file counts as a loose file.
    part.isBundle = bundle && !isNamedForDevice &&
                    (*bundle != entry.file || targetsOfBundle[*bundle].size() > 1);
  }
  // A HIP source without kernels still gives a bundle, but no launch fails for lack of it.
  for (auto& [key, part] : byKey)
    if (!hasKernels || llvm::any_of(part.entries, [](const PackageEntry* entry) {
          return !entry->kernels.empty();
        }))
      parts.push_back(std::move(part));
  parts.resize(parts.size() + onlySpirv.size(),
               {.entries = {}, .isBundle = true, .hasSpirv = true});
}

const TargetCode& Package::codeOf(const PackageEntry& entry) const {
  return byTarget[targetOfEntry[&entry - entries.data()]];
}

Compatibility Package::inMode(const Target& device, const Target& mode) const {
  llvm::DenseSet<const TargetCode*> loadable;
  for (const TargetCode& code : byTarget)
    if (!code.obstacleOn(mode))
      loadable.insert(&code);

  llvm::SetVector<const TargetCode*> loaded;
  std::vector<const Part*> lacking;
  Compatibility result{device};
  for (const Part& part : parts) {
    const TargetCode* best = nullptr;
    for (const PackageEntry* entry : part.entries)
      if (const TargetCode* code = &codeOf(*entry);
          loadable.contains(code) && (best == nullptr || preferenceFor(code) > preferenceFor(best)))
        best = code;
    if (best != nullptr)
      loaded.insert(best);
    else if (part.hasSpirv)
      ++result.compiledParts;
    else
      lacking.push_back(&part);
  }
  if (loaded.empty() && result.compiledParts == 0)
    return result;
  if (!loaded.empty())
    result.choices = {
        {std::ranges::max(loaded, {}, preferenceFor), conditionOf(loaded.getArrayRef(), device)}};

  addMissing(lacking, loadable, result);
  result.coverage = result.missingParts == 0 ? Coverage::Whole : Coverage::Part;
  return result;
}

void Package::addMissing(std::span<const Part* const> lacking,
                         const llvm::DenseSet<const TargetCode*>& loadable,
                         Compatibility& result) const {
  // A program chooses among loose files by itself, so a loose file is not missing if another file
  // provides its kernels.
  llvm::DenseSet<llvm::StringRef> provided;
  if (!llvm::all_of(lacking, std::mem_fn(&Part::isBundle)))
    for (const PackageEntry& entry : entries)
      if (loadable.contains(&codeOf(entry)))
        provided.insert(entry.kernels.begin(), entry.kernels.end());
  llvm::DenseSet<llvm::StringRef> listed;
  for (const Part* part : lacking) {
    bool isMissed = false;
    for (const PackageEntry* entry : part->entries) {
      for (const std::string& kernel : entry->kernels) {
        if (!part->isBundle && provided.contains(kernel))
          continue;
        isMissed = true;
        if (listed.insert(kernel).second)
          result.missing.push_back({kernel, entry});
      }
    }
    result.missingParts += isMissed || part->isBundle ? 1 : 0;
  }
}

Compatibility Package::withoutOverrides(const Target& device) const {
  Compatibility best{device};
  for (const Target& mode : modesOf(device)) {
    Compatibility own = inMode(device, mode);
    if (own.coverage > best.coverage) {
      best = std::move(own);
    } else if (own.coverage == Coverage::Whole) {
      best.compiledParts = std::max(best.compiledParts, own.compiledParts);
      for (const Compatibility::Choice& choice : own.choices)
        if (std::ranges::count(best.choices, choice.condition, &Compatibility::Choice::condition) ==
            0)
          best.choices.push_back(choice);
    }
  }
  std::ranges::stable_sort(best.choices, std::greater<>(), [](const Compatibility::Choice& choice) {
    return std::pair(preferenceFor(choice.code), !choice.condition.empty());
  });
  return best;
}

Compatibility Package::on(const Target& device) const {
  Compatibility result = withoutOverrides(device);
  llvm::SetVector<const Processor*> others;
  for (const TargetCode& code : byTarget)
    others.insert(code.target.processor);
  for (const Processor* other : others)
    if (const std::optional<Target> target = overriddenAs(device, *other))
      if (const Coverage coverage = withoutOverrides(*target).coverage; coverage > result.coverage)
        result.overrides.push_back({*target, coverage});
  return result;
}

} // namespace gcnregs::project
