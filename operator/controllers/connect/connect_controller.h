// Watches SparkConnects with their pods and Services, and reconciles those that change.
#pragma once

#include <string>

#include "operator/controllers/connect/connect_reconcile.h"
#include "operator/controllers/framework/controller.h"

namespace spark_operator::controllers {

class ConnectController : public Controller {
 public:
  ConnectController(const Executor& executor, kube::Client* client, const ControllerOptions& options,
                    std::string default_service_account);

  ControlLoop& loop() override { return loop_; }

 private:
  void OnPod(const ConnectPodView* before, const ConnectPodView* after);
  void OnService(const OwnedView* before, const OwnedView* after);
  void Wake(const std::string& key);

  ConnectContext context_;
  ControlLoop loop_;
};

}  // namespace spark_operator::controllers
