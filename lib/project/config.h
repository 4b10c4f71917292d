#pragma once

#include "gcnregs/options.h"

#include <llvm/Support/GlobPattern.h>

#include <list>
#include <memory>

namespace gcnregs::project {

/// Globs for the paths below a config file.
class PathPatterns {
public:
  /// Adds a glob. Throws `Error` if the glob is malformed.
  void add(llvm::StringRef pattern);
  /// Whether some glob matches the path or a folder that leads to it. A glob without a slash may
  /// match any single name in the path.
  [[nodiscard]] bool matches(llvm::StringRef relativePath) const;

private:
  struct Glob {
    llvm::GlobPattern pattern;
    bool matchesNames = false;
  };

  std::list<std::string> texts; ///< The texts of the globs, which `llvm::GlobPattern` points into.
  std::vector<Glob> globs;
};

/// One `.gcnregs.yaml`. docs/config.md describes it.
struct Config {
  struct Layer {
    /// The paths that the layer applies to. It is unset for the top level, which applies to all.
    std::optional<PathPatterns> paths;
    Options options;
  };

  /// Parses a config. For a mistake in it, throws an `Error` that gives the line.
  static Config parse(llvm::StringRef text, const std::string& path);

  std::string folder;      ///< The absolute path of the config's folder.
  std::list<Layer> layers; ///< Later layers override earlier ones.
  PathPatterns excluded;
};

/// Works out the options for each file. Flags override the file's config, which overrides the
/// defaults.
class ConfigFinder {
public:
  /// If `path` is set, that config holds for all files. An empty path means that no config is read.
  ConfigFinder(Options defaults, Options flags, std::optional<std::string> path);

  /// Returns the options for a file. Files to which the same layers apply share one object.
  std::shared_ptr<const Options> optionsFor(const std::string& file);
  bool excludes(const std::string& file);

  /// Returns every layer of the configs below the folder that have been read so far, whichever
  /// paths the layer applies to.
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
