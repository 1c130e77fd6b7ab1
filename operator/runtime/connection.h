// Finds the cluster and connects to it, for the operator and for the commands alike.
#pragma once

#include <memory>
#include <string>

#include "operator/kube/transport/kubeconfig.h"
#include "operator/kube/transport/pooled_transport.h"

namespace spark_operator::runtime {

// What is empty is taken from the environment.
struct ClusterChoice {
  std::string kubeconfig;
  std::string context;
  kube::Caller caller = kube::Caller::kOperator;
};

struct Connection {
  kube::ClusterConfig config;
  std::unique_ptr<kube::Transport> transport;
};

// Sends no request. Every error is kInvalidArgument.
absl::StatusOr<Connection> Connect(const ClusterChoice& choice, const Executor& executor,
                                   const kube::PoolOptions& pool);

}  // namespace spark_operator::runtime
