#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/JSON.h>

namespace gcnregs {

/// The `schema` of all JSON that gcnregs writes.
constexpr int kJsonSchema = 1;

/// Visits each string, bracket, brace and comma, with the number of brackets and braces that are
/// open around it. The text need not be valid.
void forEachJsonToken(llvm::StringRef text,
                      llvm::function_ref<void(llvm::StringRef token, int depth)> visit);

/// Parses JSON. If the text is not valid, throws an `Error` that says what is wrong.
llvm::json::Value parseJson(llvm::StringRef text);

/// Returns the number under a key. Returns nothing if `object` is null, or if the key holds no
/// integer that fits an `unsigned`.
std::optional<unsigned> numberIn(const llvm::json::Object* object, llvm::StringRef key);

} // namespace gcnregs
