#include "operator/spark/features/features.h"

namespace spark_operator::spark {

void Draft::AddVariable(std::string_view name, std::string_view value) {
  container["env"].push_back(Fields({{"name", name}, {"value", value}}));
}

Json& Draft::Mount(std::string_view name, std::string_view path, const char* type, Json source) {
  spec["volumes"].emplace_back(Fields({{"name", name}}))[type] = std::move(source);
  return container["volumeMounts"].emplace_back(Fields({{"name", name}, {"mountPath", path}}));
}

void Draft::Warn(std::string_view key, std::string_view problem) {
  warnings.push_back(absl::StrCat(conf.FieldOf(key), ": ", problem));
}

}  // namespace spark_operator::spark
