#pragma once

#include "input/msgpack.h"
#include "model/kernel.h"

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace gcnregs::input {

struct MetadataEntry {
  llvm::StringRef name;
  llvm::StringRef symbol; ///< The descriptor's symbol.
  Metadata values;
};

/// Reads the MessagePack of an NT_AMDGPU_METADATA note. Throws `Error` if it is malformed.
std::vector<MetadataEntry> readMetadata(Bytes bytes);

/// Reads the list of dimensions that a kernel requires its workgroups to have.
void readWorkgroupShape(MsgPack& note, Metadata& metadata);

/// Adds the YAML metadata of code object v2 to the kernels. Returns whether the YAML was
/// understood.
bool readMetadataV2(llvm::StringRef yaml, std::span<Kernel> kernels);

/// The key that holds a metadata field, or nothing for a field of the descriptor.
llvm::StringRef metadataKeyOf(Field field);

} // namespace gcnregs::input
