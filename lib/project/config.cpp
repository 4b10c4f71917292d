// Reads `.gcnregs.yaml` files, and works out the options for each input. The table `kKeys` has a
// reader for each setting. A config's top level and each of its overrides become layers, and an
// input gets the matching layers of the nearest config above it.

#include "project/config.h"

#include "gcnregs/error.h"
#include "project/device_names.h"
#include "project/settings.h"
#include "project/yaml.h"
#include "rules/registry.h"
#include "support/files.h"
#include "support/pattern.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/YAMLParser.h>

#include <filesystem>

namespace gcnregs::project {
namespace {

using Keys = std::vector<std::string_view>;

/// Calls `parse` on a node's text. If that throws an `Error`, the node's location is added to the
/// message.
template <typename Parse>
auto at(const YamlNode& node, Parse parse) {
  const std::string& text = node.text();
  try {
    return parse(text);
  } catch (const Error& error) {
    node.fail(error.what());
  }
}

std::vector<Target> targetsIn(const YamlNode& list, bool expandsGeneric) {
  std::vector<Target> targets;
  for (const YamlNode& item : list.items())
    llvm::append_range(targets, at(item, [&](const std::string& name) {
                         return targetsNamed(name, expandsGeneric);
                       }));
  return targets;
}

std::string patternIn(const YamlNode& node) {
  at(node, [](const std::string& pattern) { return KernelPattern(pattern); });
  return node.text();
}

void addPatterns(const YamlNode& list, PathPatterns& patterns) {
  for (const YamlNode& item : list.items())
    at(item, [&](const std::string& pattern) { patterns.add(pattern); });
}

void readDefinitions(const YamlNode& node, Options& options) {
  if (node.isMap())
    for (const YamlNode& entry : node.entries())
      options.definitions.push_back({entry.key, entry.number()});
  else
    for (const YamlNode& item : node.items())
      options.definitions.push_back(at(item, parseDefinition));
}

void readLevels(const YamlNode& node, Options& options) {
  static const Keys names{"off", "on", "warning", "error"}; // In the order of `Level`.
  for (const YamlNode& entry : node.entries()) {
    at(entry, [&](const std::string&) { rules::ruleNamed(entry.key); });
    const auto name = std::ranges::find(names, entry.text());
    if (name == names.end())
      entry.fail("a rule's level is off, on, warning or error, not '" + entry.text() + "'");
    options.levels[entry.key] = static_cast<Level>(name - names.begin());
  }
}

Budget budgetIn(const YamlNode& node) {
  Keys keys{"kernel", "target"};
  for (const BudgetLimit& limit : kBudgetLimits)
    keys.push_back(limit.key);
  Budget budget;
  for (const YamlNode& entry : node.entries(keys)) {
    if (entry.key == "kernel")
      budget.kernelPattern = patternIn(entry);
    else if (entry.key == "target")
      budget.targets = targetsIn(entry, true);
    else
      budget.*std::ranges::find(kBudgetLimits, entry.key, &BudgetLimit::key)->member =
          entry.count();
  }
  if (llvm::none_of(kBudgetLimits,
                    [&](const BudgetLimit& limit) { return (budget.*limit.member).has_value(); }))
    node.fail("this budget sets no limit, such as max-vgprs");
  budget.origin = node.entries().front().location;
  return budget;
}

Ignore ignoreIn(const YamlNode& node) {
  Ignore ignore;
  for (const YamlNode& entry : node.entries(Keys{"kernel", "rules"})) {
    if (entry.key == "kernel")
      ignore.kernelPattern = patternIn(entry);
    else
      for (const YamlNode& rule : entry.items())
        ignore.rules.emplace_back(at(rule, rules::ruleNamed).name);
  }
  if (ignore.rules.empty())
    node.fail("this entry names no rules");
  ignore.origin = node.entries().front().location;
  return ignore;
}

std::vector<unsigned> workgroupSizeIn(const YamlNode& node) {
  std::vector<unsigned> size;
  for (const YamlNode& item : node.items())
    llvm::append_range(size, at(item, parseWorkgroupSize));
  if (size.size() > 3)
    node.fail("a workgroup has at most three dimensions");
  return size;
}

KernelLaunch launchIn(const YamlNode& node) {
  KernelLaunch entry;
  for (const YamlNode& value : node.entries(Keys{"kernel", "lds", "workgroup-size"})) {
    if (value.key == "kernel")
      entry.kernelPattern = patternIn(value);
    else if (value.key == "lds")
      entry.launch.ldsBytes = value.count();
    else
      entry.launch.workgroupSize = workgroupSizeIn(value);
  }
  if (!entry.launch.ldsBytes && entry.launch.workgroupSize.empty())
    node.fail("this launch sets neither lds nor workgroup-size");
  entry.origin = node.entries().front().location;
  return entry;
}

/// Returns the path that a node gives. A relative path is resolved against the config's own folder.
std::string pathIn(const YamlNode& node) {
  return (std::filesystem::path(node.location.file).parent_path() / node.text()).lexically_normal();
}

/// Returns the path of the config's baseline, which must be a JSON file. `--write-baseline` writes
/// to this path, so the config of a checked folder must not be able to aim it at a script.
std::string baselineIn(const YamlNode& node) {
  if (node.text() == "none")
    return "";
  std::string path = pathIn(node);
  if (!path.ends_with(".json"))
    node.fail("a baseline is a file whose name ends in .json, or none");
  if (llvm::sys::fs::is_symlink_file(path) && !llvm::sys::fs::exists(path))
    node.fail("the baseline " + path + " is a link to nothing");
  return path;
}

bool flagIn(const YamlNode& node) {
  const std::optional<bool> value = llvm::yaml::parseBool(node.text());
  if (!value)
    node.fail("this is true or false, not '" + node.text() + "'");
  return *value;
}

struct Key {
  std::string_view name;
  void (*read)(const YamlNode&, Options&);
};

using N = const YamlNode&;

constexpr auto kKeys = std::to_array<Key>({
    {"devices", [](N node, Options& options) { options.fallbackDevices = targetsIn(node, false); }},
    {"include-dirs",
     [](N node, Options& options) {
       for (N item : node.items())
         options.includeDirectories.push_back(pathIn(item));
     }},
    {"defines", readDefinitions},
    {"syntax", [](N node, Options& options) { options.syntax = at(node, parseSyntax); }},
    {"wave-size",
     [](N node, Options& options) {
       options.waveSize =
           at(node, [size = node.count()](const auto&) { return checkedWaveSize(size); });
     }},
    {"workgroup-size",
     [](N node, Options& options) { options.workgroupSize = workgroupSizeIn(node); }},
    {"lds", [](N node, Options& options) { options.launchLdsBytes = node.count(); }},
    {"lds-effort", [](N node, Options& options) { options.ldsEffort = node.count(); }},
    {"launches",
     [](N node, Options& options) {
       for (N item : node.items())
         options.launches.push_back(launchIn(item));
     }},
    {"require",
     [](N node, Options& options) {
       for (N item : node.items())
         options.requiredFeatures.push_back(
             at(item, [](const auto& name) { return &resolveFeature(name); }));
     }},
    {"rules", readLevels},
    {"written-by", [](N node, Options& options) { options.author = at(node, parseAuthor); }},
    {"baseline", [](N node, Options& options) { options.baseline = baselineIn(node); }},
    {"werror", [](N node, Options& options) { options.warningsFail = flagIn(node); }},
    {"budgets",
     [](N node, Options& options) {
       for (N item : node.items())
         options.budgets.push_back(budgetIn(item));
     }},
    {"ignore",
     [](N node, Options& options) {
       for (N item : node.items())
         options.ignores.push_back(ignoreIn(item));
     }},
});

void readLayer(const YamlNode& node, Config& config) {
  const bool isTop = config.layers.empty();
  Keys keys = isTop ? Keys{"exclude", "overrides"} : Keys{"paths"};
  for (const Key& key : kKeys)
    keys.push_back(key.name);
  Config::Layer& layer = config.layers.emplace_back();
  for (const YamlNode& entry : node.entries(keys)) {
    if (entry.key == "exclude")
      addPatterns(entry, config.excluded);
    else if (entry.key == "paths")
      addPatterns(entry, layer.paths.emplace());
    else if (entry.key == "overrides")
      std::ranges::for_each(entry.items(), [&](const YamlNode& item) { readLayer(item, config); });
    else
      std::ranges::find(kKeys, entry.key, &Key::name)->read(entry, layer.options);
  }
  if (!isTop && !layer.paths)
    node.fail("an override needs 'paths'");
}

/// Returns the file's path relative to the folder, or an empty string if the file is not below it.
llvm::StringRef relativeTo(llvm::StringRef folder, llvm::StringRef file) {
  return file.consume_front(folder.rtrim('/')) && file.consume_front("/") ? file : "";
}

} // namespace

void PathPatterns::add(llvm::StringRef pattern) {
  constexpr size_t kMostAlternatives = 256;
  const bool isAnchored = pattern.consume_front("./") || pattern.consume_front("/");
  pattern = pattern.rtrim('/');
  // A star matches slashes too, so "**/" only adds that there may be no folder at all.
  std::string text = llvm::join(llvm::split(pattern, "**/"), pattern.contains('{') ? "*" : "{,*/}");
  auto glob = llvm::GlobPattern::create(texts.emplace_back(std::move(text)), kMostAlternatives);
  if (!glob)
    throw Error("the glob '" + pattern.str() +
                "' is malformed: " + llvm::toString(glob.takeError()));
  globs.push_back({std::move(*glob), !isAnchored && !pattern.contains('/')});
}

bool PathPatterns::matches(llvm::StringRef relativePath) const {
  for (llvm::StringRef path = relativePath; !path.empty();
       path = llvm::sys::path::parent_path(path))
    for (const auto& [pattern, matchesNames] : globs)
      if (pattern.match(matchesNames ? llvm::sys::path::filename(path) : path))
        return true;
  return false;
}

Config Config::parse(llvm::StringRef text, const std::string& path) {
  Config config;
  config.folder = llvm::sys::path::parent_path(absolutePath(path));
  readLayer(YamlNode::parse(text, path), config);
  return config;
}

ConfigFinder::ConfigFinder(Options defaults, Options flags, std::optional<std::string> path)
    : defaults(std::move(defaults)), flags(std::move(flags)), chosen(std::move(path)),
      workingFolder(absolutePath(".")) {
  configOf("");
}

const Config& ConfigFinder::load(const std::string& path) {
  const auto unsaved = flags.unsavedFiles.find(absolutePath(path));
  if (!configs.contains(path))
    configs.emplace(path, unsaved != flags.unsavedFiles.end()
                              ? Config::parse(unsaved->second, path)
                              : Config::parse(readFile(path)->getBuffer(), path));
  return configs.at(path);
}

const Config* ConfigFinder::nearestTo(const std::string& folder) {
  if (folder.empty())
    return nullptr;
  if (const auto known = byFolder.find(folder); known != byFolder.end())
    return known->second;
  const std::string stem = llvm::StringRef(folder).rtrim('/').str() + "/.gcnregs";
  const std::string path = stem + ".yaml";
  const bool exists = flags.unsavedFiles.contains(path) || llvm::sys::fs::exists(path) ||
                      llvm::sys::fs::is_symlink_file(path);
  if (!exists && llvm::sys::fs::exists(stem + ".yml"))
    throw Error(stem + ".yml is not read; rename it to .gcnregs.yaml");
  const llvm::StringRef shorter = relativeTo(workingFolder, path);
  return byFolder[folder] = exists ? &load(shorter.empty() ? path : shorter.str())
                                   : nearestTo(llvm::sys::path::parent_path(folder).str());
}

const Config* ConfigFinder::configOf(llvm::StringRef absoluteFile) {
  if (chosen)
    return chosen->empty() ? nullptr : &load(*chosen);
  return nearestTo(llvm::sys::path::parent_path(absoluteFile).str());
}

std::shared_ptr<const Options> ConfigFinder::optionsFor(const std::string& file) {
  const std::string path = absolutePath(file);
  std::vector<const Config::Layer*> layers;
  if (const Config* config = configOf(path))
    for (const Config::Layer& layer : config->layers)
      if (!layer.paths || layer.paths->matches(relativeTo(config->folder, path)))
        layers.push_back(&layer);
  std::shared_ptr<const Options>& shared = byLayers[layers];
  if (!shared) {
    Options options = defaults;
    for (const Config::Layer* layer : layers)
      overlay(options, layer->options);
    overlay(options, flags);
    shared = std::make_shared<const Options>(std::move(options));
  }
  return shared;
}

bool ConfigFinder::excludes(const std::string& file) {
  const std::string path = absolutePath(file);
  const Config* config = configOf(path);
  return config != nullptr && config->excluded.matches(relativeTo(config->folder, path));
}

std::vector<const Options*> ConfigFinder::layersWithin(const std::string& folder) const {
  std::vector<const Options*> layers;
  for (const auto& [path, config] : configs)
    if (!relativeTo(absolutePath(folder), absolutePath(path)).empty())
      for (const Config::Layer& layer : config.layers)
        layers.push_back(&layer.options);
  return layers;
}

std::vector<std::string> ConfigFinder::filesRead() const {
  const auto paths = llvm::make_first_range(configs);
  return {paths.begin(), paths.end()};
}

} // namespace gcnregs::project
