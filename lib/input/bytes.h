#pragma once

// Checked access to the bytes of an input. A file may be damaged, so every offset and size that it
// states goes through one of these functions.

#include "gcnregs/error.h"
#include "model/code.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Alignment.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>

#include <string_view>

namespace gcnregs::input {

inline llvm::StringRef asText(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Bytes asBytes(llvm::StringRef text) { return {text.bytes_begin(), text.size()}; }

/// Throws an `Error` that names `what` if the range does not lie inside `bytes`.
inline Bytes slice(Bytes bytes, std::uint64_t offset, std::uint64_t size, std::string_view what) {
  if (offset > bytes.size() || size > bytes.size() - offset)
    throw Error(std::string(what) + " is cut off or lies outside the file");
  return bytes.subspan(offset, size);
}

/// Reads a little-endian number.
template <typename Number>
Number numberAt(Bytes bytes, std::uint64_t offset, std::string_view what) {
  return llvm::support::endian::read<Number, llvm::endianness::little>(
      slice(bytes, offset, sizeof(Number), what).data());
}

/// Returns a buffer with the bytes at an aligned address, so that LLVM can read headers in place.
/// The bytes are copied if they are misaligned, since a container may put a file at any offset.
inline std::unique_ptr<llvm::MemoryBuffer> alignedBuffer(Bytes bytes, llvm::StringRef name = "") {
  return llvm::isAddrAligned(llvm::Align(8), bytes.data())
             ? llvm::MemoryBuffer::getMemBuffer(asText(bytes), name, false)
             : llvm::MemoryBuffer::getMemBufferCopy(asText(bytes), name);
}

inline void require(llvm::Error error, std::string_view what) {
  if (error)
    throw Error(std::string(what) + ": " + llvm::toString(std::move(error)));
}

/// Returns the expected value, or throws an `Error` whose message is `what` and LLVM's reason.
template <typename Value>
Value require(llvm::Expected<Value> expected, std::string_view what) {
  require(expected.takeError(), what);
  return std::move(*expected);
}

} // namespace gcnregs::input
