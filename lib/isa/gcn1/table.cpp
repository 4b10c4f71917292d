#include "isa/gcn1/table.h"

namespace gcnregs::isa::gcn1 {
namespace {

#include "gcn1_table.inc"

} // namespace

std::span<const Encoding> encodings() { return kEncodings; }

std::span<const BitField> fieldsOf(const Encoding& encoding) {
  return std::span(kFields).subspan(encoding.firstField, encoding.fieldCount);
}

std::span<const Choice> choicesOf(const BitField& field) {
  return std::span(kChoices).subspan(field.firstChoice, field.choiceCount);
}

} // namespace gcnregs::isa::gcn1
