// Runs a program, and collects its output through pipes. LLVM's ExecuteAndWait can send output only
// to a file, where a runaway would fill the disk, and it does not end the program's children.

#include "support/process.h"

#include "gcnregs/error.h"

#include <fcntl.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Errno.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

namespace gcnregs {
namespace {

class Pipe {
public:
  Pipe() {
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      throw Error("cannot make a pipe: " + llvm::sys::StrError());
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    close(ends[0]);
    closeWriter();
  }

  [[nodiscard]] int reader() const { return ends[0]; }
  [[nodiscard]] int writer() const { return ends[1]; }
  void closeWriter() {
    if (ends[1] >= 0)
      close(std::exchange(ends[1], -1));
  }

private:
  std::array<int, 2> ends{};
};

/// A process group whose members all end when this object does, or when this process dies.
///
/// A worker that passes its deadline is ended with SIGKILL, so it cannot clean up by itself. The
/// group's leader is therefore a small process that only waits for the death of its parent.
class ProcessGroup {
public:
  ProcessGroup() {
    const pid_t parent = getpid();
    leader = fork();
    if (leader < 0)
      throw Error("cannot start a process: " + llvm::sys::StrError());
    if (leader == 0)
      killGroupAfter(parent);
    setpgid(leader, leader); // Both processes do this, since either may run first.
  }
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup() {
    killAll();
    llvm::sys::RetryAfterSignal(-1, waitpid, leader, nullptr, 0);
  }

  [[nodiscard]] pid_t id() const { return leader; }
  void killAll() const { kill(-leader, SIGKILL); }

private:
  [[noreturn]] static void killGroupAfter(pid_t parent) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, nullptr);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGHUP);
    while (getppid() == parent)
      sigwaitinfo(&all, nullptr);
    kill(-getpid(), SIGKILL);
    _exit(0);
  }

  pid_t leader = -1;
};

pid_t start(const std::vector<std::string>& arguments, const ProcessGroup& group, int input,
            Pipe& output, Pipe& errors) {
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(),
                         [](const std::string& text) { return const_cast<char*>(text.c_str()); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  const llvm::scope_exit destroy([&] {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  });
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, group.id());
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.writer(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.writer(), STDERR_FILENO);
  pid_t process = 0;
  if (const int error =
          posix_spawn(&process, pointers[0], &actions, &attributes, pointers.data(), environ))
    throw Error("cannot run " + arguments[0] + ": " + llvm::sys::StrError(error));
  output.closeWriter();
  errors.closeWriter();
  return process;
}

} // namespace

ProgramOutput runProgram(const std::vector<std::string>& arguments, std::string_view input,
                         std::uint64_t maxOutputBytes) {
  // The group is created first, so that its leader inherits no pipe and cannot hold one open.
  const ProcessGroup group;
  // A file with no name is gone once it is closed, however this process ends.
  const int file = memfd_create("input", MFD_CLOEXEC);
  const llvm::scope_exit closeInput([&] { close(file); });
  if (file < 0 || pwrite(file, input.data(), input.size(), 0) != std::ssize(input))
    throw Error("cannot store the input of " + arguments[0] + ": " + llvm::sys::StrError());
  Pipe output;
  Pipe errors;
  const pid_t process = start(arguments, group, file, output, errors);
  ProgramOutput result;
  std::array<pollfd, 2> open{{{output.reader(), POLLIN, 0}, {errors.reader(), POLLIN, 0}}};
  while ((open[0].fd >= 0 || open[1].fd >= 0) && !result.isCutOff) {
    llvm::sys::RetryAfterSignal(-1, poll, open.data(), open.size(), -1);
    for (pollfd& stream : open) {
      if (stream.revents == 0)
        continue;
      std::array<char, 1 << 16> chunk;
      const ssize_t count =
          llvm::sys::RetryAfterSignal(-1, read, stream.fd, chunk.data(), chunk.size());
      if (count > 0)
        (stream.fd == output.reader() ? result.output : result.errors).append(chunk.data(), count);
      else
        stream.fd = -1;
    }
    result.isCutOff = result.output.size() + result.errors.size() > maxOutputBytes;
  }
  if (result.isCutOff)
    group.killAll();
  int status = -1;
  llvm::sys::RetryAfterSignal(-1, waitpid, process, &status, 0);
  result.succeeded = status == 0 && !result.isCutOff;
  return result;
}

} // namespace gcnregs
