// Isolates LLVM, which can abort, crash or hang on its input, in a forked process. The parent and
// the child exchange length-prefixed messages over a socket pair. The child runs with a memory
// limit and with its output discarded. If it dies, its last message, its exit status or its signal
// tells the parent the cause, which becomes an error message for the user.

#include "driver/worker.h"

#include "gcnregs/error.h"
#include "support/format.h"

#include <fcntl.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/ErrorHandling.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <malloc.h>
#include <sys/prctl.h>
#endif

#include <array>
#include <csignal>
#include <cstring>
#include <new>

namespace gcnregs::driver {
namespace {

#ifdef GCNREGS_SANITIZE
constexpr bool kIsSanitized = true;
#else
constexpr bool kIsSanitized = false;
#endif

constexpr int kOutOfMemory = 90;
constexpr int kOutOfStack = 91;

struct Header {
  std::uint64_t size = 0;
  /// Nonzero if the message is not an answer but the reason why the worker is about to exit.
  std::uint64_t isFatal = 0;
};

/// Repeats `transfer` until all bytes have passed. Returns false if the other end has gone.
template <typename Byte, typename Transfer>
bool transferAll(Byte* bytes, size_t size, Transfer transfer) {
  while (size > 0) {
    const ssize_t count = llvm::sys::RetryAfterSignal(-1, transfer, bytes, size);
    if (count <= 0)
      return false;
    bytes += count;
    size -= count;
  }
  return true;
}

void sendMessage(int socket, std::string_view text, bool isFatal = false) {
  const Header header{text.size(), isFatal ? 1U : 0U};
  const std::string frame =
      std::string(reinterpret_cast<const char*>(&header), sizeof header).append(text);
  transferAll(frame.data(), frame.size(), [&](const char* bytes, size_t size) {
    return ::send(socket, bytes, size, MSG_NOSIGNAL);
  });
}

std::optional<std::string> receiveMessage(int socket) {
  auto read = [&](char* bytes, size_t size) { return ::read(socket, bytes, size); };
  Header header;
  if (!transferAll(reinterpret_cast<char*>(&header), sizeof header, read))
    return std::nullopt;
  std::string text(header.size, '\0');
  if (!transferAll(text.data(), text.size(), read))
    return std::nullopt;
  if (header.isFatal != 0)
    throw Error(text);
  return text;
}

/// Installs a SIGSEGV handler that tells a stack overflow from other crashes. A faulting address
/// within 1 GiB below the current frame counts as an overflow, and exits with `kOutOfStack`.
void watchStack() {
  static std::array<char, 1 << 16> room;
  static const auto top = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  const stack_t stack{.ss_sp = room.data(), .ss_flags = 0, .ss_size = room.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  action.sa_sigaction = [](int, siginfo_t* info, void*) {
    if (top - reinterpret_cast<std::uintptr_t>(info->si_addr) < (std::uintptr_t{1} << 30))
      _exit(kOutOfStack);
  };
  sigaction(SIGSEGV, &action, nullptr);
}

void confine(std::uint64_t memoryLimit) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  watchStack();
  // The parent recognizes a division by zero by SIGFPE, so no sanitizer may catch that signal.
  std::signal(SIGFPE, SIG_DFL);
  // Discard the output, because LLVM prints some complaints directly. A sanitized build keeps
  // standard error for its reports, and gets no memory limit, since it needs the address space.
  const int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  if (kIsSanitized)
    return;
  dup2(nowhere, STDERR_FILENO);
#ifdef __GLIBC__
  // Each kernel takes and frees much memory. By default the C library would hand that memory back
  // to the system each time, and then pay for fresh pages.
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
#endif
  const rlimit memory{memoryLimit, memoryLimit};
  setrlimit(RLIMIT_DATA, &memory);
}

[[noreturn]] void serve(int socket, const Worker::Handler& handler) {
  std::set_new_handler([] { _exit(kOutOfMemory); });
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { _exit(kOutOfMemory); });
  llvm::install_fatal_error_handler(
      [](void* socket, const char* reason, bool) {
        sendMessage(*static_cast<int*>(socket), formatted("LLVM gave up: {}", reason), true);
        _exit(1);
      },
      &socket);
  try {
    while (const std::optional<std::string> request = receiveMessage(socket))
      sendMessage(socket, handler(*request, [&] { sendMessage(socket, ""); }));
  } catch (const std::exception& error) {
    sendMessage(socket, formatted("internal error, please report it: {}", error.what()), true);
  }
  _exit(0);
}

} // namespace

Worker::Worker(const Handler& handler, std::uint64_t memoryLimit) : memoryLimit(memoryLimit) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0)
    process = fork();
  if (process < 0)
    throw Error("cannot start a worker process: " + llvm::sys::StrError());
  socket = ends[0];
  close(ends[process == 0 ? 0 : 1]);
  if (process == 0) {
    confine(memoryLimit);
    serve(ends[1], handler);
  }
}

Worker::~Worker() {
  close(socket);
  if (process > 0) {
    kill(process, SIGKILL);
    llvm::sys::RetryAfterSignal(-1, waitpid, process, nullptr, 0);
  }
}

void Worker::send(std::string_view message) const { sendMessage(socket, message); }

std::string Worker::receive() {
  if (std::optional<std::string> message = receiveMessage(socket))
    return std::move(*message);
  throw Error(causeOfDeath());
}

std::string Worker::causeOfDeath() {
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, process, &status, 0);
  process = -1;
  if (WIFEXITED(status) && WEXITSTATUS(status) == kOutOfMemory)
    return formatted("it needs more than {} MiB of memory; --max-memory raises the limit",
                     memoryLimit >> 20);
  if (WIFEXITED(status) && WEXITSTATUS(status) == kOutOfStack)
    return "an expression or its metadata is nested too deeply; 'ulimit -s' raises the limit";
  if (WIFEXITED(status))
    return formatted("the worker that read it ended with status {}", WEXITSTATUS(status));
  switch (WTERMSIG(status)) {
  case SIGFPE: return "an expression in it divides by zero, or its quotient overflows";
  case SIGBUS: return "it was cut short while it was being read";
  case SIGSEGV: return "the worker that read it crashed; please report this";
  default: return formatted("the worker that read it ended: {}", strsignal(WTERMSIG(status)));
  }
}

} // namespace gcnregs::driver
