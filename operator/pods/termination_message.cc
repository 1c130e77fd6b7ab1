#include "operator/pods/termination_message.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "operator/apis/usage/measurement_codec.h"

namespace spark_operator::pods {
namespace {

constexpr size_t kMessageBytesOfAPod = 12 << 10;  // The kubelet gives each container an equal share.

void DropCutMarker(std::string& message) {
  const size_t at = message.rfind('\n');
  // A newline alone is more likely the job's own.
  if (at != std::string::npos && at + 1 < message.size() &&
      kMeasurementMarker.starts_with(std::string_view(message).substr(at))) {
    message.resize(at);
  }
}

}  // namespace

std::optional<observers::Measurement> TakeMeasurement(std::string& message, size_t containers) {
  if (message.size() == kMessageBytesOfAPod / std::max<size_t>(containers, 1)) DropCutMarker(message);
  if (!message.contains(kMeasurementMarker)) return std::nullopt;
  std::optional<observers::Measurement> measurement;
  std::string own;
  std::string_view rest = message;
  for (size_t at = rest.find(kMeasurementMarker); at != std::string_view::npos; at = rest.find(kMeasurementMarker)) {
    own += rest.substr(0, at);
    rest.remove_prefix(at + kMeasurementMarker.size());
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (const absl::StatusOr<Json> json = ParseJson(line); json.ok() && json->is_object())
      measurement = apis::DecodeMeasurement(*json);
  }
  own += rest;
  message = std::move(own);
  return measurement;
}

std::string DumpStatusWithoutMeasurement(const Json& pod) {
  const auto message_of = [](const Json& container) -> const std::string& {
    return Text(At(container, "state", "terminated", "message"));
  };
  const Json& original = At(pod, "status");
  if (std::ranges::all_of(Items(At(original, "containerStatuses")), &std::string::empty, message_of))
    return Dump(original);
  Json status = original;
  for (Json& container : status["containerStatuses"]) {
    std::string message = message_of(container);
    if (message.empty()) continue;
    TakeMeasurement(message, CountContainers(pod));
    Json& ended = container["state"]["terminated"];
    ended["message"] = message;
    if (message.empty()) ended.erase("message");
  }
  return Dump(status);
}

size_t CountContainers(const Json& pod) {
  size_t count = 0;
  for (const char* list : {"containers", "initContainers", "ephemeralContainers"})
    count += Items(At(pod, "spec", list)).size();
  return count;
}

}  // namespace spark_operator::pods
