// What the runtime needs of a controller. The defaults suit one that has no watches beside its loop's.
#pragma once

#include "operator/controllers/framework/control_loop.h"

namespace spark_operator::controllers {

class Controller {
 public:
  virtual ~Controller() = default;

  virtual ControlLoop& loop() = 0;
  virtual void Watch(const kube::Namespaces& namespaces) { loop().Watch(namespaces); }
  virtual Task<void> Lead() { return loop().Lead(); }
  // Those that are particular to its kind.
  virtual std::vector<metrics::Gauge> Gauges() const { return {}; }
  virtual absl::Status Liveness() { return loop().Liveness(); }
};

}  // namespace spark_operator::controllers
