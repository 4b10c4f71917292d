// Maps the files that a commit changes to the sources that must be checked. It builds the include
// graph of the sources below the working folder, and follows it from each changed file to the
// outermost includers.

#include "driver/changed_files.h"

#include "driver/include_graph.h"
#include "input/format.h"
#include "support/files.h"

#include <filesystem>

namespace gcnregs::driver {

std::vector<std::string> filesAffectedBy(const std::vector<std::string>& changed) {
  IncludeGraph graph = IncludeGraph::below(".");
  const std::filesystem::path here = absolutePath(".");
  std::vector<std::string> files;
  std::set<std::string> seen;
  for (const std::string& path : changed) {
    const std::string own = absolutePath(path);
    std::vector<std::string> sources = graph.outermostSourcesOf(own);
    // A source with a kernel of its own may be built alone too, although another one includes it.
    if (input::hasSourceExtension(own) && holdsData(own) &&
        input::declaresKernel(readFile(own)->getBuffer()))
      sources.push_back(own);
    for (const std::string& source : sources)
      if (seen.insert(source).second && !graph.isForCpu(source))
        files.push_back(
            source == own ? path : std::filesystem::path(source).lexically_relative(here).string());
  }
  return files;
}

} // namespace gcnregs::driver
