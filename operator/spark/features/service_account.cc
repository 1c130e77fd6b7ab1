// The account under which the driver asks for executors, and the tokens that it must not get.

#include "operator/spark/features/features.h"
#include "operator/spark/submitter.h"

namespace spark_operator::spark {

absl::Status AddServiceAccount(Draft& draft) {
  const std::string account = draft.conf.Get("spark.kubernetes.authenticate.driver.serviceAccountName");
  if (!account.empty()) draft.spec["serviceAccountName"] = draft.spec["serviceAccount"] = account;
  for (const auto& [key, value] : draft.in.conf.values()) {
    if (IsOauthToken(key)) draft.conf.Set(key, "<present_but_redacted>");
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
