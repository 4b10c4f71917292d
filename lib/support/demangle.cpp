// Demangles C++ symbols with bounded work. LLVM's demangler has no limits of its own, and names are
// also demangled in the parent process, where the limits of a worker do not apply.

#include "support/text.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Demangle/Utility.h>

#include <cstdlib>

namespace gcnregs {
namespace {

using llvm::itanium_demangle::Node;

/// Longer symbols are not demangled, because the parser may recurse once for each byte.
constexpr size_t kLongestDemangledSymbol = 1 << 14;
/// The budget for printing a name, per byte of its symbol. A substitution repeats an earlier part,
/// so every few bytes can double the name's length.
constexpr size_t kWorkPerSymbolByte = 256;

/// An output buffer that stops printing once the nodes visited and the bytes written exceed a
/// budget.
class BoundedName : public llvm::itanium_demangle::OutputBuffer {
public:
  // LLVM looks back at the last byte written, so the buffer starts with a blank in case all else is
  // left out.
  explicit BoundedName(size_t budget) : budget(budget) { *this += ' '; }
  BoundedName(const BoundedName&) = delete;
  BoundedName& operator=(const BoundedName&) = delete;
  ~BoundedName() override { std::free(getBuffer()); }

  void printLeft(const Node& node) override {
    if (admit())
      OutputBuffer::printLeft(node);
  }
  void printRight(const Node& node) override {
    if (admit())
      OutputBuffer::printRight(node);
  }

  bool isCutOff = false;

private:
  bool admit() {
    isCutOff |= ++visits + getCurrentPosition() > budget;
    return !isCutOff;
  }

  size_t budget;
  size_t visits = 0;
};

} // namespace

std::string demangled(std::string_view symbol) {
  std::string mangled(symbol);
  if (!symbol.starts_with("_Z") || symbol.size() > kLongestDemangledSymbol)
    return mangled;
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangled.c_str()))
    return mangled;
  BoundedName name(kWorkPerSymbolByte * symbol.size());
  const char* text =
      demangler.finishDemangle(static_cast<llvm::itanium_demangle::OutputBuffer*>(&name));
  return name.isCutOff ? mangled : std::string(text + 1);
}

} // namespace gcnregs
