// Builds the bytes of a CLRX source's sections in one pass. Each instruction is respelled for LLVM
// and encoded on its own. A value that depends on a later symbol gets a placeholder and a `Patch`,
// and `finish` computes those bytes again.

#include "input/clrx/sections.h"

#include "gcnregs/error.h"
#include "support/format.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MathExtras.h>

namespace gcnregs::input::clrx {
namespace {

constexpr std::uint64_t kMostBytes = 256 << 20;
/// Stands in for a value that is not known yet. The number is too large for an inline constant,
/// because clrxasm also encodes such a value as a literal.
constexpr std::int64_t kPlaceholder = 0x5a5a'7e57;
constexpr std::int64_t kNop = 0xbf800000;

std::string bytesOf(std::uint64_t value, size_t size) {
  std::string bytes;
  for (; bytes.size() < size; value >>= 8)
    bytes += static_cast<char>(value);
  return bytes;
}

std::string orThrow(isa::LineAssembler::Encoded encoded) {
  if (encoded.bytes.empty())
    throw Error(encoded.error);
  return std::move(encoded.bytes);
}

} // namespace

void Sections::enter(const std::string& name, Section::Kind kind) {
  current = byName.try_emplace(name, all.size()).first->second;
  if (current == all.size())
    all.push_back({kind});
}

void Sections::enterOffsets(std::int64_t start) {
  enter("offsets", Section::Kind::Offsets);
  all[current] = {Section::Kind::Offsets, "", start};
}

const Section* Sections::find(const std::string& name) const {
  return byName.contains(name) ? &all[byName.at(name)] : nullptr;
}

Value Sections::here() const {
  const Section& section = all.at(current);
  return {static_cast<std::int64_t>(section.base + section.bytes.size()),
          section.kind == Section::Kind::Offsets ? Value::kAbsolute : static_cast<int>(current)};
}

void Sections::append(llvm::StringRef bytes, Origin origin, std::int64_t times) {
  if (times < 0)
    throw Error("the size is negative, or the place lies behind the current one");
  total = llvm::SaturatingMultiplyAdd<std::uint64_t>(bytes.size(), times, total);
  if (total > kMostBytes)
    throw Error(formatted("the source makes more than {} MiB of code and data", kMostBytes >> 20));
  Section& section = all[current];
  if (isInCode() && !bytes.empty() && times != 0)
    section.statements.emplace_back(section.bytes.size(), origin);
  for (; times > 0 && !bytes.empty(); --times)
    section.bytes += bytes;
}

isa::LineAssembler::Encoded Sections::encode(isa::ClrxInstruction instruction,
                                             llvm::ArrayRef<std::int64_t> values) {
  auto fill = [&](std::string& text) {
    for (size_t at = 0;
         !values.empty() && (at = text.find(ParsedInstruction::kOpen)) != std::string::npos;)
      text.replace(at, 1, std::to_string(values.consume_front()));
  };
  std::ranges::for_each(instruction.operands, fill);
  std::ranges::for_each(instruction.modifiers, fill, &isa::ClrxInstruction::Modifier::value);
  std::string error;
  for (const std::string& spelling : isa::llvmSpellings(std::move(instruction), *processor)) {
    isa::LineAssembler::Encoded encoded = assembler->assemble(spelling);
    if (!encoded.bytes.empty())
      return encoded;
    if (error.empty() || error.starts_with("invalid instruction"))
      error = formatted("{} (read as '{}' for {})", encoded.error,
                        llvm::StringRef(spelling).rtrim().str(), processor->name);
  }
  return {"", error};
}

llvm::StringRef Sections::addInstruction(ParsedInstruction parsed, const Processor& target,
                                         Origin origin) {
  if (std::exchange(processor, &target) != &target)
    assembler.emplace(target);
  isa::LineAssembler::Encoded encoded =
      encode(parsed.instruction, std::vector(parsed.open.size(), kPlaceholder));
  if (encoded.bytes.empty() && !parsed.open.empty())
    encoded = encode(parsed.instruction, std::vector<std::int64_t>(parsed.open.size()));
  const std::string bytes = orThrow(std::move(encoded));
  const Value start = here();
  append(bytes, origin);
  if (!parsed.open.empty())
    patches.push_back(
        {start, bytes.size(), origin, [this, parsed = std::move(parsed), end = here(), bytes] {
           return encodeFinally(parsed, end, bytes);
         }});
  return llvm::StringRef(all[current].bytes).take_back(bytes.size());
}

std::string Sections::encodeFinally(const ParsedInstruction& parsed, Value end, std::string first) {
  std::vector<std::int64_t> numbers;
  Value value;
  for (const Expression& expression : parsed.open) {
    value = symbols.require(expression);
    numbers.push_back(value.number);
  }
  if (isa::takesLabel(parsed.instruction.mnemonic)) {
    const auto distance =
        static_cast<std::int64_t>(static_cast<std::uint64_t>(value.number) - end.number);
    if ((value.section != end.section && value.section != Value::kAbsolute) ||
        !llvm::isShiftedInt<16, 2>(distance))
      throw Error("the branch cannot reach that place");
    numbers.back() = distance / 4;
  } else if (first.ends_with(bytesOf(kPlaceholder, 4))) {
    return value.section == Value::kRelocated
               ? first
               : first.replace(first.size() - 4, 4, bytesOf(value.number, 4));
  }
  return orThrow(encode(parsed.instruction, numbers));
}

std::int64_t Sections::nextOr(Cursor& cursor, std::int64_t otherwise) {
  return cursor.take(",") && !cursor.atEnd() && !cursor.rest().starts_with(",")
             ? symbols.takeNumber(cursor)
             : otherwise;
}

void Sections::addNumbers(Cursor& cursor, unsigned size, Origin origin) {
  for (bool hasMore = !cursor.atEnd(); hasMore; hasMore = cursor.take(",")) {
    symbols.here = here();
    Expression expression =
        cursor.atEnd() || cursor.touches(",") ? Expression{{{}}} : symbols.parse(cursor);
    const std::optional<Value> value = symbols.evaluate(expression);
    if (!value && all[current].kind != Section::Kind::Offsets)
      patches.push_back({here(), size, origin, [this, size, expression = std::move(expression)] {
                           return bytesOf(symbols.require(expression).number, size);
                         }});
    append(bytesOf(value.value_or(Value()).number, size), origin);
  }
}

void Sections::addReals(Cursor& cursor, unsigned size, Origin origin) {
  const llvm::fltSemantics& wide =
      size == 4 ? llvm::APFloat::IEEEsingle() : llvm::APFloat::IEEEdouble();
  do {
    const llvm::StringRef text = cursor.takeBytes(cursor.rest().split(',').first.size()).rtrim();
    llvm::APFloat real(size == 2 ? llvm::APFloat::IEEEhalf() : wide);
    if (llvm::errorToBool(
            real.convertFromString(text, llvm::APFloat::rmNearestTiesToEven).takeError()))
      throw Error(formatted("'{}' is no floating-point number", text.str()));
    append(bytesOf(real.bitcastToAPInt().getZExtValue(), size), origin);
  } while (cursor.take(","));
}

void Sections::addFill(Cursor& cursor, Origin origin) {
  constexpr std::int64_t kWidest = 64;
  const std::int64_t times = symbols.takeNumber(cursor);
  const std::int64_t size = nextOr(cursor, 1);
  if (size < 0 || size > kWidest)
    throw Error("the size of the value is out of range");
  append(bytesOf(nextOr(cursor, 0), size), origin, times);
}

void Sections::align(llvm::StringRef directive, Cursor& cursor, Origin origin) {
  std::uint64_t unit = symbols.takeNumber(cursor);
  if (directive == ".p2align")
    unit = unit < 63 ? std::uint64_t{1} << unit : 3;
  if (!llvm::isPowerOf2_64(std::max<std::uint64_t>(unit, 1)))
    throw Error("the alignment is no power of two");
  const auto gap = static_cast<std::int64_t>(-static_cast<std::uint64_t>(here().number) &
                                             (std::max<std::uint64_t>(unit, 1) - 1));
  const unsigned given =
      llvm::StringSwitch<unsigned>(directive).Case(".balignw", 2).Case(".balignl", 4).Default(1);
  const std::int64_t filler = nextOr(cursor, isInCode() ? kNop : 0);
  const unsigned size = filler == kNop ? 4 : given;
  if (const std::int64_t most = nextOr(cursor, 0); most != 0 && gap > most)
    return;
  append(std::string(gap % size, '\0'), origin);
  append(bytesOf(filler, size), origin, gap / size);
}

bool Sections::addData(llvm::StringRef directive, Cursor& cursor, Origin origin) {
  using Size = llvm::StringSwitch<unsigned>;
  if (const unsigned size = Size(directive)
                                .Case(".byte", 1)
                                .Cases({".short", ".hword"}, 2)
                                .Cases({".int", ".long", ".word"}, 4)
                                .Case(".quad", 8)
                                .Default(0)) {
    addNumbers(cursor, size, origin);
  } else if (const unsigned width = Size(directive)
                                        .Case(".half", 2)
                                        .Cases({".float", ".single"}, 4)
                                        .Case(".double", 8)
                                        .Default(0)) {
    addReals(cursor, width, origin);
  } else if (directive == ".ascii" || directive == ".asciz" || directive == ".string") {
    do
      append(cursor.expectString().append(directive == ".ascii" ? 0 : 1, '\0'), origin);
    while (cursor.take(","));
  } else if (directive == ".fill" || directive == ".fillq") {
    addFill(cursor, origin);
  } else if (directive == ".skip" || directive == ".space") {
    const std::int64_t count = cursor.atEnd() ? 1 : symbols.takeNumber(cursor);
    append(bytesOf(nextOr(cursor, 0), 1), origin, count);
  } else if (directive == ".org") {
    const auto count = static_cast<std::int64_t>(
        static_cast<std::uint64_t>(symbols.require(symbols.parse(cursor)).number) - here().number);
    append(bytesOf(nextOr(cursor, 0), 1), origin, count);
  } else if (directive == ".align" || directive == ".p2align" || directive.starts_with(".balign")) {
    align(directive, cursor, origin);
  } else if (directive == ".incbin") {
    const unsigned file = sources.open(cursor.expectString());
    const llvm::StringRef rest = sources.texts[file].text.substr(nextOr(cursor, 0));
    append(rest.take_front(nextOr(cursor, -1)), origin);
  } else {
    return false;
  }
  cursor.expectEnd();
  return true;
}

std::vector<Fault> Sections::finish() {
  std::vector<Fault> faults;
  for (const Patch& patch : patches) {
    try {
      const std::string bytes = patch.make();
      if (bytes.size() != patch.size)
        throw Error("a value that is defined later does not fit here; define it earlier");
      all[patch.place.section].bytes.replace(patch.place.number, patch.size, bytes);
    } catch (const Error& error) {
      faults.push_back({error.what(), patch.origin});
    }
  }
  return faults;
}

} // namespace gcnregs::input::clrx
