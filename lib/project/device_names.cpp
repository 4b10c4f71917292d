// Resolves the device names that users write. A name is first tried as a single device or product,
// then as `native`, and then as a generation, a wildcard group or an architecture.

#include "project/device_names.h"

#include "device/names.h"
#include "gcnregs/device/native.h"
#include "gcnregs/error.h"
#include "support/format.h"
#include "support/pattern.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Process.h>

#include <cstring>

namespace gcnregs::project {
namespace {

std::vector<Target> membersOf(const Target& generic) {
  std::vector<Target> members;
  for (const Processor& processor : processors())
    if (processor.genericTarget == generic.processor->name)
      members.push_back({&processor, generic.sramecc, generic.xnack});
  return members;
}

/// ROCm's packages are named for groups such as "gfx110X" and "gfx110X-all", in which each X at the
/// end stands for one character.
bool fitsWildcard(llvm::StringRef group, llvm::StringRef processor) {
  group.consume_back_insensitive("-all");
  const llvm::StringRef start = group.rtrim("xX");
  return start.size() > std::strlen("gfx") && start.size() < group.size() &&
         processor.size() == group.size() && processor.starts_with_insensitive(start);
}

} // namespace

bool isNative(std::string_view name) { return llvm::StringRef(name).equals_insensitive("native"); }

std::vector<Target> gpusOfThisMachine() {
  return nativeGpus(llvm::sys::Process::GetEnv("GCNREGS_SYSFS").value_or("/sys"));
}

bool namesDevice(std::string_view name) {
  const std::string plain = splitFeatures(name).name;
  return findDevice(plain) || findProduct(plain) != nullptr;
}

void failUnknown(std::string_view name, bool onlyArchitectures) {
  throw Error(whyUnknown(name, onlyArchitectures));
}

Device deviceNamed(std::string_view name) {
  if (namesDevice(name))
    return resolveDevice(name);
  const std::vector<Target> targets = targetsNamed(name, false);
  if (targets.size() == 1)
    return resolveDevice(targets.front().id());
  std::vector<std::string> ids;
  ids.reserve(targets.size());
  for (const Target& target : targets)
    ids.push_back(target.id());
  throw Error(formatted("'{}' stands for several processors; name one of them: {}", name,
                        fmt::join(ids, ", ")));
}

std::vector<Target> targetsNamed(std::string_view name, bool expandsGeneric) {
  if (namesDevice(name)) {
    const Target target = resolveDevice(name).target;
    return expandsGeneric && target.processor->isGeneric() ? membersOf(target)
                                                           : std::vector{target};
  }
  std::vector<Target> targets;
  if (isNative(name)) {
    for (const Target& gpu : gpusOfThisMachine())
      if (!llvm::is_contained(targets, gpu))
        targets.push_back(gpu);
  } else {
    for (const Processor* member : processorsOfGroup(name))
      targets.push_back({member});
  }
  if (targets.empty())
    failUnknown(name);
  return targets;
}

// Generations are tried before architectures. As an architecture, "gfx10" is gfx1010 alone, so a
// budget for "gfx10" would silently miss gfx1030.
std::vector<const Processor*> processorsOfGroup(std::string_view name) {
  std::vector<const Processor*> members;
  for (const Processor& processor : processors())
    if (!processor.isGeneric() &&
        (llvm::StringRef(name).equals_insensitive(formatted("gfx{}", processor.generation)) ||
         fitsWildcard(name, processor.name)))
      members.push_back(&processor);
  const std::optional<Architecture> architecture = findArchitecture(name);
  return members.empty() && architecture ? processorsOf(*architecture) : members;
}

std::vector<const Processor*> processorsMatching(const std::string& pattern) {
  const llvm::Regex regex = compilePattern(pattern, llvm::Regex::IgnoreCase);
  std::vector<const Processor*> found;
  for (const Processor& processor : processors())
    if (regex.match(processor.name) || regex.match(nameOf(processor.family())) ||
        llvm::any_of(otherNamesOf(processor),
                     [&](const std::string& name) { return regex.match(name); }) ||
        llvm::any_of(products(), [&](const Product& product) {
          return product.processor == processor.name && regex.match(product.name);
        }))
      found.push_back(&processor);
  return found;
}

} // namespace gcnregs::project
