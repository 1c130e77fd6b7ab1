#include "operator/apis/usage/usage_codec.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "operator/apis/usage/measurement_codec.h"

namespace spark_operator::apis {
namespace {

double Amount(const Json& value) { return value.is_number() ? std::clamp(value.get<double>(), 0.0, 1e15) : 0; }

Json EncodeReservation(const steps::Reservation& reservation) {
  return {{"coreSeconds", reservation.core_seconds}, {"gibSeconds", reservation.gib_seconds}};
}

steps::Reservation DecodeReservation(const Json& json) {
  return {Amount(At(json, "coreSeconds")), Amount(At(json, "gibSeconds"))};
}

}  // namespace

Json EncodeUsage(const steps::Usage& usage) {
  Json json = EncodeReservation(usage.total);
  json["executors"] = EncodeReservation(usage.executors);
  json["maxExecutors"] = usage.most_executors;
  if (usage.cost) json["cost"] = *usage.cost;
  if (usage.counted_until) json["countedUntil"] = FormatPreciseTimestamp(*usage.counted_until);
  if (usage.has_gap) json["hasGap"] = true;
  if (usage.measured) json["measured"] = EncodeMeasurement(*usage.measured);
  return json;
}

steps::Usage DecodeUsage(const Json& json) {
  steps::Usage usage = {.total = DecodeReservation(json),
                        .executors = DecodeReservation(At(json, "executors")),
                        .most_executors = static_cast<int64_t>(Amount(At(json, "maxExecutors"))),
                        .counted_until = Timestamp(At(json, "countedUntil")),
                        .has_gap = IsTrue(At(json, "hasGap"))};
  if (At(json, "cost").is_number()) usage.cost = Amount(At(json, "cost"));
  if (At(json, "measured").is_object()) usage.measured = DecodeMeasurement(At(json, "measured"));
  return usage;
}

}  // namespace spark_operator::apis
