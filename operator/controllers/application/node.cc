#include "operator/controllers/application/node.h"

#include <nlohmann/json.hpp>

#include "operator/base/status.h"
#include "operator/kube/api_error.h"

namespace spark_operator::controllers {

Task<absl::StatusOr<observers::Node>> ReadNode(kube::Client* client, std::string name) {
  using enum observers::Node::State;
  const absl::StatusOr<Json> node = co_await client->Get(kube::kNodes.Path("", name));
  if (kube::IsMissing(node.status())) co_return observers::Node{kNotReady};
  if (kube::HttpCode(node.status()) == 403) co_return observers::Node{kUnreadable};
  CO_RETURN_IF_ERROR(node.status());
  const Json& ready = FindItem(At(*node, "status", "conditions"), "type", "Ready");
  co_return observers::Node{ready.is_null() || At(ready, "status") == "True" ? kReady : kNotReady,
                            Timestamp(At(ready, "lastTransitionTime")).value_or(absl::InfinitePast())};
}

}  // namespace spark_operator::controllers
