// Lets a message call a register by the name that the source gave it. The names were recorded for
// each instruction when the source was read. This file looks up the name of the operand that covers
// a register, and spells the register as a distance from that name.

#include "rules/support/spelling.h"

#include "support/format.h"

namespace gcnregs::rules {

NameId nameAt(const Subject& subject, Offset instruction, isa::Registers registers) {
  for (const Spelling& spelling : subject.kernel.code->names.spellingsAt(instruction))
    if (spelling.name != NameId::None && spelling.file == letterOf(registers.file) &&
        registers.overlaps({registers.file, spelling.count, spelling.first}))
      return spelling.name;
  return NameId::None;
}

std::string overlapOf(const Names& names, NameId one, NameId other) {
  if (one == NameId::None || other == NameId::None || names[one].root == names[other].root)
    return "";
  const auto [first, second] =
      std::minmax(names[names[one].root].text, names[names[other].root].text);
  return formatted("overlap:{}:{}", first, second);
}

std::string relativeName(const Name& name, isa::Registers registers) {
  const std::int64_t distance = registers.first - name.value;
  return distance == 0 ? name.text : formatted("{}{:+}", name.text, distance);
}

std::string spelledName(const Name& name, isa::Registers registers) {
  return formatted("{}[{}{}] ({})", letterOf(registers.file), relativeName(name, registers),
                   registers.count > 1 ? ":" + relativeName(name, registers.at(registers.count - 1))
                                       : "",
                   nameOf(registers));
}

std::string spelledName(const Subject& subject, Offset instruction, isa::Registers registers) {
  const NameId name = nameAt(subject, instruction, registers);
  return name == NameId::None ? nameOf(registers)
                              : spelledName(subject.kernel.code->names[name], registers);
}

Remark definitionOf(const Subject& subject, NameId name, isa::RegisterFile file) {
  const Name& defined = subject.kernel.code->names[name];
  return {name, formatted("{} is {}{}", defined.text, letterOf(file), defined.value)};
}

void noteName(const Subject& subject, Diagnostic& diagnostic) {
  const Offset* instruction = std::get_if<Offset>(&diagnostic.anchor);
  const NameId name =
      instruction != nullptr ? nameAt(subject, *instruction, diagnostic.registers) : NameId::None;
  if (name == NameId::None)
    return;
  Remark& note =
      diagnostic.notes.emplace_back(definitionOf(subject, name, diagnostic.registers.file));
  if (const Name& defined = subject.kernel.code->names[name];
      defined.value != diagnostic.registers.first)
    note.message += formatted(", so {} is {}", nameOf(diagnostic.registers.at(0)),
                              relativeName(defined, diagnostic.registers));
}

} // namespace gcnregs::rules
