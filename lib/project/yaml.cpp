// Reads YAML with LLVM's parser, and copies it into a tree of `YamlNode`s that keep their
// locations. Aliases, block texts, repeated keys and deep nesting are rejected.

#include "project/yaml.h"

#include "gcnregs/error.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

#include <set>

namespace gcnregs::project {
namespace yaml = llvm::yaml;

class YamlNode::Reader {
public:
  Reader(llvm::StringRef text, const std::string& file) : text(text), file(file) {
    sources.setDiagHandler(
        [](const llvm::SMDiagnostic& diagnostic, void* self) {
          std::string& fault = static_cast<Reader*>(self)->fault;
          if (fault.empty())
            fault = formatted("{}:{}: the YAML is malformed: {}", diagnostic.getLineNo(),
                              diagnostic.getColumnNo() + 1, diagnostic.getMessage().str());
        },
        this);
  }

  YamlNode read() {
    yaml::Stream stream(text, sources, /*ShowColors=*/false);
    auto document = stream.begin();
    YamlNode root = convert(document->getRoot(), 0);
    if (++document != stream.end())
      convert(document->getRoot(), 0).fail("there is more than one YAML document");
    failIfMalformed();
    return root;
  }

private:
  void failIfMalformed() const {
    if (!fault.empty())
      throw Error(file + ":" + fault);
  }

  Location locationOf(const yaml::Node& node) {
    Location location;
    location.file = file;
    const llvm::SMLoc start = node.getSourceRange().Start;
    if (sources.FindBufferContainingLoc(start) == 0)
      return location;
    std::tie(location.line, location.column) = sources.getLineAndColumn(start);
    location.text = llvm::StringRef(text)
                        .substr(start.getPointer() - text.data() + 1 - location.column)
                        .take_front(200)
                        .split('\n')
                        .first.rtrim();
    return location;
  }

  YamlNode convert(yaml::Node* node, unsigned depth) {
    constexpr unsigned kDeepest = 16;
    failIfMalformed();
    YamlNode made;
    if (node == nullptr)
      return made;
    made.location = locationOf(*node);
    if (depth > kDeepest)
      made.fail("this is nested too deeply");
    if (auto* scalar = llvm::dyn_cast<yaml::ScalarNode>(node)) {
      llvm::SmallString<64> storage;
      made.kind = Kind::Scalar;
      made.scalar = scalar->getValue(storage);
    } else if (auto* list = llvm::dyn_cast<yaml::SequenceNode>(node)) {
      made.kind = Kind::List;
      for (yaml::Node& item : *list)
        made.children.push_back(convert(&item, depth + 1));
    } else if (auto* map = llvm::dyn_cast<yaml::MappingNode>(node)) {
      made.kind = Kind::Map;
      addEntries(*map, made, depth + 1);
    } else if (!llvm::isa<yaml::NullNode>(node)) {
      made.fail(
          "aliases and block texts are not supported; put a pattern that starts with * in quotes");
    }
    failIfMalformed();
    return made;
  }

  void addEntries(yaml::MappingNode& map, YamlNode& made, unsigned depth) {
    std::set<std::string> seen;
    for (yaml::KeyValueNode& pair : map) {
      const YamlNode key = convert(pair.getKey(), depth);
      if (!seen.insert(key.text()).second)
        key.fail(formatted("'{}' is given twice", key.text()));
      YamlNode& value = made.children.emplace_back(convert(pair.getValue(), depth));
      value.key = key.text();
      value.location = key.location;
    }
  }

  const std::string text;
  const std::string& file;
  llvm::SourceMgr sources;
  std::string fault;
};

YamlNode YamlNode::parse(llvm::StringRef text, const std::string& file) {
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}) || text.contains('\0'))
    throw Error(file + ": it is UTF-16 text or holds a NUL byte; save it as UTF-8");
  text.consume_front(kByteOrderMark);
  return Reader(text, file).read();
}

const std::string& YamlNode::text() const {
  if (kind != Kind::Scalar)
    fail(key.empty() ? "a single value is expected here"
                     : formatted("'{}' takes a single value", key));
  return scalar;
}

std::int64_t YamlNode::number() const {
  std::int64_t value = 0;
  if (llvm::StringRef(text()).getAsInteger(0, value))
    fail(formatted("'{}' takes a whole number, not '{}'", key, scalar));
  return value;
}

unsigned YamlNode::count() const {
  if (!std::in_range<unsigned>(number()))
    fail(formatted("{} is out of range for '{}'", scalar, key));
  return static_cast<unsigned>(number());
}

std::span<const YamlNode> YamlNode::items() const {
  return kind == Kind::List || kind == Kind::Empty ? std::span(children) : std::span(this, 1);
}

std::span<const YamlNode> YamlNode::entries(std::span<const std::string_view> known) const {
  if (kind != Kind::Map && kind != Kind::Empty)
    fail("keys with values are expected here, as in 'key: value'");
  for (const YamlNode& entry : children)
    if (!known.empty() && !llvm::is_contained(known, entry.key))
      entry.fail(formatted("unknown key '{}'; the nearest is '{}'", entry.key,
                           nearestName(entry.key, known)));
  return children;
}

void YamlNode::fail(std::string_view message) const {
  throw Error(formatted("{}:{}:{}: {}", location.file, location.line, location.column, message));
}

} // namespace gcnregs::project
