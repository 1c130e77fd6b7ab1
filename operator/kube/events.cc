#include "operator/kube/events.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "operator/base/status.h"

namespace spark_operator::kube {
namespace {

// Which fields are set depends on the version of the API that its author used.
Event Decode(const Json& object) {
  Event event = {.type = Text(At(object, "type")),
                 .reason = Text(At(object, "reason")),
                 .message = Text(At(object, "message")),
                 .at = Timestamp(At(object, "metadata", "creationTimestamp")).value_or(absl::UnixEpoch())};
  for (const Json* time :
       {&At(object, "eventTime"), &At(object, "lastTimestamp"), &At(object, "series", "lastObservedTime")}) {
    event.at = Timestamp(*time).value_or(event.at);
  }
  event.count = Integer(At(object, "series", "count")).value_or(Integer(At(object, "count")).value_or(1));
  return event;
}

}  // namespace

Task<absl::StatusOr<std::vector<Event>>> EventsAbout(Client* client, std::string ns, std::string uid) {
  std::vector<Event> events;
  const std::function<void(const Json&)> add = [&](const Json& object) { events.push_back(Decode(object)); };
  const Collection about = {.resource = kEvents, .ns = std::move(ns), .field_selector = "involvedObject.uid=" + uid};
  CO_RETURN_IF_ERROR(co_await client->ListAll(about, add));
  std::ranges::stable_sort(events, {}, &Event::at);
  co_return events;
}

}  // namespace spark_operator::kube
