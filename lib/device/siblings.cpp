// Compares processors by all of their facts but those that are listed here. So a fact that is added
// to `Hardware` keeps processors apart, until somebody decides that it need not.

#include "device/siblings.h"

namespace gcnregs {
namespace {

Hardware sharedFactsOf(Hardware hardware) {
  hardware.hazardFamily = {};
  hardware.userSgprInit16Bug = false;
  hardware.agprs = 0;
  hardware.wave64 = hardware.wave32 = {};
  hardware.xnack = hardware.sramecc = {};
  return hardware;
}

} // namespace

const Processor* eldestSiblingOf(const Processor* processor) {
  const Hardware facts = sharedFactsOf(*processor);
  for (const Processor& other : processors())
    if (other.generation == facts.generation && sharedFactsOf(other) == facts)
      return &other;
  return processor;
}

} // namespace gcnregs
