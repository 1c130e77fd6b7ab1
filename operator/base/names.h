// Kubernetes' naming rules, and valid stand-ins for names that break them.
#pragma once

#include <string>
#include <string_view>

namespace spark_operator {

bool IsDnsLabel(std::string_view name);      // Namespaces, volumes.
bool IsDnsSubdomain(std::string_view name);  // Pods, ConfigMaps and most other objects.
bool IsLabelValue(std::string_view value);
bool IsLabelKey(std::string_view key);  // Annotations have the same rule.
bool IsServiceName(std::string_view name);

// Each returns its input where that is valid. Otherwise it keeps what it can and adds a hash of the
// whole input, so that different inputs stay different. `suffix` must be valid, and is always kept.
std::string AsLabelValue(std::string_view value);
std::string AsObjectName(std::string_view stem, std::string_view suffix);
std::string AsServiceName(std::string_view stem, std::string_view suffix);
// Leaves room for the revision that a StatefulSet adds to its name in a label of its pods.
std::string AsStatefulSetName(std::string_view stem, std::string_view suffix);

std::string HexSha256(std::string_view text);
std::string HexMd5(std::string_view text);

// SHA-256 as a big-endian number in lower-case base 36, unpadded.
std::string Base36Digest(std::string_view text);

}  // namespace spark_operator
