#pragma once

#include "gcnregs/options.h"

#include <llvm/Support/GlobPattern.h>

#include <list>
#include <memory>

namespace gcnregs::project {

/// Globs for the paths below a config file.
class PathPatterns {
public:
  /// Throws `Error` if it is malformed.
  void add(llvm::StringRef pattern);
  /// A pattern may match a folder that leads to the path. One without a slash may match any name.
  [[nodiscard]] bool matches(llvm::StringRef relativePath) const;

private:
  struct Glob {
    llvm::GlobPattern pattern;
    bool matchesNames = false;
  };

  std::list<std::string> texts; ///< The globs refer to these.
  std::vector<Glob> globs;
};

/// One `.gcnregs.yaml`. docs/config.md describes it.
struct Config {
  struct Layer {
    std::optional<PathPatterns> paths; ///< Unset for the top level.
    Options options;
  };

  /// Throws an `Error` that gives the line.
  static Config parse(llvm::StringRef text, const std::string& path);

  std::string folder;      ///< Absolute.
  std::list<Layer> layers; ///< The later ones win.
  PathPatterns excluded;
};

/// Works out the options for each file: the flags, over its config, over the defaults.
class ConfigFinder {
public:
  /// With a `path`, that config holds for all files; an empty one means no config at all.
  ConfigFinder(Options defaults, Options flags, std::optional<std::string> path);

  /// Files with the same settings share them.
  std::shared_ptr<const Options> optionsFor(const std::string& file);
  bool excludes(const std::string& file);

  /// The layers of the configs read so far that lie in the folder, whatever paths they are for.
  [[nodiscard]] std::vector<const Options*> layersWithin(const std::string& folder) const;
  [[nodiscard]] std::vector<std::string> filesRead() const;

private:
  const Config* configOf(llvm::StringRef absoluteFile);
  const Config* nearestTo(const std::string& folder);
  const Config& load(const std::string& path);

  Options defaults;
  Options flags;
  std::optional<std::string> chosen;
  std::string workingFolder;
  std::map<std::string, Config> configs;
  std::map<std::string, const Config*> byFolder;
  std::map<std::vector<const Config::Layer*>, std::shared_ptr<const Options>> byLayers;
};

} // namespace gcnregs::project
