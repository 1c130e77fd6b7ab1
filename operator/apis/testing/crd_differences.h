// Holds the decoder of a spec against its CRD, so that a mistyped key or a forgotten field fails a test.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "operator/apis/spec_reader.h"
#include "operator/base/testing/yaml.h"

namespace spark_operator::apis {

// Appends a line for each difference between two schemas: what SpecReader::Describe gives, and the CRD's.
inline void CompareWithCrd(const Json& read, const Json& crd, const std::string& path, std::vector<std::string>& out) {
  if (read.is_null()) return out.push_back(path + ": is not read");
  if (crd.is_null()) return out.push_back(path + ": is not in the CRD");
  const std::string& type = Text(At(read, "type"));
  if (type == "ignored") return;
  const bool is_open = IsTrue(At(crd.contains("items") ? crd["items"] : crd, "x-kubernetes-preserve-unknown-fields"));
  const std::string wanted = is_open ? "embedded" : Text(At(crd, "type"));
  if (type != wanted) return out.push_back(absl::StrCat(path, ": is read as ", type, ", but is ", wanted));
  if (is_open) return;
  for (const char* members : {"items", "additionalProperties"}) {
    if (read.contains(members) || crd.contains(members))
      CompareWithCrd(At(read, members), At(crd, members), path + "[*]", out);
  }
  StringMap keys = TextMap(At(read, "properties"));
  keys.merge(TextMap(At(crd, "properties")));
  for (const auto& [key, unused] : keys)
    CompareWithCrd(At(read, "properties", key), At(crd, "properties", key), absl::StrCat(path, ".", key), out);
}

// The differences between Spec's Read method and the spec of `kind`, whose CRD is among `crds`.
template <typename Spec>
std::vector<std::string> CrdDifferences(std::span<const std::string_view> crds, std::string_view kind) {
  Json schema;
  for (const std::string_view text : crds) {
    const Json crd = Yaml(std::string(text));
    if (Text(At(crd, "spec", "names", "kind")) == kind)
      schema = At(At(crd, "spec", "versions")[0], "schema", "openAPIV3Schema", "properties", "spec");
  }
  std::vector<std::string> differences;
  CompareWithCrd(SpecReader::Describe<Spec>(), schema, "spec", differences);
  return differences;
}

}  // namespace spark_operator::apis
