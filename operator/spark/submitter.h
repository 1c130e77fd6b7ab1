// Rules of spark-submit that both `submit` and the driver's builder need.
#pragma once

#include <string_view>

namespace spark_operator::spark {

// Becomes the driver's spark.app.name, which both APIs otherwise set to the resource's name.
inline constexpr const char* kAppNameProperty = "spark.operator.appName";

// Lists files such as log4j2.properties that the driver gets beside its properties. Each is among the submitted files,
// under its name with the prefix.
inline constexpr const char* kConfFilesProperty = "spark.operator.confFiles";
inline constexpr const char* kConfFilePrefix = "spark-conf.";

// spark-submit hands the value of no such property to the driver.
inline bool IsOauthToken(std::string_view key) { return key.ends_with("oauthToken"); }

}  // namespace spark_operator::spark
