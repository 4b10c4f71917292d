#include "snippet.h"

#include "input/assembly/assembler.h"
#include "input/bytes.h"
#include "input/elf/elf_file.h"

#include <stdexcept>

namespace gcnregs::test {

std::vector<std::uint8_t> assembled(const Processor& processor, const std::string& text,
                                    unsigned waveSize) {
  const input::Assembly assembly = input::assemble(
      {"k.s", text, {}, {}, Options()},
      {.target = {&processor}, .waveSize = waveSize, .isTrue16 = processor.generation >= 11});
  if (assembly.errors.empty())
    for (const auto& section :
         input::ElfFile::parse(input::asBytes({assembly.object.data(), assembly.object.size()}))
             .sections)
      if (section.isCode())
        return {section.bytes.begin(), section.bytes.end()};
  return {};
}

Snippet::Snippet(std::string_view processor, std::string text, unsigned waveSize) {
  std::ranges::replace(text, ';', '\n');
  kernel.target = {findProcessor(processor)};
  bytes = assembled(kernel.processor(), text, waveSize);
  if (bytes.empty())
    throw std::invalid_argument("this does not assemble: " + text);
  code.bytes = bytes;
  code.functions = {{.name = "k", .limit = static_cast<Offset>(bytes.size())}};
  kernel.code = &code;
  kernel.waveSize = waveSize;
  kernel.descriptor.emplace().inputs = {
      .userSgprs = 2, .listsUserSgprs = true, .kernargPointer = true};
  analysis = analyzer.analyze(kernel);
}

std::string operandsOf(const isa::Instruction& instruction) {
  std::string text;
  for (const isa::Operand operand : instruction.operands()) {
    const std::string name = nameOf(operand.accessed()) +
                             std::array{"", ".l", ".h"}.at(static_cast<size_t>(operand.half));
    text += text.empty() ? "" : " ";
    text += std::array{"w:", "m:", "r:", "-:"}.at(static_cast<size_t>(operand.access));
    text += operand.isImplicit ? "(" + name + ")" : name;
  }
  return text;
}

} // namespace gcnregs::test
