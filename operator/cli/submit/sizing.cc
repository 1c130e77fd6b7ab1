#include "operator/cli/submit/sizing.h"

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "operator/apis/usage/sizing_codec.h"
#include "operator/base/status.h"
#include "operator/report/terminal.h"

namespace spark_operator::cli {
namespace {

Json SizingUnderPolicies(const Json& application, const manifest::KnownPolicies& policies, const std::string& ns) {
  const Json& metadata = At(application, "metadata");
  const std::string& own_ns = Text(At(metadata, "namespace"));
  std::vector<std::string> unused;
  const Json inherited = policies.For(own_ns.empty() ? ns : own_ns, At(metadata, "labels"), unused).Inherited();
  return apis::native::Inherit(At(application, "spec", "sizing"), At(inherited, "sizing"));
}

}  // namespace

absl::StatusOr<StringMap> SizingFields(const Arguments& arguments) {
  StringMap fields;
  if (arguments.Has(kSizingFlag.name)) {
    const std::string given = arguments.Last(kSizingFlag.name);
    std::string mode = absl::AsciiStrToLower(given);
    mode[0] = absl::ascii_toupper(mode[0]);
    if (!apis::SizingModeNamed(mode))
      return Invalid("--sizing is \"", report::OnOneLine(given), "\", but must be Off, Recommend or Auto");
    fields["mode"] = mode;
  }
  if (arguments.Has(kSizingKeyFlag.name)) {
    const std::string key = arguments.Last(kSizingKeyFlag.name);
    if (key.size() > apis::kLongestSizingKey)
      return Invalid("--sizing-key: must have at most ", apis::kLongestSizingKey, " bytes");
    fields["key"] = key;
  }
  return fields;
}

void SetSizingFields(const StringMap& fields, Json& application) {
  const Json& sizing = At(application, "spec", "sizing");
  if (!At(application, "spec").is_object() || (!sizing.is_object() && !sizing.is_null())) return;
  for (const auto& [key, value] : fields) application["spec"]["sizing"][key] = value;
}

bool MayBeSized(const Json& application, const manifest::KnownPolicies& policies, const std::string& ns) {
  const auto is_on = [](const Json& sizing) {
    return apis::SizingModeNamed(Text(At(sizing, "mode"))).value_or(steps::SizingMode::kOff) != steps::SizingMode::kOff;
  };
  if (At(application, "spec", "sizing", "mode").is_null() && policies.is_partial) return true;
  return is_on(SizingUnderPolicies(application, policies, ns));
}

void ShareSizingKey(const std::string& job, const manifest::KnownPolicies& policies, const std::string& ns,
                    Json& application) {
  if (job.empty() || !MayBeSized(application, policies, ns)) return;
  const Json sizing = SizingUnderPolicies(application, policies, ns);
  if (Text(At(sizing, "key")).empty()) SetSizingFields({{"key", job}}, application);
}

}  // namespace spark_operator::cli
