#include "operator/report/job.h"

#include <nlohmann/json.hpp>

#include "absl/strings/strip.h"

namespace spark_operator::report {

std::string JobByName(const apis::ApiGroup& group, const Json& application) {
  const Json& metadata = At(application, "metadata");
  if (const apis::Kind* schedules = group.KindWith<apis::ScheduleRole>()) {
    const std::string& schedule = Text(At(metadata, "labels", std::get<apis::ScheduleRole>(schedules->role).run_label));
    if (!schedule.empty()) return schedule;
  }
  // The API server keeps only so much of a prefix.
  constexpr size_t kLongestPrefix = 58;
  const std::string& name = Text(At(metadata, "name"));
  const std::string_view prefix = Text(At(metadata, "generateName"));
  const std::string_view stem = absl::StripSuffix(prefix, "-");
  const bool is_generated = !stem.empty() && (name.empty() || name.starts_with(prefix.substr(0, kLongestPrefix)));
  return is_generated ? std::string(stem) : name;
}

std::string JobOf(const apis::ApiGroup& group, const Json& application) {
  for (const char* part : {"status", "spec"}) {
    if (const std::string& key = Text(At(application, part, "sizing", "key")); !key.empty()) return key;
  }
  return JobByName(group, application);
}

}  // namespace spark_operator::report
