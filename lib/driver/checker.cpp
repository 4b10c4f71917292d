#include "driver/pipeline.h"
#include "driver/selection.h"
#include "gcnregs/check.h"

namespace gcnregs {

class Checker::Implementation {
public:
  std::shared_ptr<const Options> options;
  driver::Pipeline pipeline;
};

Checker::Checker(Options options) : implementation(std::make_unique<Implementation>()) {
  const driver::Selection validated(options);
  implementation->options = std::make_shared<const Options>(std::move(options));
}

Checker::Checker(Checker&&) noexcept = default;
Checker& Checker::operator=(Checker&&) noexcept = default;
Checker::~Checker() = default;

Result Checker::checkFile(const std::string& path) {
  return implementation->pipeline.runAll({.path = path, .options = implementation->options});
}

Result Checker::checkBuffer(std::string_view contents, const std::string& name) {
  return implementation->pipeline.runAll(
      {.path = name, .options = implementation->options, .contents = contents});
}

} // namespace gcnregs
