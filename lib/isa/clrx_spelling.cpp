// From CLRX's manual (GcnOperands, GcnSdwaDpp and the instruction pages) and from its behaviour.

#include "isa/clrx_spelling.h"

#include "gcnregs/error.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace gcnregs::isa {
namespace {

using Modifier = ClrxInstruction::Modifier;

/// In the order that LLVM insists on.
constexpr llvm::StringRef kModifiers = "format dmask dim unorm idxen offen addr64 offset offset0 "
                                       "offset1 gds glc slc dlc nv r128 a16 lds tfe lwe da d16 "
                                       "done compr vm high op_sel op_sel_hi neg_lo neg_hi clamp "
                                       "mul div dst_sel dst_unused src0_sel src1_sel "
                                       "quad_perm row_shl row_shr row_ror wave_shl wave_shr "
                                       "wave_rol wave_ror row_mirror row_half_mirror row_bcast "
                                       "row_share row_xmask dpp8 row_mask bank_mask bound_ctrl fi";
constexpr llvm::StringRef kFlags = "unorm idxen offen addr64 gds glc slc dlc nv r128 a16 lds tfe "
                                   "lwe da d16 done compr vm high clamp "
                                   "row_mirror row_half_mirror vop3 sdwa dpp";

/// Parts of mnemonics. They are tried only if LLVM refuses what was written.
constexpr auto kRenamings = std::to_array<std::pair<llvm::StringRef, llvm::StringRef>>({
    {"_lg_i", "_ne_i"},
    {"_lg_u", "_ne_u"},
    {"_ne_i", "_lg_i"},
    {"_ne_u", "_lg_u"},
    {"_ne_f", "_lg_f"},
    {"_tru_", "_t_"},
    {"_t_", "_tru_"},
    {"v_add_u32", "v_add_i32"},
    {"v_sub_u32", "v_sub_i32"},
    {"v_subrev_u32", "v_subrev_i32"},
    {"v_add_i32", "v_add_u32"},
    {"v_sub_i32", "v_sub_u32"},
    {"v_subrev_i32", "v_subrev_u32"},
    {"v_mul_lo_i32", "v_mul_lo_u32"},
    {"wbinvl1_sc", "wbinvl1_vol"},
    {"wbinvl1_vol", "wbinvl1_sc"},
});

std::optional<size_t> placeIn(llvm::StringRef list, llvm::StringRef word) {
  size_t place = 0;
  for (const llvm::StringRef entry : llvm::split(list, ' ')) {
    if (entry == word)
      return place;
    ++place;
  }
  return std::nullopt;
}

std::string selectorOf(llvm::StringRef value) {
  static constexpr std::array kNames{"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3",
                                     "WORD_0", "WORD_1", "DWORD"};
  if (unsigned number = 0; !value.getAsInteger(10, number) && number < kNames.size())
    return kNames.at(number);
  if (value.starts_with("d"))
    return "DWORD";
  return (value.starts_with("b") ? "BYTE_" : "WORD_") + value.take_back().str();
}

std::string unusedOf(llvm::StringRef value) {
  value.consume_front("unused_");
  return "UNUSED_" + llvm::StringSwitch<std::string>(value)
                         .Case("0", "PAD")
                         .Case("1", "SEXT")
                         .Case("2", "PRESERVE")
                         .Default(value.upper());
}

/// Returns the suffix that it asks of the mnemonic, if any. An empty name leaves it out.
std::string respell(Modifier& modifier) {
  auto& [name, value] = modifier;
  if (placeIn(kFlags, name) && std::exchange(value, "") == "0")
    name.clear();
  if (name == "vop3" || name == "abs" || name == "neg" || name == "sext" || name == "sdwa" ||
      name == "dpp") {
    const std::string asked = std::exchange(name, "");
    return llvm::StringSwitch<std::string>(asked)
        .Cases({"sdwa", "sext"}, "_sdwa")
        .Case("dpp", "_dpp")
        .Default("_e64");
  }
  if (name == "inst_offset")
    name = "offset";
  else if (name == "dst_un" || name == "dst_unused")
    modifier = {"dst_unused", unusedOf(value)};
  else if (name == "dst_sel" || name == "src0_sel" || name == "src1_sel")
    value = selectorOf(value);
  else if (name == "bound_ctrl" || name == "fi" || name.starts_with("wave_"))
    value = "1";
  else if (name == "row_bcast15" || name == "row_bcast31")
    modifier = {"row_bcast", name.substr(name.size() - 2)};
  else if (name == "omod")
    modifier = {value == "3" ? "div" : "mul",
                llvm::StringSwitch<std::string>(value).Case("0", "1").Case("2", "4").Default("2")};
  else if (unsigned bits = 0; (name.starts_with("op_sel") || name.starts_with("neg_")) &&
                              !llvm::StringRef(value).getAsInteger(10, bits))
    value = formatted("[{},{},{}{}]", bits & 1, (bits >> 1) & 1, (bits >> 2) & 1,
                      (bits & 8) != 0 ? ",1" : "");
  else if (name == "dim")
    value = llvm::StringRef(value).upper();
  else if (name == "format") // It names no register, and its spelling depends on the generation.
    name.clear();
  if (!name.empty() && !placeIn(kModifiers, name))
    throw Error(formatted("unknown modifier '{}'", name));
  return "";
}

/// Without what LLVM refuses and clrxasm lets pass: bits beyond 32, and a sign on an integer
/// register.
std::string plainOperand(llvm::StringRef text) {
  if (std::int64_t number = 0; !text.getAsInteger(10, number))
    return std::to_string(static_cast<std::int32_t>(number));
  if (text.contains('.'))
    return text.str();
  text.consume_front("-");
  return (text.consume_front("abs(") ? text.drop_back() : text).str();
}

class Speller {
public:
  Speller(ClrxInstruction given, const Hardware& hardware)
      : instruction(std::move(given)), hardware(hardware) {}

  std::vector<std::string> spell() {
    for (Modifier& modifier : instruction.modifiers)
      if (const std::string asked = respell(modifier); !asked.empty())
        suffix = asked;
    std::erase_if(instruction.modifiers,
                  [](const Modifier& modifier) { return modifier.name.empty(); });
    std::ranges::reverse(instruction.modifiers); // Of two alike, the last counts.
    addDefaults();
    fixAddresses();
    std::ranges::stable_sort(instruction.modifiers, {}, [](const Modifier& modifier) {
      return placeIn(kModifiers, modifier.name);
    });
    instruction.modifiers.erase(
        std::ranges::unique(instruction.modifiers, {}, &Modifier::name).begin(),
        instruction.modifiers.end());

    std::vector<std::string> mnemonics{instruction.mnemonic};
    for (const auto& [part, other] : kRenamings)
      if (const auto [before, after] = llvm::StringRef(instruction.mnemonic).split(part);
          before.size() != instruction.mnemonic.size())
        mnemonics.push_back((before + other + after).str());
    std::vector<std::string> spellings;
    for (const std::vector<std::string>& operands : operandForms())
      for (const std::string& mnemonic : mnemonics)
        spellings.push_back(textOf(mnemonic, operands));
    return spellings;
  }

private:
  [[nodiscard]] bool is(llvm::StringRef prefix) const {
    return instruction.mnemonic.starts_with(prefix);
  }

  [[nodiscard]] bool has(llvm::StringRef prefixes) const {
    return llvm::any_of(instruction.modifiers, [&](const Modifier& modifier) {
      return llvm::any_of(llvm::split(prefixes, ' '), [&](llvm::StringRef prefix) {
        return modifier.name.starts_with(prefix);
      });
    });
  }

  /// Where the two assemblers fill in different values.
  void addDefaults() {
    std::vector<Modifier>& modifiers = instruction.modifiers;
    for (const llvm::StringRef written : {"_e32", "_e64", "_sdwa", "_dpp"}) {
      if (instruction.mnemonic.ends_with(written)) {
        suffix = is("v_") ? written : "";
        instruction.mnemonic.erase(instruction.mnemonic.size() - written.size());
      }
    }
    if (has("dst_ src0_sel src1_sel") ||
        llvm::any_of(instruction.operands,
                     [](llvm::StringRef text) { return text.contains("sext("); }))
      suffix = "_sdwa";
    if (has("quad_perm row_ wave_ bank_mask bound_ctrl dpp8"))
      suffix = "_dpp";
    if (suffix == "_sdwa" && is("v_cmp"))
      std::erase_if(modifiers,
                    [](const Modifier& modifier) { return modifier.name.starts_with("dst_"); });
    else if (suffix == "_sdwa" && !has("dst_unused"))
      modifiers.push_back({"dst_unused", "UNUSED_PAD"});
    if (suffix == "_dpp" && !has("quad_perm row_s row_r row_mi row_h row_b row_x wave_ dpp8"))
      modifiers.push_back({"quad_perm", "[0,1,2,3]"});
    if (is("ds_gws") || is("ds_ordered"))
      modifiers.push_back({"gds"});
    if (is("image_") && !has("dmask"))
      modifiers.push_back({"dmask", "1"});
  }

  /// CLRX takes registers that the instruction does not use.
  void fixAddresses() {
    std::vector<std::string>& operands = instruction.operands;
    if ((is("buffer_") || is("tbuffer_")) && !has("offen idxen addr64") && operands.size() >= 3) {
      operands.erase(operands.begin() + 1, operands.end() - 2);
      operands.insert(operands.begin() + 1, "off");
    }
    const size_t withResult = is("flat_") ? 3 : 4;
    if ((is("flat_atomic") || is("global_atomic")) && !has("glc") && operands.size() == withResult)
      operands.erase(operands.begin());
  }

  [[nodiscard]] std::vector<std::vector<std::string>> operandForms() const {
    std::vector<std::vector<std::string>> forms{instruction.operands};
    const std::vector<std::string>& given = instruction.operands;
    // The mask of a 64-bit class test is one register, and CLRX wants a pair there.
    if (const auto [first, last] =
            llvm::StringRef(given.empty() ? "" : given.back().c_str()).split(':');
        is("v_cmp") && !last.empty() && llvm::StringRef(instruction.mnemonic).contains("class")) {
      forms.push_back(given);
      forms.back().back() = first.str() + "]";
    }
    // From gfx10 on such a compare writes only EXEC. A load into LDS names no register.
    const bool namesTooMuch = (is("v_cmpx") && hardware.generation >= 10 && given.size() == 3) ||
                              (has("lds") && !given.empty());
    for (size_t index = 0, count = forms.size(); namesTooMuch && index < count; ++index)
      forms.push_back(llvm::ArrayRef(forms[index]).drop_front().vec());
    // Before gfx10 only the first address register of an image is encoded.
    if (unsigned first = 0;
        is("image_") && hardware.generation < 10 && given.size() > 1 &&
        !llvm::StringRef(given[1]).ltrim("v[").split(':').first.getAsInteger(10, first))
      for (const unsigned width : {1, 2, 3, 4, 8})
        forms.emplace_back(given)[1] = formatted("v[{}:{}]", first, first + width - 1);
    std::vector<std::string> plain;
    llvm::transform(given, std::back_inserter(plain), plainOperand);
    if (plain != given)
      forms.push_back(plain);
    return forms;
  }

  [[nodiscard]] std::string textOf(const std::string& mnemonic,
                                   const std::vector<std::string>& operands) const {
    std::string text = mnemonic + suffix + " " + llvm::join(operands, ", ");
    for (const auto& [name, value] : instruction.modifiers)
      text.append(" ").append(name).append(value.empty() ? "" : ":").append(value);
    return text;
  }

  ClrxInstruction instruction;
  const Hardware& hardware;
  std::string suffix;
};

} // namespace

std::vector<std::string> llvmSpellings(ClrxInstruction instruction, const Hardware& hardware) {
  return Speller(std::move(instruction), hardware).spell();
}

bool takesLabel(llvm::StringRef mnemonic) {
  return mnemonic == "s_branch" || mnemonic == "s_call_b64" ||
         mnemonic.starts_with("s_subvector_loop") ||
         (mnemonic.starts_with("s_cbranch_") && mnemonic != "s_cbranch_g_fork" &&
          mnemonic != "s_cbranch_join");
}

// The numbers are those of AMD's ISA manuals, "Hardware Register Values" and "Send Message".
std::optional<unsigned> clrxConstant(llvm::StringRef function, llvm::StringRef word) {
  for (const llvm::StringRef prefix : {"hwreg_", "hw_reg_", "msg_", "gs_op_", "sq_shader_"})
    word.consume_front(prefix);
  if (function == "hwreg")
    return placeIn("- mode status trapsts hw_id gpr_alloc lds_alloc ib_sts pc_lo pc_hi inst_dw0 "
                   "inst_dw1 ib_dbg0 ib_dbg1 "
                   "flush_ib sh_mem_bases tba_lo tba_hi tma_lo tma_hi flat_scr_lo flat_scr_hi "
                   "xnack_mask hw_id1 hw_id2 pops_packer",
                   word);
  if (const auto operation = placeIn("nop cut emit emit_cut", word))
    return operation;
  return placeIn("- interrupt gs gs_done savewave stall_wave_gen halt_waves ordered_ps_done "
                 "early_prim_dealloc "
                 "gs_alloc_req get_doorbell - - - - sysmsg",
                 word == "system" ? "sysmsg" : word);
}

} // namespace gcnregs::isa
