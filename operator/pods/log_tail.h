// The end of a container's log, made fit for the observers and for keeping.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "operator/base/json.h"

namespace spark_operator::pods {

// On the ConfigMap in which an application's logs are kept, beside the application's own label.
inline constexpr const char* kKeptLogsLabel = "spark.operator/kept-logs";

// A key of that ConfigMap. Attempts count from 1 here, as they do for people. An empty `executor_id` is the driver.
std::string KeptLogKey(int64_t attempt, std::string_view executor_id);
// 0 for any other key.
int64_t AttemptOfKeptLog(std::string_view key);

// The whole lines within the last `bytes` of `log`. If there is none, the end of the last line.
std::string_view LastLines(std::string_view log, size_t bytes);

// Turns each record of Spark's JSON logging into what the text format would have printed, without the frames.
std::string AsPlainLog(std::string_view log);

// The values in a spec that its keys or variable names mark as secret.
std::vector<std::string> SecretValues(const Json& spec);

// Masks `secrets` and whatever else looks like one. The result is valid UTF-8.
std::string RedactLog(std::string_view log, std::span<const std::string> secrets);

}  // namespace spark_operator::pods
