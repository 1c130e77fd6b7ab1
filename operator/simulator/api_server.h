// An API server in memory, with as much of the real one's behaviour as the operator depends on.
// e2e/tests/faults/test_server_contract.py sends both the same requests.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "operator/kube/object.h"
#include "operator/kube/transport/transport.h"

namespace spark_operator::simulator {

// A request's path and query.
struct Target {
  static Target Parse(std::string_view text);

  std::string collection;  // The path of all namespaces' objects, as Resource::Path("") gives it.
  std::string ns;
  std::string name;
  std::string subresource;
  StringMap query;
};

struct Call {
  enum class By { kOperator, kOthers };

  std::string method;
  Target target;
  Json body;
  By by = By::kOthers;
  bool is_late = false;  // Its sender may have been replaced, or have given up on it.
};

class ApiServer {
 public:
  struct Stored {
    Json object;
    std::string text;
  };
  using StoredPtr = std::shared_ptr<const Stored>;

  // `before` is null for a creation, and `after` for a removal.
  struct Change {
    std::string collection;
    StoredPtr before;
    StoredPtr after;
    int64_t version = 0;
  };
  using Listener = std::function<void(const Change& change, const Call& cause)>;
  // Sees each write's object before it is stored, and may edit it. A response refuses the write.
  using Admission = std::function<std::optional<kube::Response>(const Call& call, Json& object)>;
  // Takes one event of a watch, and returns false once the watch has ended.
  using Watcher = std::function<bool(std::string line)>;

  explicit ApiServer(std::function<absl::Time()> now) : now_(std::move(now)) {}

  void AddListener(Listener listener) { listeners_.push_back(std::move(listener)); }
  void AddAdmission(Admission admission) { admissions_.push_back(std::move(admission)); }

  kube::Response Handle(const Call& call);
  void Watch(const Target& target, Watcher watcher);
  int64_t version() const { return version_; }

  // Null if there is none.
  StoredPtr Find(const std::string& collection, const std::string& key) const;
  std::vector<StoredPtr> All(const std::string& collection) const;
  // Removes an object whatever its finalizers, as the loss of etcd does.
  void Erase(const std::string& collection, const std::string& key);

  static kube::Response Failure(int code, std::string_view reason, std::string_view name, std::string_view message);

 private:
  kube::Response List(const Target& target) const;
  kube::Response Create(const Call& call);
  kube::Response Patch(const Call& call, const StoredPtr& stored);
  kube::Response Delete(const Call& call, const StoredPtr& stored);
  std::optional<kube::Response> Admit(const Call& call, Json& object) const;
  // Removes the object instead if nothing holds its deletion back. Returns the reply's body.
  std::string Store(const Call& call, const StoredPtr& before, Json object);
  void Publish(Change change, const Call& cause);

  struct Table {
    std::map<std::string, StoredPtr> objects;  // By key.
    std::vector<Change> history;
    std::vector<std::function<bool(const Change&)>> watches;
  };

  const std::function<absl::Time()> now_;
  std::map<std::string, Table> tables_;  // By collection.
  int64_t version_ = 1;
  std::vector<Listener> listeners_;
  std::vector<Admission> admissions_;
};

}  // namespace spark_operator::simulator
