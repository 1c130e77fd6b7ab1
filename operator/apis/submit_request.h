// spark-submit's command line, parsed, from which each API group builds an application's spec.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "operator/base/json.h"

namespace spark_operator::apis {

inline constexpr const char* kImageProperty = "spark.kubernetes.container.image";

// Two applications in a namespace cannot share the value of one of these.
inline constexpr const char* kIdentityProperties[] = {"spark.app.id", "spark.kubernetes.driver.pod.name",
                                                      "spark.kubernetes.executor.podNamePrefix"};

struct SubmitRequest {
  std::string main_file;  // The jar or script.
  std::vector<std::string> arguments;
  std::string main_class;
  std::string proxy_user;
  std::string spark_version;
  std::optional<int64_t> retries;
  StringMap conf;
  std::map<std::string, Json> pod_templates;  // By role: "driver" or "executor".

  bool is_python() const { return main_file.ends_with(".py"); }
  bool is_r() const { return main_file.ends_with(".r") || main_file.ends_with(".R"); }
  // Removes a property from `conf` and returns its value, or the empty string.
  std::string TakeProperty(const std::string& key) {
    const auto node = conf.extract(key);
    return node ? node.mapped() : "";
  }
};

}  // namespace spark_operator::apis
