// The account under which the driver asks for executors.

#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddServiceAccount(Draft& draft) {
  const std::string account = draft.conf.Get("spark.kubernetes.authenticate.driver.serviceAccountName");
  if (!account.empty()) draft.spec["serviceAccountName"] = draft.spec["serviceAccount"] = account;
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
