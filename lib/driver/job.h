#pragma once

#include "gcnregs/check.h"
#include "model/annotation.h"
#include "model/syntax.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gcnregs::driver {

/// What the tool wants of a job besides its `Result`.
struct Wishes {
  bool annotations = false;
};

/// A file to read, and the options that hold for it.
struct Input {
  std::string path;
  std::shared_ptr<const Options> options;
  bool isNamed = true; ///< The user named it, so it must hold GPU code. Else it lay in a folder.
  std::optional<std::string_view> contents = {}; ///< If set, `path` is only its name.
  Wishes wishes = {};
};

/// A stretch of a container that can be read without the rest.
struct Part {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::string member;
};

/// What reading an input gave.
struct Outcome {
  Result result;
  std::optional<Syntax> syntax; ///< If the input is a source.
  std::vector<Annotation> annotations;

  void append(Outcome other);
};

/// What reading a file, or one part of it, gave.
struct JobResult {
  Outcome outcome;
  std::vector<Part> parts;               ///< Left for further jobs.
  std::vector<std::string> otherTargets; ///< Those of the code that `--device` left out.
};

/// Joins the results of all of an input's jobs, given in order.
Outcome outcomeOfInput(const Input& input, std::vector<JobResult> jobs);

} // namespace gcnregs::driver
