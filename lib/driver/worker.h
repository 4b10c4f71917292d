#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace gcnregs::driver {

/// A forked process that answers one message at a time. LLVM can abort, crash or hang on its
/// input, and here that costs one answer.
class Worker {
public:
  /// Takes a request and gives the answer. On the way it may call `showProgress`.
  using Handler =
      std::function<std::string(std::string_view, const std::function<void()>& showProgress)>;

  /// Throws `Error` if no process can be started. `memoryLimit` does not count mapped files.
  Worker(const Handler& handler, std::uint64_t memoryLimit);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  /// Ends the process, whatever it is doing.
  ~Worker();

  void send(std::string_view message) const;

  /// Becomes readable once there is an answer, or the process has died.
  [[nodiscard]] int descriptor() const { return socket; }

  /// Empty if the worker only shows progress. Throws an `Error` that says what happened if the
  /// process died. The worker is then spent.
  std::string receive();

private:
  std::string causeOfDeath();

  pid_t process = -1;
  int socket = -1;
  std::uint64_t memoryLimit;
};

} // namespace gcnregs::driver
