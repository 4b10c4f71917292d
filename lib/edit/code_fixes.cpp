// Turns the changes that rules ask for into edits of the source. Each change has a list of choices,
// best first: to amend a wait, an `s_nop` or a mnemonic, to insert before the call of a macro, and
// to insert before the instruction itself. The source is assembled with every change at its current
// choice. Where that would alter the meaning of the code, the changes to blame move on to their
// next choice.

#include "edit/code_fixes.h"

#include "edit/fix_proof.h"
#include "isa/hazards.h"
#include "isa/instruction_group.h"
#include "support/format.h"
#include "support/scanner.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gcnregs::edit {
namespace {

using rules::Delay;

void merge(Delay& delay, const Delay& other) {
  delay.wait.tighten(other.wait);
  delay.waitStates = std::max(delay.waitStates, other.waitStates);
  delay.aluDependency = std::max(delay.aluDependency, other.aluDependency);
  for (const std::string& instruction : other.instructions)
    if (llvm::count(delay.instructions, instruction) < llvm::count(other.instructions, instruction))
      delay.instructions.push_back(instruction);
}

std::optional<unsigned> literalOf(llvm::StringRef text) {
  unsigned number = 0;
  return text.trim().getAsInteger(0, number) ? std::nullopt : std::optional(number);
}

std::string spelledAs(llvm::StringRef written, unsigned number) {
  if (!written.starts_with_insensitive("0x"))
    return std::to_string(number);
  return formatted("{:#0{}x}", number, written.size());
}

/// Lowers or adds counts in operands such as "vmcnt(2) lgkmcnt(0)". Returns nothing if a count that
/// has to change is not a literal.
std::optional<std::string> withCounts(llvm::StringRef operands, const isa::Wait& wait,
                                      const Hardware& hardware) {
  std::string text = operands.str();
  for (const isa::Counter counter : wait.counters()) {
    const std::string_view name = nameOf(counter, hardware);
    const size_t start = llvm::StringRef(text).find_insensitive(name);
    if (start == std::string::npos) {
      if (!operands.ends_with(")") || operands.contains('\\') ||
          !operands.contains_insensitive("cnt"))
        return std::nullopt;
      text += formatted("{} {}({})", operands.contains('&') ? " &" : "", name, wait[counter]);
      continue;
    }
    const llvm::StringRef count =
        llvm::StringRef(text).substr(start).split('(').second.split(')').first;
    const std::optional<unsigned> literal = literalOf(count);
    if (!literal)
      return std::nullopt;
    text.replace(count.data() - text.data(), count.size(),
                 std::to_string(std::min(*literal, wait[counter])));
  }
  return text;
}

/// The new operands of a wait or an `s_nop`, if its count is written as a number. An `s_delay_alu`
/// keeps only its first half.
std::optional<std::string> amend(const WrittenStatement& written,
                                 const isa::Instruction& instruction, const Delay& delay,
                                 const Hardware& hardware) {
  if (instruction.opcode().has(isa::Trait::DelaysAlu))
    return written.mnemonic.equals_insensitive("s_delay_alu")
               ? std::optional(isa::spellAluDelay(isa::AluDelays(instruction).first))
               : std::nullopt;
  const isa::WaitKind kind = instruction.opcode().waitKind;
  const llvm::StringRef last = written.operands.substr(written.operands.rfind(',') + 1).ltrim();
  const std::string start = written.operands.drop_back(last.size()).str();
  const std::optional<unsigned> literal = literalOf(last);
  if (!written.mnemonic.starts_with_insensitive(kind == isa::WaitKind::Nop ? "s_nop" : "s_wait"))
    return std::nullopt;
  if (literal != instruction.immediate)
    return kind == isa::WaitKind::Combined ? withCounts(written.operands, delay.wait, hardware)
                                           : std::nullopt;
  return start + spelledAs(last, kind == isa::WaitKind::Nop
                                     ? waitStatesOf(instruction, hardware) - 1 + delay.waitStates
                                     : tightened(kind, *literal, delay.wait, hardware));
}

/// The part of a statement that a respelling replaces, and its new text. The result is empty if the
/// name is a part of a longer expression, such as `2 * s_alpha`.
std::optional<std::pair<llvm::StringRef, std::string>> respell(const WrittenStatement& written,
                                                               const rules::Respelling& change) {
  if (!change.mnemonic.empty())
    return std::pair(written.mnemonic, change.mnemonic);
  for (llvm::StringRef operand : llvm::split(written.operands, ',')) {
    operand = operand.trim();
    const auto words = wordsOf(operand);
    if (change.oldFile == Spelling::kConstant && operand.take_while(isInWord) == change.name &&
        llvm::all_of(llvm::drop_begin(words),
                     [](llvm::StringRef word) { return llvm::isDigit(word.front()); }))
      return std::pair(operand, formatted("{}[{}]", change.newFile, operand.str()));
    const llvm::StringRef* file = llvm::find(words, llvm::StringRef(&change.oldFile, 1));
    if (file != words.end() && llvm::is_contained(words, change.name))
      return std::pair(*file, std::string(1, change.newFile));
  }
  return std::nullopt;
}

class CodePlanner {
public:
  CodePlanner(input::Module& module, isa::DecoderPool& decoders)
      : module(module), decoders(decoders) {
    module.texts[module.editedText].text.split(lines, '\n');
  }

  void plan(std::span<const FixRequest> fixRequests, std::span<PlannedFix> fixes) {
    findChoices(fixRequests, fixes);
    // Each round costs an assembly, and nearly always the first or the second settles it.
    constexpr unsigned kMostRounds = 8;
    for (unsigned round = 1; gatherSites(); ++round) {
      const FixProof proof = proveFixes(module, module.withEdits(allEdits()).get(), decoders);
      if (proof.breaches.empty())
        break;
      reject(proof, /*rejectsAll=*/round >= kMostRounds);
    }
    for (const Request& request : requests) {
      if (request.choices.empty())
        continue;
      Fix fix;
      for (const Site& site : request.choices.front()) {
        fix.isSafe &= site.amended.has_value();
        fix.edits.push_back(editFor(sites.at(keyOf(site))));
      }
      const Site& first = request.choices.front().front();
      const std::string amended = first.amended
                                      ? formatted("{} {}", writtenAt(first.location).mnemonic.str(),
                                                  fix.edits.front().replacement)
                                      : "";
      *request.fix = {.fix = std::move(fix), .amended = amended};
    }
  }

private:
  /// A statement of the source, and what is to be done there.
  struct Site {
    Location location;
    const Hardware* hardware = nullptr;
    std::optional<isa::Instruction> amended; ///< The wait or `s_nop` that takes the delay, if any.
    Delay delay = {};
    std::optional<rules::Respelling> respelling = {};

    [[nodiscard]] bool isInsertion() const { return !amended && !respelling; }
  };
  using SiteKey = std::tuple<unsigned, unsigned, bool>;

  using Choice = llvm::SmallVector<Site, 1>;

  struct Request {
    PlannedFix* fix = nullptr;
    /// The remaining choices, best first. The first is the one being tried.
    std::vector<Choice> choices = {};
  };

  static SiteKey keyOf(const Site& site) {
    return {site.location.line, site.location.column, !site.isInsertion()};
  }

  void findChoices(std::span<const FixRequest> fixRequests, std::span<PlannedFix> fixes) {
    std::vector<input::Query> queries;
    for (const FixRequest& fixRequest : fixRequests) {
      const std::optional<rules::CodeFix>& change = fixRequest.change;
      if (!change)
        continue;
      for (const Offset offset : {change->amended ? change->amended->offset : change->before,
                                  change->before, change->after})
        queries.push_back({fixRequest.kernel, offset});
      for (const Offset offset : llvm::make_first_range(change->youngerOperations))
        queries.push_back({fixRequest.kernel, offset});
      if (const auto& split = change->splitDelay)
        queries.insert(queries.end(), {{fixRequest.kernel, split->first.offset},
                                       {fixRequest.kernel, split->second}});
    }
    // The places of an unrolled fault ask about the same instructions over and over.
    std::ranges::sort(queries, {}, &input::Query::anchor);
    queries.erase(std::ranges::unique(queries, {}, &input::Query::anchor).begin(), queries.end());
    for (auto [query, place] : llvm::zip(queries, module.locate(queries, decoders)))
      places.emplace(std::get<Offset>(query.anchor), std::move(place));
    for (auto [fixRequest, fix] : llvm::zip(fixRequests, fixes))
      if (fixRequest.change)
        addRequest(*fixRequest.change, fixRequest.kernel->processor(), fix);
  }

  void addRequest(const rules::CodeFix& change, const Hardware& hardware, PlannedFix& fix) {
    Request& request = requests.emplace_back(Request{&fix});
    if (change.respelling) {
      const input::Place& place = places.at(change.before);
      if (place.isExpanded())
        fix.obstacle = {"there is no fix, since this line may be used more than once",
                        place.location};
      else
        fix.obstacle = obstacleAt(place.location);
      if (!fix.obstacle && respell(writtenAt(place.location), *change.respelling))
        request.choices.push_back({{place.location, &hardware, {}, {}, change.respelling}});
      return;
    }
    if (change.amended)
      if (const Location& written = places.at(change.amended->offset).location;
          isOwn(written) && amend(writtenAt(written), *change.amended, change.amendment, hardware))
        request.choices.push_back({{written, &hardware, change.amended, change.amendment}});
    // One insertion at a macro's call serves its whole body, and slows no other call of it down.
    const input::Place& use = places.at(change.before);
    for (const Note& call : llvm::reverse(use.context)) {
      auto isInCall = [&](Offset offset) {
        return llvm::any_of(places.at(offset).context, [&](const Note& other) {
          return other.location.line == call.location.line &&
                 other.location.column == call.location.column &&
                 other.location.file == call.location.file;
        });
      };
      if (!obstacleAt(call.location) && !isInCall(change.after))
        request.choices.push_back(
            {{call.location, &hardware, {}, change.earlierInsertion(isInCall)}});
    }
    fix.obstacle = obstacleAt(use.location);
    if (fix.obstacle)
      return;
    Choice& choice =
        request.choices.emplace_back(Choice{{use.location, &hardware, {}, change.insertion}});
    if (!change.splitDelay)
      return;
    const auto& [delay, delayed] = *change.splitDelay;
    const Location& written = places.at(delay.offset).location;
    const Location& target = places.at(delayed).location;
    if (isOwn(written) && amend(writtenAt(written), delay, {}, hardware) && !obstacleAt(target))
      choice.append({{written, &hardware, delay},
                     {target, &hardware, {}, {.aluDependency = isa::AluDelays(delay).second}}});
  }

  /// Merges the current choices by their statements. Returns whether there are any.
  bool gatherSites() {
    sites.clear();
    for (const Request& request : requests)
      if (!request.choices.empty())
        for (const Site& site : request.choices.front())
          merge(sites.try_emplace(keyOf(site), site).first->second.delay, site.delay);
    return !sites.empty();
  }

  [[nodiscard]] std::vector<Edit> allEdits() const {
    std::vector<Edit> edits;
    for (const Site& site : llvm::make_second_range(sites))
      edits.push_back(editFor(site));
    return edits;
  }

  /// Maps each site whose insertion lies in the range of a breach to that breach.
  std::map<SiteKey, const Breach*> sitesToBlame(const FixProof& proof) {
    std::set<Offset> insertions = proof.insertions;
    std::vector<input::Query> queries;
    std::vector<const Breach*> breaches;
    for (const Breach& breach : proof.breaches)
      for (auto inside = insertions.lower_bound(breach.first);
           inside != insertions.end() && *inside <= breach.last;
           inside = insertions.erase(inside)) {
        queries.push_back({breach.kernel, *inside});
        breaches.push_back(&breach);
      }
    std::map<SiteKey, const Breach*> blamed;
    for (auto [place, breach] : llvm::zip(module.locate(queries, decoders), breaches)) {
      // Code before an instruction was inserted either at the instruction's own statement, or at a
      // macro call that leads to it.
      place.context.insert(place.context.begin(), {"", place.location});
      const auto site = llvm::find_if(place.context, [&](const Note& step) {
        return isOwn(step.location) &&
               sites.contains({step.location.line, step.location.column, false});
      });
      if (site != place.context.end())
        blamed.try_emplace({site->location.line, site->location.column, false}, breach);
    }
    return blamed;
  }

  /// Moves the changes that are to blame on to their next choice. If no site can be singled out,
  /// all insertions are blamed, or all amendments if there are no insertions.
  void reject(const FixProof& proof, bool rejectsAll) {
    std::map<SiteKey, const Breach*> blamed = sitesToBlame(proof);
    const bool hasInsertions =
        llvm::any_of(llvm::make_second_range(sites), std::mem_fn(&Site::isInsertion));
    if (blamed.empty() || rejectsAll)
      for (const auto& [key, site] : sites)
        if (site.isInsertion() || !hasInsertions)
          blamed.try_emplace(key, &proof.breaches.front());

    std::vector<input::Query> queries;
    for (const Breach* breach : llvm::make_second_range(blamed))
      queries.push_back({breach->kernel, breach->instruction});
    std::map<SiteKey, Note> obstacles;
    for (const auto& [entry, place] : llvm::zip(blamed, module.locate(queries, decoders)))
      obstacles[entry.first] = {formatted("there is no fix, since {}", entry.second->reason),
                                place.location};
    for (Request& request : requests) {
      if (request.choices.empty())
        continue;
      const Choice& choice = request.choices.front();
      const Site* site =
          llvm::find_if(choice, [&](const Site& own) { return obstacles.contains(keyOf(own)); });
      if (site == choice.end())
        continue;
      request.fix->obstacle = obstacles.at(keyOf(*site));
      request.choices.erase(request.choices.begin(),
                            rejectsAll ? request.choices.end() : request.choices.begin() + 1);
    }
  }

  [[nodiscard]] bool isOwn(const Location& location) const {
    return location.file == module.texts[module.editedText].name &&
           location.line - 1 < lines.size();
  }

  [[nodiscard]] WrittenStatement writtenAt(const Location& location) const {
    return statementAt(lines[location.line - 1], location.column, dialectOf(*module.syntax));
  }

  [[nodiscard]] std::optional<Note> obstacleAt(const Location& use) const {
    if (!isOwn(use))
      return Note{"there is no fix, since other sources may include this file", use};
    if (use.line > 1 && lines[use.line - 2].rtrim('\r').ends_with("\\"))
      return Note{"there is no fix, since this line continues the one before it", use};
    return std::nullopt;
  }

  [[nodiscard]] Edit editFor(const Site& site) const {
    return site.isInsertion() ? insertionAt(site) : amendmentAt(site);
  }

  [[nodiscard]] Edit editAt(const Site& site, llvm::StringRef old, std::string replacement) const {
    Edit edit{site.location, static_cast<unsigned>(old.size()), std::move(replacement)};
    edit.location.column =
        static_cast<unsigned>(old.data() - lines[site.location.line - 1].data() + 1);
    return edit;
  }

  [[nodiscard]] Edit amendmentAt(const Site& site) const {
    const WrittenStatement written = writtenAt(site.location);
    if (site.respelling) {
      const auto [old, replacement] = *respell(written, *site.respelling);
      return editAt(site, old, replacement);
    }
    return editAt(site, written.operands,
                  *amend(written, *site.amended, site.delay, *site.hardware));
  }

  /// Returns the edit that inserts a site's delay. The new instructions start where the statement
  /// did, so a label on that line leads to them.
  [[nodiscard]] Edit insertionAt(const Site& site) const {
    const llvm::StringRef line = lines[site.location.line - 1];
    const llvm::StringRef start = writtenAt(site.location).mnemonic.take_front(0);
    std::string separator = lines.front().ends_with("\r") ? "\r\n" : "\n";
    constexpr size_t kDeepestIndent = 80; // A line of CLRX's may hold any number of statements.
    for (const char c : line.take_front(start.data() - line.data()).take_front(kDeepestIndent))
      separator += c == '\t' ? c : ' ';
    llvm::SmallVector<std::string, 2> instructions = spell(site.delay.wait, *site.hardware);
    llvm::append_range(instructions, site.delay.instructions);
    llvm::append_range(instructions, isa::spellNops(site.delay.waitStates, *site.hardware));
    if (site.delay.aluDependency != 0)
      instructions.push_back("s_delay_alu " + isa::spellAluDelay(site.delay.aluDependency));
    std::string text;
    for (const std::string& instruction : instructions)
      text += instruction + separator;
    return editAt(site, start, std::move(text));
  }

  input::Module& module;
  isa::DecoderPool& decoders;
  llvm::SmallVector<llvm::StringRef, 0> lines;
  std::map<Offset, input::Place> places;
  std::vector<Request> requests;
  std::map<SiteKey, Site> sites;
};

} // namespace

void planCodeFixes(std::span<const FixRequest> fixRequests, input::Module& module,
                   isa::DecoderPool& decoders, std::span<PlannedFix> fixes) {
  if (llvm::any_of(fixRequests,
                   [](const FixRequest& fixRequest) { return fixRequest.change.has_value(); }))
    CodePlanner(module, decoders).plan(fixRequests, fixes);
}

} // namespace gcnregs::edit
