// Generates the decoding table for gfx6 and gfx7. Each of LLVM's opcodes for those generations is
// probed for its fields, and the opcodes are grouped by the key of their fixed bits. Within a
// group, each opcode gets a mask of the bits that tell it from the others.

#include "isa/llvm_target.h"
#include "prober.h"
#include "support/format.h"
#include "tables.h"

#include <llvm/MC/MCInstrInfo.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace gcnregs::isa::gcn1 {
namespace {

llvm::StringRef nameOf(unsigned opcode) { return LlvmTarget::get().instructions->getName(opcode); }

bool isOfGfx6OrGfx7(llvm::StringRef name) {
  static const llvm::Regex wanted("_(gfx6|gfx7|si|ci)$|^IMAGE_.*_V[0-9]+_V[0-9]+$");
  // Leave out variants that encode like another opcode, and opcodes that the assembler accepts only
  // for later generations or never.
  static const llvm::Regex unwanted(
      "_pad_s_nop|_16bank|_G16_|GATHER4H|GATHER4.*_V2_V|MSAA|_NORTN|^IMAGE_BVH|"
      "ENDPGM_SAVED|STORE.*_TFE");
  return wanted.match(name) && !unwanted.match(name);
}

class Table {
public:
  /// Adds a group of opcodes that share a key.
  void add(std::uint32_t key, std::vector<Probed>& group) {
    // Image opcodes that differ only in the width of their address encode alike. Keep the
    // narrowest, as LLVM's own disassembler does.
    std::ranges::stable_sort(group, [](const Probed& left, const Probed& right) {
      return nameOf(left.opcode).compare_numeric(nameOf(right.opcode)) < 0;
    });
    auto withoutAddressWidth = [](const Probed& probed) {
      static const llvm::Regex widths("(_V[0-9]+)_V[0-9]+");
      return widths.sub("\\1", nameOf(probed.opcode));
    };
    group.erase(std::ranges::unique(group, {}, withoutAddressWidth).begin(), group.end());

    for (const Probed& probed : group) {
      std::uint64_t mask = 0;
      for (const Probed& other : group)
        mask |= (probed.fixedBits ^ other.fixedBits) & probed.fixedMask;
      const llvm::StringRef name = nameOf(probed.opcode);
      const bool isGfx7Only =
          name.ends_with("_ci") || (name.ends_with("_gfx7") && !name.ends_with("_gfx6_gfx7"));
      encodings += formatted("{{{:#x}, {:#x}, {:#x}, {}, {}, {}, {}, {}, {}}}, // {}\n", key, mask,
                             probed.fixedBits, probed.opcode, probed.size, !isGfx7Only,
                             !name.ends_with("_gfx6"), addFields(probed), probed.operands.size(),
                             name.str());
    }
  }

  [[nodiscard]] std::string text() const {
    return formatted("using enum Choice::Kind;\n"
                     "constexpr Choice kChoices[] = {{\n{}}};\n"
                     "constexpr BitField kFields[] = {{\n{}}};\n"
                     "constexpr Encoding kEncodings[] = {{\n{}}};\n",
                     choices.text, fields.text, encodings);
  }

private:
  /// The text of an array in which each distinct run of rows is stored only once.
  struct Pool {
    size_t add(const std::string& rows) {
      const auto [entry, isNew] = starts.try_emplace(rows, size);
      if (isNew) {
        text += rows;
        size += std::ranges::count(rows, '\n');
      }
      return entry->second;
    }

    std::string text;
    size_t size = 0;
    std::map<std::string, size_t> starts;
  };

  size_t addChoices(const std::vector<Choice>& list) {
    static constexpr std::array kKinds{"Register", "Constant", "Literal"};
    std::string rows;
    for (const auto& [bits, kind, value] : list)
      rows += formatted("{{{}, {}, {}}},\n", bits, kKinds.at(static_cast<size_t>(kind)), value);
    return choices.add(rows);
  }

  size_t addFields(const Probed& probed) {
    std::string rows;
    for (const auto& [field, list] : probed.operands)
      rows += formatted("{{{}, {}, {}, {}, {}, {}}},\n", field.operand, field.shift, field.width,
                        field.valueShift, addChoices(list), list.size());
    return fields.add(rows);
  }

  Pool choices;
  Pool fields;
  std::string encodings;
};

} // namespace

std::string deriveTable() {
  Prober prober;
  std::map<std::uint32_t, std::vector<Probed>> groups;
  for (unsigned opcode = 0; opcode < LlvmTarget::get().instructions->getNumOpcodes(); ++opcode) {
    if (!isOfGfx6OrGfx7(nameOf(opcode)))
      continue;
    Probed probed = prober.probe(opcode);
    groups[keyOf(static_cast<std::uint32_t>(probed.fixedBits))].push_back(std::move(probed));
  }
  Table table;
  for (auto& [key, group] : groups)
    table.add(key, group);
  return table.text();
}

} // namespace gcnregs::isa::gcn1
