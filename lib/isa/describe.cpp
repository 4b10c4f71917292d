// Builds a `Form` from an instruction that LLVM has decoded. LLVM's operand lists are written for
// code generation and do not always match what the hardware reads and writes; docs/errata.md lists
// the differences. `FormBuilder` collects the explicit and implicit operands, corrects them, sorts
// them by access, and derives the form's properties.
//
// Nothing here may depend on a register's number, since one form serves all register numbers.

#include "isa/describe.h"

#include "isa/counters.h"
#include "isa/exec_change.h"
#include "isa/hazards.h"
#include "isa/llvm_internals.h"
#include "isa/llvm_target.h"
#include "isa/lone_hazards.h"
#include "isa/register_set.h"
#include "isa/register_tally.h"

#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Support/MathExtras.h>

namespace gcnregs::isa {
namespace {

using enum OperandName;

// Bits of the modifier operand that precedes each source (LLVM's SISrcMods).
constexpr unsigned kOpSelShift = 2;
constexpr std::int64_t kOpSelHigh = 8;
constexpr std::int64_t kScaleOffset = 1 << 11; ///< LLVM's CPol::SCAL.
constexpr std::int64_t kWholeRegister = 6;     ///< The `dst_sel` value that selects all 32 bits.

OperandName nth(OperandName first, unsigned index) {
  return static_cast<OperandName>(static_cast<unsigned>(first) + index);
}

std::uint8_t latencyOf(const llvm::MCInstrDesc& description, const llvm::MCSubtargetInfo& target) {
  const llvm::MCSchedModel& model = target.getSchedModel();
  const llvm::MCSchedClassDesc* schedule = model.getSchedClassDesc(description.getSchedClass());
  return schedule->isValid() && !schedule->isVariant()
             ? llvm::MCSchedModel::computeInstrLatency(target, *schedule)
             : 0;
}

class FormBuilder {
public:
  FormBuilder(Describer& describer, const MachineInstruction& decoded, const Words& words,
              const Variables& variables)
      : describer(describer), hardware(describer.hardware), inst(decoded.inst), words(words),
        variables(variables), description(LlvmTarget::get().instructions->get(inst.getOpcode())),
        opcode(opcodeOf(inst.getOpcode())),
        // The decoder may give more or fewer operands than the description lists.
        count(std::min(inst.getNumOperands(), description.getNumOperands())) {
    form.opcode = &opcode;
    form.size = static_cast<std::uint8_t>(decoded.size);
    form.flow = opcode.flow;
    form.operation = opcode.operation;
    findSources();
    addExplicitOperands();
    addImplicitOperands();
    correctResult();
    for (Entry& entry : entries)
      correctRead(entry);
    finish();
  }

  Form form;
  llvm::SmallVector<Operand, 16> operands;
  std::array<Form::SourcePlan, 2> secondSources;

private:
  static constexpr unsigned kNoIndex = ~0U;

  struct Entry : Operand {
    OperandName name = Other;
    unsigned index = kNoIndex; ///< The position in LLVM's operand list.
  };

  [[nodiscard]] unsigned indexOf(OperandName name) const {
    return indexOfOperand(inst.getOpcode(), name).value_or(kNoIndex);
  }

  [[nodiscard]] std::optional<std::int64_t> immediate(OperandName name) const {
    const unsigned index = indexOf(name);
    if (index >= inst.getNumOperands() || !inst.getOperand(index).isImm())
      return std::nullopt;
    return inst.getOperand(index).getImm();
  }

  void findSources() {
    const unsigned first = description.getNumDefs();
    if (opcode.format == Format::Smem)
      sourceIndices = {indexOf(Sbase), indexOf(Soffset), kNoIndex};
    else if (opcode.format == Format::Buffer)
      sourceIndices = {indexOf(Srsrc), kNoIndex, kNoIndex};
    else if (opcode.format == Format::Vopd)
      sourceIndices = {indexOf(Src0X), indexOf(Src1X), kNoIndex};
    else if (opcode.unit == Unit::Scalar)
      sourceIndices = {first, first + 1, kNoIndex};
    else
      sourceIndices = {indexOf(Src0), indexOf(Src1), indexOf(Src2)};
  }

  [[nodiscard]] Role roleOf(const Entry& entry) const {
    if (entry.writes())
      return Role::Result;
    if (opcode.space != Space::None)
      return opcode.space == Space::Export || entry.isTied ||
                     llvm::is_contained({Vdata, Sdata, Data0, Data1}, entry.name)
                 ? Role::Data
                 : Role::Address;
    const auto* source = std::ranges::find(sourceIndices, entry.index);
    return source == sourceIndices.end() || entry.isImplicit
               ? Role::Other
               : static_cast<Role>(source - sourceIndices.begin());
  }

  [[nodiscard]] std::uint8_t fieldOf(unsigned index) const {
    for (std::uint8_t field = Operand::kNoField; index < 32 && field-- > 0;)
      if ((variables.operandsOfField.at(field) >> index & 1) != 0)
        return field;
    return Operand::kNoField;
  }

  void addExplicitOperands() {
    const unsigned firstOfSecond = indexOf(Src0Y);
    for (unsigned index = 0; index < count; ++index) {
      // LLVM can decode a tied source as the wrong register, so take the register from the result
      // that the source is tied to.
      const int tie = description.getOperandConstraint(index, llvm::MCOI::TIED_TO);
      const unsigned holder = tie < 0 ? index : static_cast<unsigned>(tie);
      const llvm::MCOperand& operand = inst.getOperand(holder);
      const auto reg =
          operand.isReg() ? describer.registerOf(operand.getReg()) : Describer::Register();
      if (reg.isScratchAperture)
        form.properties |= maskOf(Property::ReadsScratchAperture);
      if (reg.isSharedAperture)
        form.properties |= maskOf(Property::ReadsSharedAperture);
      if (reg.registers.count == 0)
        continue;
      Entry entry{{reg.registers}, nameOfOperand(inst.getOpcode(), index), index};
      entry.half = reg.half;
      entry.isTied = tie >= 0;
      entry.isInSecond = opcode.format == Format::Vopd && (index == 1 || index >= firstOfSecond);
      if (reg.isZeroFlag) {
        form.properties |= maskOf(Property::ReadsZeroFlag);
        entry.registers.count = describer.waveSize / 32;
      }
      if (index < description.getNumDefs())
        entry.access = reg.half == Half::None ? Access::Write : Access::Merge;
      if (hardware.hasVgprBanks() && reg.registers.file == RegisterFile::Vgpr)
        entry.bankSlot = internals::bankFieldOf(description, holder).value_or(Operand::kNoSlot);
      entry.field = fieldOf(holder);

      addExplicit(entry, tie == 0);
    }
  }

  /// LLVM also ties a source to the result when the old value is only preserved and not computed
  /// with. That case becomes a merging write, without a read.
  void addExplicit(const Entry& entry, bool isTiedToResult) {
    const bool isKept = entry.name == Old || entry.name == VdstIn ||
                        (opcode.space != Space::None && !opcode.stores);
    if (isTiedToResult && isKept)
      entries.front().access = Access::Merge;
    else
      entries.push_back(entry);
  }

  void addImplicit(Registers registers, Access access) {
    entries.push_back(Entry{Operand{registers, access}});
    entries.back().isImplicit = true;
  }

  /// Whether LLVM's implicit use of M0 is spurious. LLVM lists M0 for every LDS instruction, and
  /// also as the old value for the instruction that sets the VGPR index mode.
  [[nodiscard]] bool ignoresM0() const {
    if (opcode.format == Format::Ds)
      return opcode.space == Space::None ||
             (hardware.generation >= 9 && !opcode.has(Trait::NeedsM0) &&
              immediate(Gds).value_or(0) == 0);
    return opcode.has(Trait::WritesAnyVgpr) && opcode.unit == Unit::Scalar;
  }

  void addImplicitOperands() {
    auto add = [&](llvm::MCPhysReg reg, Access access) {
      Registers implied = describer.registerOf(reg).registers;
      const bool isRead = access == Access::Read;
      // LLVM lists FLAT_SCRATCH for every flat instruction, whatever memory it reaches.
      if (implied.count == 0 || implied.contains(Special::FlatScratchLo) ||
          (isRead && (implied.isExec() || (implied.contains(Special::M0) && ignoresM0()))))
        return;
      // A compare with an explicit result does not write VCC, although LLVM still lists VCC for the
      // SDWA form.
      if (opcode.has(Trait::Compares) && description.getNumDefs() > 0 &&
          implied.contains(Special::VccLo))
        return;
      if (describer.waveSize == 32)
        implied.count = 1; // LLVM lists the pairs VCC and EXEC in both wave sizes.
      addImplicit(implied, access);
    };
    for (const llvm::MCPhysReg reg : description.implicit_defs())
      add(reg, Access::Write);
    for (const llvm::MCPhysReg reg : description.implicit_uses())
      add(reg, Access::Read);

    constexpr unsigned kFlatScratchLoId = 20; // RDNA ISA manual, "Hardware Register Values"
    if (opcode.operation == Operation::SetHardwareRegister && hardware.generation == 10 &&
        (words[0] & 0x3f) == kFlatScratchLoId)
      addImplicit(registersOf(Special::FlatScratchLo), Access::Write);
  }

  /// In VOP3, one bit of `op_sel` sends a 16-bit result to the high half.
  [[nodiscard]] bool writesHighHalf() const {
    return opcode.format != Format::Vop3p && opcode.unit == Unit::Vector && !opcode.isSdwa &&
           (immediate(Src0Modifiers).value_or(0) & kOpSelHigh) != 0;
  }

  [[nodiscard]] bool mergesResult() const {
    constexpr std::int64_t kPreserve = 2;
    if (immediate(DstUnused) == kPreserve)
      return immediate(DstSel) != kWholeRegister;
    return opcode.has(Trait::Merges) || writesHighHalf();
  }

  /// Whether `dst_sel` or `op_sel` places the result in a part of the register. A conversion to 8
  /// or 4 bits also uses the third source's `op_sel` bit to pick the result's byte.
  [[nodiscard]] bool movesResult() const {
    return immediate(DstSel).value_or(kWholeRegister) != kWholeRegister || writesHighHalf() ||
           opcode.has(Trait::ForwardsAlways) ||
           (opcode.has(Trait::Merges) &&
            (immediate(Src2Modifiers).value_or(0) >> kOpSelShift & 1) != 0);
  }

  /// The latency of a matrix instruction in LLVM's scheduling model, which on CDNA is its number of
  /// passes. The model gives none for `v_mfma_*_f8f6f4`, whose passes double with the larger shape,
  /// and double again if a factor has 8-bit elements (CDNA4 ISA manual, "Matrix Arithmetic").
  [[nodiscard]] std::uint8_t matrixPasses() const {
    if (opcode.unit != Unit::Matrix)
      return 0;
    if (const std::uint8_t latency = latencyOf(description, describer.subtarget);
        latency != 0 || hardware.agprs == 0)
      return latency;
    const Instruction instruction{&form};
    const bool hasBytes =
        instruction.source(0).registers.count == 8 || instruction.source(1).registers.count == 8;
    return (instruction.result().count == 4 ? 4 : 8) * (hasBytes ? 2 : 1);
  }

  void correctResult() {
    if (entries.empty() || entries.front().isImplicit)
      return;
    Entry& result = entries.front();
    if (opcode.has(Trait::WritesSource)) {
      result.access = Access::Write;
    } else if (result.index != 0 || !result.writes()) {
      if (opcode.has(Trait::WritesAnyVgpr) && result.name == Vdst)
        result.access = Access::Named;
    } else if (opcode.space == Space::Image && opcode.stores &&
               (immediate(Cpol).value_or(1) & 1) == 0) {
      result.access = Access::Named; // An atomic returns nothing without GLC.
    } else if (opcode.has(Trait::Accumulates)) {
      Entry read = result;
      read.access = Access::Read;
      read.isTied = true;
      entries.push_back(read);
    } else if (mergesResult()) {
      result.access = Access::Merge;
      llvm::erase_if(entries,
                     [](const Entry& entry) { return entry.isTied && entry.name == Other; });
    }
  }

  /// Which register of a packed source goes into the low result (bit 0) and the high one (bit 1).
  [[nodiscard]] std::uint8_t selectorsOf(const Entry& entry, unsigned source) const {
    // From gfx12 on, one SGPR serves both halves.
    if (opcode.has(Trait::PackedF32) && hardware.generation >= 12 && !entry.registers.isVector())
      return 0;
    const unsigned bits = immediate(nth(Src0Modifiers, source)).value_or(0) >> kOpSelShift & 3;
    return opcode.has(Trait::PackedMove) ? 3 * (bits & 1) : bits;
  }

  void correctRead(Entry& entry) {
    entry.role = roleOf(entry);
    if (entry.access != Access::Read || entry.isImplicit)
      return;
    if (opcode.space == Space::Image && hasShortResource(hardware, words) &&
        entry.registers.file == RegisterFile::Sgpr)
      entry.registers.count = std::min<std::uint8_t>(entry.registers.count, 4);
    // An export's disabled source (`off`) decodes as v0, but is not read.
    if (const std::optional<std::int64_t> enabled = immediate(En)) {
      const int source = static_cast<int>(entry.name) - static_cast<int>(Src0);
      if ((*enabled & (immediate(Compr).value_or(0) != 0 ? 3 << (2 * source) : 1 << source)) == 0)
        entry.access = Access::Named;
    }
    if ((opcode.has(Trait::PackedF32) || opcode.has(Trait::PackedMove)) &&
        entry.role <= Role::Source2 && entry.registers.count == 2) {
      const auto source = static_cast<unsigned>(entry.role);
      const std::uint8_t selectors = form.sources.at(source).selectors = selectorsOf(entry, source);
      if (selectors == 0 || selectors == 3)
        entry.skipped = selectors == 0 ? Half::High : Half::Low;
    }
  }

  void planSource(unsigned index, Form::SourcePlan& plan) const {
    using Kind = Form::SourcePlan::Kind;
    if (index >= count)
      return;
    const llvm::MCOperand& operand = inst.getOperand(index);
    if (const auto* entry = std::ranges::find(entries, index, &Entry::index);
        entry != entries.end()) {
      plan.kind = Kind::Operand;
      plan.operand = static_cast<std::uint8_t>(entry - entries.begin());
    } else if (operand.isReg()) {
      plan.kind = describer.registerOf(operand.getReg()).isNull ? Kind::Constant : Kind::None;
    } else if (index < 32 && (variables.literalOperands >> index & 1) != 0) {
      plan.kind = Kind::Literal;
    } else if (variables.hasImmediate && opcode.unit == Unit::Scalar) {
      plan.kind = Kind::SignedImmediate;
    } else if (operand.isExpr() ? operand.getExpr()->evaluateAsAbsolute(plan.constant)
                                : operand.evaluateAsConstantImm(plan.constant)) {
      // A literal that could have been an inline constant decodes as an expression.
      plan.kind = Kind::Constant;
      if (opcode.format == Format::Sopk && form.size == 4)
        plan.constant = llvm::SignExtend64<16>(plan.constant);
    }
  }

  [[nodiscard]] bool modifiesFormula() const {
    constexpr std::int64_t kNegatesOrSelects = 0x1f; // SISrcMods: NEG, ABS, OP_SEL and SEXT.
    auto isSet = [&](OperandName name) {
      return (immediate(name).value_or(0) & kNegatesOrSelects) != 0;
    };
    return opcode.isDpp || immediate(DstSel).value_or(kWholeRegister) != kWholeRegister ||
           std::ranges::any_of(std::array{Src0Modifiers, Src1Modifiers, Src2Modifiers, Clamp, Omod},
                               isSet);
  }

  /// SDWA's selectors 0 to 3 pick a byte, and 4 and 5 a half.
  void planSubwords() {
    for (const unsigned index : {0, 1})
      if (const std::int64_t selector = immediate(nth(Src0Sel, index)).value_or(kWholeRegister);
          selector != kWholeRegister) {
        Form::SourcePlan& plan = form.sources.at(index);
        plan.bits = selector < 4 ? 8 : 16;
        plan.firstBit = plan.bits * (selector % 4);
      }
  }

  void addProperties() {
    auto add = [&](Property property, bool holds) {
      form.properties |= holds ? maskOf(property) : 0;
    };
    Footprint named;
    for (const Operand& operand : operands) {
      named.add(operand.registers);
      add(Property::WritesScalar, operand.writes() && !operand.registers.isVector());
      add(Property::WritesFlatScratch,
          operand.writes() && operand.registers.contains(Special::FlatScratchLo));
    }
    constexpr std::int64_t kAll = 0xf;
    add(Property::NamesVcc, named.vcc);
    add(Property::NamesFlatScratch, named.flatScratch || opcode.space == Space::Scratch);
    add(Property::NamesXnackMask, named.xnackMask);
    add(Property::IndexesRegisters, opcode.has(Trait::IndexesRegisters));
    add(Property::HidesAddressSize, opcode.space == Space::Image && hardware.generation < 10);
    add(Property::AccessesScratch, opcode.space == Space::Scratch);
    add(Property::AccessesBuffer, opcode.format == Format::Buffer);
    add(Property::ComparesLanes, opcode.has(Trait::Compares));
    add(Property::MovesResult, movesResult());
    add(Property::UsesGds, immediate(Gds).value_or(0) != 0);
    add(Property::AccessesLds, opcode.space == Space::Lds && immediate(Gds).value_or(0) == 0 &&
                                   !opcode.has(Trait::NeedsM0) && (opcode.loads || opcode.stores));
    add(Property::TouchesLds, opcode.has(Trait::LoadsToLds) || opcode.has(Trait::StoresFromLds) ||
                                  (opcode.space == Space::Lds && immediate(Gds).value_or(0) == 0 &&
                                   (opcode.loads || opcode.stores)));
    add(Property::IsBarrier,
        opcode.has(Trait::SignalsBarrier) || opcode.has(Trait::WaitsAtBarrier));
    add(Property::ModifiesFormula, opcode.unit == Unit::Vector && modifiesFormula());
    const Source first = Instruction{&form}.source(0);
    add(Property::BoundsLds, hardware.generation < 9 && opcode.operation == Operation::Move &&
                                 Instruction{&form}.result().contains(Special::M0) &&
                                 first.isConstant &&
                                 static_cast<std::int32_t>(first.constant) != -1);
    add(Property::ScalesOffset, opcode.format == Format::Smem && hardware.generation >= 12 &&
                                    (immediate(Cpol).value_or(0) & kScaleOffset) != 0);
    add(Property::Waits, waitsForResults(opcode, hardware));
    constexpr unsigned kMemoryBasesId = 15; // ID_MEM_BASES in LLVM's SIDefines.h
    add(Property::ReadsSharedAperture, opcode.has(Trait::GetsHardwareRegister) &&
                                           hardware.generation < 12 &&
                                           (words[0] & 0x3f) == kMemoryBasesId);
    add(Property::SkipsVectors, opcode.has(Trait::SkipsVectors));
    add(Property::IsLegacyWait, opcode.waitKind == WaitKind::Combined && hardware.generation >= 12);
    add(Property::KeepsMissingLanes,
        opcode.isDpp && immediate(RowMask) == kAll && immediate(BankMask) == kAll);
  }

  /// The constant offset of a vector memory or LDS instruction. Global and scratch offsets are
  /// signed, but LLVM decodes only the raw bits, so they are sign-extended here.
  [[nodiscard]] std::int64_t memoryOffset() const {
    const std::int64_t bits = immediate(OperandName::Offset).value_or(0);
    if (opcode.has(Trait::HasTwoOffsets))
      return words[0] & 0xffff;
    if (opcode.format != Format::Flat)
      return bits;
    if (hardware.generation >= 12)
      return llvm::SignExtend64<24>(bits);
    return llvm::SignExtend64(bits, hardware.generation == 10 ? 12 : 13);
  }

  [[nodiscard]] std::uint8_t accessBytes() const {
    if (opcode.has(Trait::MovesByte) || opcode.has(Trait::MovesShort))
      return opcode.has(Trait::MovesByte) ? 1 : 2;
    for (const auto& [trait, words] :
         {std::pair(Trait::CopiesTwoWords, 2), std::pair(Trait::CopiesThreeWords, 3),
          std::pair(Trait::CopiesFourWords, 4)})
      if (opcode.has(trait))
        return 4 * words;
    const Instruction instruction{&form};
    for (const Operand operand : instruction.reads())
      if (operand.role == Role::Data)
        return 4 * operand.registers.count;
    // A load with two offsets fills half of its result from each. A copy to LDS has no result.
    return 4 * std::max(instruction.result().count / (opcode.has(Trait::HasTwoOffsets) ? 2 : 1), 1);
  }

  void describeMemoryAccess() {
    if (opcode.format == Format::Smem) {
      if (sourceIndices[1] == kNoIndex)
        form.sources[1].kind = Form::SourcePlan::Kind::Constant;
      // Before gfx8, the offset of a scalar load (SMRD) is in dwords.
      form.displacement =
          immediate(OperandName::Offset).value_or(0) * (hardware.generation < 8 ? 4 : 1);
    }
    if (opcode.unit == Unit::VectorMemory || opcode.unit == Unit::Lds) {
      form.displacement = memoryOffset();
      form.hasImmediate = variables.hasImmediate && (indexOf(OperandName::Offset) != kNoIndex ||
                                                     opcode.has(Trait::HasTwoOffsets));
    }
    if (opcode.loads || opcode.stores)
      form.accessBytes = accessBytes();
  }

  void finish() {
    auto rank = [](const Entry& entry) { return std::max(entry.access, Access::Merge); };
    llvm::SmallVector<Entry, 16> sorted;
    for (const Access access : {Access::Merge, Access::Read, Access::Named})
      for (const Entry& entry : entries)
        if (rank(entry) == access)
          sorted.push_back(entry);
    entries = sorted;
    operands.assign(entries.begin(), entries.end());
    form.operands = operands.data();
    form.operandCount = static_cast<std::uint8_t>(entries.size());
    form.writesEnd = std::ranges::count(entries, Access::Merge, rank);
    form.readsEnd = form.writesEnd + std::ranges::count(entries, Access::Read, rank);
    form.hasResult = form.writesEnd != 0 && entries.front().index == 0;
    for (auto [index, plan] : llvm::zip(sourceIndices, form.sources))
      planSource(index, plan);
    if (opcode.isSdwa)
      planSubwords();
    if (opcode.format == Format::Vopd) {
      planSource(indexOf(Src0Y), secondSources[0]);
      planSource(indexOf(Src1Y), secondSources[1]);
    }

    describeMemoryAccess();
    if (opcode.has(Trait::AddsToPc) && form.sources[0].kind == Form::SourcePlan::Kind::Constant) {
      const std::int64_t distance = form.sources[0].constant;
      form.flow = Flow::Branch;
      form.displacement = form.size == 8 ? llvm::SignExtend64<32>(distance) : distance;
    }
    if (opcode.has(Trait::LoadsParameter))
      form.parameterWaits = static_cast<std::uint8_t>(words[0] >> 16);
    if (opcode.operation == Operation::BitOp3)
      form.truthTable = static_cast<std::uint8_t>(immediate(Bitop3).value_or(0));
    addProperties();
    describeExecChange(form);
    form.matrixPasses = matrixPasses();
    form.allQueues = form.queues = queuesOf({&form}, hardware);
    describeHazards(form, hardware);
    describeLoneHazards(form, hardware);
  }

  Describer& describer;
  const Hardware& hardware;
  const llvm::MCInst& inst;
  const Words& words;
  const Variables& variables;
  const llvm::MCInstrDesc& description;
  const Opcode& opcode;
  const unsigned count;
  std::array<unsigned, 3> sourceIndices{};
  llvm::SmallVector<Entry, 16> entries;
};

} // namespace

Describer::Register Describer::registerOf(llvm::MCRegister reg) {
  auto [entry, isNew] = registers.try_emplace(reg.id());
  if (isNew && reg.isValid()) {
    const llvm::StringRef name = LlvmTarget::get().registers->getName(reg);
    const Half high = name.ends_with("_HI16") ? Half::High : Half::None;
    entry->second = {registersNamed(name),
                     name.ends_with("_LO16") ? Half::Low : high,
                     name.starts_with("SGPR_NULL"),
                     name == "SRC_VCCZ" || name == "SRC_EXECZ",
                     name.starts_with("SRC_PRIVATE_BASE") ||
                         name.starts_with("SRC_FLAT_SCRATCH_BASE"),
                     name.starts_with("SRC_SHARED_BASE")};
  }
  return entry->second;
}

Form& Describer::store(const Form& form, llvm::ArrayRef<Operand> operands) {
  ++formCount;
  Form& copy = *new (arena.Allocate<Form>()) Form(form);
  copy.operands = operands.copy(arena).data();
  auto probeOf = [](Operand operand) {
    return Form::Probe{static_cast<std::uint32_t>(RegisterSet::ones(operand.registers.count)),
                       static_cast<std::uint16_t>(slotOf(operand.registers)), operand.field};
  };
  std::ranges::transform(operands.take_front(copy.probes.size()), copy.probes.begin(), probeOf);
  copy.reach = RegisterTally::reachOf(operands);
  std::copy_n(copy.probes.begin(), std::min<size_t>(form.writesEnd, copy.writeProbes.size()),
              copy.writeProbes.begin());
  for (size_t index = 0; index < form.sources.size(); ++index)
    if (const Form::SourcePlan& plan = form.sources.at(index);
        plan.kind == Form::SourcePlan::Kind::Operand)
      copy.sourceProbes.at(index) = probeOf(operands[plan.operand]);
  return copy;
}

const Form& Describer::describe(const MachineInstruction& decoded, const Words& words,
                                const Variables& variables) {
  const FormBuilder builder(*this, decoded, words, variables);
  Form& form = store(builder.form, builder.operands);
  if (form.opcode->format == Format::Vopd)
    form.secondSources = llvm::ArrayRef(builder.secondSources).copy(arena).data();
  return form;
}

const Form& Describer::withModes(const Form& form, WaveModes modes) {
  llvm::SmallVector<Operand, 16> operands(form.operands, form.operands + form.operandCount);
  for (Operand& operand : operands)
    operand.registers.first += 256 * (modes.banks >> (2 * operand.bankSlot) & 3);
  Form& variant = store(form, operands);
  variant.modes = modes;
  describeModeQueues(variant);
  describeHazards(variant, hardware);
  return variant;
}

} // namespace gcnregs::isa
