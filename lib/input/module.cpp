// Implements the defaults of `Module`, for inputs that have no source text. An instruction is
// located by its function, its distance from the function's start, and its disassembly.

#include "input/module.h"

namespace gcnregs::input {

std::vector<Place> Module::locate(std::span<const Query> queries, isa::DecoderPool& decoders) {
  std::vector<Place> places;
  for (const auto& [kernel, anchor] : queries) {
    Location& location = places.emplace_back().location;
    if (const Offset* offset = std::get_if<Offset>(&anchor)) {
      location = codeLocation(code, *offset);
      location.text =
          decoders.get(kernel->processor(), kernel->waveSize).print(code.bytes.subspan(*offset));
    }
  }
  return places;
}

bool Module::isDescriptorAt(Offset offset) const {
  const auto next = std::ranges::upper_bound(code.functions, offset, {}, &FunctionSymbol::start);
  return next != code.functions.end() && next->start - offset <= next->headerSize;
}

Location codeLocation(const Code& code, Offset offset) {
  Location location;
  if (const FunctionSymbol* function = code.functionAt(offset)) {
    location.symbol = function->name;
    location.offset = offset - function->start + function->headerSize;
  }
  return location;
}

} // namespace gcnregs::input
