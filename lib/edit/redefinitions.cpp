// Tries advice out in the way that its reader would follow it: the value in each symbol's
// definition is replaced in the text, and the source is assembled again.

#include "edit/redefinitions.h"

#include "support/format.h"
#include "support/scanner.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::edit {
namespace {

/// CLRX defines a register symbol as `%v4` or `%v[4:7]`. Any other value becomes a plain number.
std::string spelledLike(llvm::StringRef old, std::int64_t value) {
  if (old.size() < 2 || !old.starts_with("%"))
    return std::to_string(value);
  const auto [first, last] = old.drop_front(2).trim("[] \t").split(':');
  std::int64_t start = 0;
  std::int64_t end = 0;
  const bool isRange = !first.trim().getAsInteger(0, start) && !last.trim().getAsInteger(0, end);
  return formatted("%{}[{}:{}]", old[1], value, value + (isRange ? end - start : 0));
}

std::optional<Edit> editFor(const input::Module& module, Location definition, std::int64_t value) {
  const auto file = std::ranges::find(module.texts, definition.file, &input::SourceText::name);
  if (file == module.texts.end() || definition.line == 0)
    return std::nullopt;
  llvm::StringRef rest = file->text;
  for (unsigned line = 1; line < definition.line; ++line)
    rest = rest.split('\n').second;
  const llvm::StringRef line = rest.split('\n').first;
  const llvm::StringRef old = definedValueIn(line, definition.column, *module.syntax);
  if (old.empty())
    return std::nullopt;
  definition.column = static_cast<unsigned>(old.data() - line.data() + 1);
  return Edit{std::move(definition), static_cast<unsigned>(old.size()), spelledLike(old, value)};
}

/// Whether the hardware is told the same about a kernel, apart from how many registers it has.
bool isSetUpAlike(const Kernel& kernel, const Kernel& other) {
  std::optional<Descriptor> descriptor = other.descriptor;
  if (descriptor && kernel.descriptor)
    std::tie(descriptor->vgprs, descriptor->sgprs, descriptor->accumOffset) = std::tie(
        kernel.descriptor->vgprs, kernel.descriptor->sgprs, kernel.descriptor->accumOffset);
  return kernel.entry == other.entry && kernel.waveSize == other.waveSize &&
         kernel.descriptor == descriptor;
}

} // namespace

llvm::StringRef definedValueIn(llvm::StringRef line, unsigned column, Syntax syntax) {
  // The value follows the comma of `.set name, value`, or the sign of `name = value`.
  const llvm::StringRef operands = statementAt(line, column, dialectOf(syntax)).operands;
  return operands.drop_until([](char c) { return c == ',' || c == '='; }).substr(1).ltrim();
}

bool hasSameSettings(const input::Module& before, const input::Module& after) {
  return before.constantData() == after.constantData() &&
         std::ranges::equal(before.kernels, after.kernels, isSetUpAlike);
}

std::shared_ptr<const Code>
Redefiner::operator()(std::span<const annotate::Redefinition> redefinitions) const {
  if (!module.withEdits)
    return nullptr;
  std::vector<input::Query> queries;
  for (const annotate::Redefinition& redefinition : redefinitions)
    queries.push_back({&module.kernels.front(), redefinition.name});
  std::vector<Edit> edits;
  for (const auto& [redefinition, place] :
       llvm::zip(redefinitions, module.locate(queries, decoders))) {
    std::optional<Edit> edit = editFor(module, place.location, redefinition.value);
    if (!edit)
      return nullptr;
    edits.push_back(std::move(*edit));
  }
  const std::shared_ptr<input::Module> after = module.withEdits(edits);
  if (!after || !hasSameSettings(module, *after))
    return nullptr;
  return {after, &after->code};
}

} // namespace gcnregs::edit
