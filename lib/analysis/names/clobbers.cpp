// Finds reads of a register under one name after a write under another name. A first pass lists the
// names that share each register. For each shared register, a forward data-flow problem then keeps
// two sets of names: those that have had a value, and those whose value has been overwritten. From
// each read of an overwritten name, a backward walk finds the write to blame.

#include "analysis/names/clobbers.h"

#include "analysis/dataflow/solver.h"
#include "analysis/dataflow/walker.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

using Kind = NameEvent::Kind;
using NameBits = std::uint64_t;

/// This file does not know which registers the launch sets. It assumes the first three of each
/// register file, which most kernels get at the least.
constexpr unsigned kLaunchRegisters = 3;

/// The names that share one register, in the order of the text, and what the first pass has learned
/// about the register. The name at index `i` of `roots` has bit `i` in a `NameBits`.
struct Sharers {
  llvm::SmallVector<NameId, 2> roots;
  /// The names that own a launch value or a loaded argument. Such a value is not written under a
  /// name of its own, so it belongs to the first name that reads it.
  NameBits inputs = 0;
  bool hasUnreadInput = true;
  const NameEvent* unreadFill = nullptr;
  bool isFilled = false;
  bool isWriteRead = false;
  bool isReplaced = false; ///< The register's latest write so far is not a scalar load.
  /// The first read of this SGPR under a later name that has not been written and owns no input.
  const NameEvent* borrower = nullptr;
  /// The name that the register had before the name in `borrower` appeared.
  NameId owner = NameId::None;
  NameBits reported = 0;
  /// The register's index in the domain's state. Only registers with several names have one.
  unsigned place = 0;
};

struct Contents {
  NameBits held = 0; ///< The names that have had a value in the register, on some path.
  /// The names whose value a write under another name has replaced, on some path.
  NameBits lost = 0;
};

class ClobberDomain {
public:
  using State = std::vector<Contents>;
  static constexpr Direction kDirection = Direction::Forward;

  explicit ClobberDomain(const Function& function)
      : function(function), names(function.code->names), events(function.summarized<NameEvents>()) {
    for (const NameEvent& event : events.all)
      survey(event);
    for (Sharers& own : sharers)
      if (own.roots.size() > 1) {
        own.place = static_cast<unsigned>(atEntry.size());
        atEntry.push_back({own.inputs});
      }
  }

  static bool join(State& state, const State& other) {
    NameBits added = 0;
    for (auto [own, its] : llvm::zip(state, other)) {
      added |= (its.held & ~own.held) | (its.lost & ~own.lost);
      own = {own.held | its.held, own.lost | its.lost};
    }
    return added != 0;
  }

  void transfer(State& state, const Instruction& instruction) {
    const unsigned index = function.indexOf(instruction);
    for (const NameEvent& event : events.of(index))
      if (Sharers& own = sharers[slotOf(event.reg)]; own.roots.size() > 1)
        apply(state[own.place], own, event, index);
  }

  // Nothing is left to do for a known call, because the call instruction carries the events of its
  // callee.
  static void knownCall(State&, const Instruction&, const Function&) {}
  static void unknownCall(State& state, const Instruction&) {
    std::ranges::fill(state, Contents());
  }
  static void unknownJump(State&) {}
  static void returns(State&) {}

  [[nodiscard]] NameBits bitOf(const NameEvent& event) const {
    const auto& roots = sharers[slotOf(event.reg)].roots;
    const auto* place =
        event.name == NameId::None ? roots.end() : llvm::find(roots, names[event.name].root);
    return place == roots.end() ? 0 : NameBits{1} << (place - roots.begin());
  }

  /// The names whose value a write leaves in the register.
  [[nodiscard]] NameBits servedBy(const NameEvent& write) const {
    if (write.kind == Kind::Reset)
      return ~NameBits{0};
    return bitOf(write) | (write.kind == Kind::Fill ? sharers[slotOf(write.reg)].inputs : 0);
  }

  [[nodiscard]] std::optional<StrayName> findStray() const {
    const auto borrowed =
        llvm::find_if(sharers, [](const Sharers& own) { return own.borrower != nullptr; });
    if (borrowed == sharers.end())
      return std::nullopt;
    for (const Sharers& own : sharers) {
      if (own.unreadFill == nullptr || !isNameless(*own.unreadFill))
        continue;
      const Sharers* nearest = nearestBorrowed(own.unreadFill->reg);
      return StrayName{*nearest->borrower, nearest->owner, *own.unreadFill};
    }
    return std::nullopt;
  }

  State atEntry;
  /// The reads of overwritten values, each with the index of the instruction that carries the
  /// event. For a read in a callee, that instruction is the call.
  std::vector<std::pair<NameEvent, unsigned>> lostReads;

private:
  void survey(const NameEvent& event) {
    Sharers& own = sharers[slotOf(event.reg)];
    // If the register's latest write has not been read yet, a read under a new name may well be
    // meant to get that write's value rather than a launch value.
    const bool mayBeFromLaunch =
        event.reg.first < kLaunchRegisters && (!own.isReplaced || own.isWriteRead);
    const bool mayBeInput = own.hasUnreadInput && (own.isFilled || mayBeFromLaunch);
    const bool isNewName = event.name != NameId::None && bitOf(event) == 0;
    if (isNewName && own.roots.size() == 8 * sizeof(NameBits)) {
      function.abandon("overwritten names, in a register with over 64 of them", *event.instruction);
    } else if (isNewName) {
      if (event.kind == Kind::Read && mayBeInput)
        own.inputs |= NameBits{1} << own.roots.size();
      else if (event.kind == Kind::Read && !event.reg.isVector() && !own.roots.empty() &&
               own.borrower == nullptr)
        std::tie(own.borrower, own.owner) = std::pair(&event, own.roots.back());
      own.roots.push_back(names[event.name].root);
    }
    if (event.kind == Kind::Fill && !own.isFilled)
      own.unreadFill = &event;
    else if (event.kind == Kind::Read && !own.isReplaced)
      own.unreadFill = nullptr;
    // A read of a value that the code computed does not use up the launch value or loaded argument,
    // unless the reading name owns that input.
    if (event.kind == Kind::Read && (!own.isReplaced || (bitOf(event) & own.inputs) != 0))
      own.hasUnreadInput = false;
    if (event.kind == Kind::Fill)
      own.hasUnreadInput = true;
    if (event.kind != Kind::Read)
      own.isReplaced = event.kind != Kind::Fill;
    own.isWriteRead = event.kind == Kind::Read;
    own.isFilled |= event.kind == Kind::Fill;
  }

  /// Whether the register that `fill` loads has no name for the loaded value. A symbol counts as
  /// such a name if it has the register's number and the same first letter as the load's name,
  /// unless the code uses that symbol for other values in the register.
  [[nodiscard]] bool isNameless(const NameEvent& fill) const {
    const char initial = names[fill.name].text.front();
    return llvm::none_of(names.definitions, [&](const Name& name) {
      return name.value == fill.reg.first && name.text.front() == initial &&
             (name.root == names[fill.name].root ||
              !llvm::is_contained(sharers[slotOf(fill.reg)].roots, name.root));
    });
  }

  [[nodiscard]] const Sharers* nearestBorrowed(isa::Registers reg) const {
    return &*std::ranges::min_element(sharers, {}, [&](const Sharers& own) {
      return own.borrower == nullptr
                 ? ~0U
                 : static_cast<unsigned>(std::abs(own.borrower->reg.first - reg.first));
    });
  }

  void apply(Contents& contents, Sharers& own, const NameEvent& event, unsigned index) {
    if (event.kind == Kind::Read) {
      if (const NameBits bit = contents.lost == 0 ? 0 : bitOf(event);
          (contents.lost & bit & ~own.reported) != 0) {
        own.reported |= bit;
        lostReads.emplace_back(event, index);
      }
      return;
    }
    const NameBits served = servedBy(event);
    contents.lost = (contents.lost | (event.kind == Kind::Update ? 0 : contents.held)) & ~served;
    contents.held = event.kind == Kind::Reset ? 0 : contents.held | served;
  }

  const Function& function;
  const Names& names;
  const NameEvents& events;
  std::vector<Sharers> sharers{isa::kSlotCount};
};

/// Searches backward from a read for the write that replaced the read's value, along the paths on
/// which the read's name is not written again. A call instruction carries the events of its callee,
/// so the walk steps over calls.
struct ClobberSearch {
  struct State {};
  static constexpr Direction kDirection = Direction::Backward;

  bool walk(State&, const Function& function, Instructions run) {
    for (const Instruction& instruction : llvm::reverse(run)) {
      for (const NameEvent& event :
           llvm::reverse(function.cached<NameEvents>().of(function.indexOf(instruction)))) {
        if (event.kind == Kind::Read || event.reg != read.reg ||
            (&instruction == reader && event.instruction != reader))
          continue;
        if ((domain.servedBy(event) & domain.bitOf(read)) != 0)
          return false;
        if (event.kind != Kind::Update) {
          write = event;
          return false;
        }
      }
    }
    return true;
  }
  [[nodiscard]] bool isDone() const { return write.has_value(); }

  const ClobberDomain& domain;
  const NameEvent& read;
  /// The instruction that carries the read. For a read in a callee, this is the call.
  const Instruction* reader;
  std::optional<NameEvent> write = {};
};

} // namespace

Clobbers::Clobbers(const Function& function) {
  ClobberDomain domain(function);
  if (domain.atEntry.empty())
    return;
  Solver solver(function, domain);
  solver.start(domain.atEntry, ClobberDomain::State(domain.atEntry.size()));
  solver.solve();
  for (const auto& [read, reader] : domain.lostReads) {
    ClobberSearch search{domain, read, &function.instructions[reader]};
    // A read inside a callee happens after the call has written the return address, so the walk
    // then starts just after the call.
    const bool isInCallee = read.instruction != search.reader;
    Walker(search, Calls::StepOver, &SearchBudget::of(function, "overwritten names"))
        .walkFrom({{&function, search.reader}, isInCallee}, {});
    if (search.write)
      push_back({read, *search.write});
  }
  if (empty())
    stray = domain.findStray();
}

} // namespace gcnregs::analysis
