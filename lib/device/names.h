#pragma once

// How text is matched against the names of devices. `findDevice` tries a name as it stands
// (names.cpp), and only then reads it as a description with a name in it (description.cpp).

#include "gcnregs/device/product.h"

#include <string>
#include <vector>

namespace gcnregs {

/// Returns the key by which a name is looked up: the name in lower case, without spaces, hyphens
/// and underscores, and without brand words such as "Radeon".
std::string keyOf(std::string_view name);

using NameWords = std::vector<std::string>;

/// The runs of letters and digits in a text, in lower case.
NameWords wordsOf(std::string_view text);

/// Whether a comma-separated list holds any of the words.
bool hasAnyOf(const NameWords& words, std::string_view list);

/// A processor that a text may stand for, with the product that led to it if there is one.
struct Candidate {
  std::string_view processor; ///< Empty for an instance with NVIDIA GPUs.
  const Product* product = nullptr;
};
using Candidates = std::vector<Candidate>;

/// Whether there is at least one candidate, and all candidates have the same processor.
bool agree(const Candidates& candidates);

/// The product with this key. Null if there is none.
const Product* productWithKey(std::string_view key);

/// Returns the products whose last words have this key, such as "7900xtx" or "7840u".
Candidates productsEndingIn(std::string_view key);

/// The products that add only letters to this key, as the MI300A and MI300X do to "mi300".
Candidates variantsOf(std::string_view key);

/// The APU with a model such as "7840u" or "395". Null if there is none.
const Product* apuWithModel(std::string_view model);

/// The processors of a `SharedName` with this key.
Candidates sharersOf(std::string_view key);

/// Returns the candidates for a tool's description of a GPU, such as a line of lspci. Only the most
/// reliable kind of evidence in the description is used.
Candidates candidatesIn(std::string_view description);

/// Returns the text without generic words that do not identify a product, such as "Graphics".
std::string withoutFillers(std::string_view text);

struct NameAndFeatures {
  std::string name;
  /// The features in the form ":sramecc+:xnack-", or empty if there are none.
  std::string features;
};

/// Splits a text into a device name and its target features. Not every colon starts the features:
/// the PCI id "1002:744c" has none.
NameAndFeatures splitFeatures(std::string_view text);

/// Returns the error message for a name that is neither a device nor an architecture. Where
/// possible, the message suggests what the user may have meant.
std::string whyUnknown(std::string_view text, bool onlyArchitectures = false);

} // namespace gcnregs
