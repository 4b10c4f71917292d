#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace gcnregs::driver {

/// A forked process that answers one message at a time. LLVM can abort, crash or hang on its input,
/// and in a worker such a failure loses only one answer.
class Worker {
public:
  /// Runs in the worker, and computes the answer to a request. Meanwhile it may call
  /// `showProgress`, which sends the parent an empty message.
  using Handler =
      std::function<std::string(std::string_view, const std::function<void()>& showProgress)>;

  /// Throws `Error` if no process can be started. `memoryLimit` does not count mapped files.
  Worker(const Handler& handler, std::uint64_t memoryLimit);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  /// Kills the process, whatever it is doing.
  ~Worker();

  void send(std::string_view message) const;

  /// The socket to poll. It becomes readable once there is a message, or the process has died.
  [[nodiscard]] int descriptor() const { return socket; }

  /// Waits for the worker's next message, which is empty if it only reports progress. If the
  /// process died, this throws an `Error` that gives the cause, and the worker cannot be used
  /// again.
  std::string receive();

private:
  std::string causeOfDeath();

  pid_t process = -1;
  int socket = -1;
  std::uint64_t memoryLimit;
};

} // namespace gcnregs::driver
