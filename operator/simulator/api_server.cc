#include "operator/simulator/api_server.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "operator/base/label_selector.h"

namespace spark_operator::simulator {
namespace {

std::string Unescaped(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    int byte = 0;
    const bool is_escape = text[i] == '%' && absl::SimpleHexAtoi(text.substr(i + 1, 2), &byte);
    plain += is_escape ? static_cast<char>(byte) : text[i];
    if (is_escape) i += 2;
  }
  return plain;
}

bool IsPods(const Target& target) { return target.collection == "/api/v1/pods"; }
// The rest have neither a status of their own nor a generation.
bool HasGeneration(const Target& target) {
  return IsPods(target) || (target.collection.starts_with("/apis/") && !target.collection.ends_with("/leases"));
}

class Selection {
 public:
  explicit Selection(const Target& target)
      : ns_(target.ns), labels_(LabelSelector::Parse(Lookup(target.query, "labelSelector")).value_or(LabelSelector())) {
    const std::pair<std::string, std::string> field = absl::StrSplit(Lookup(target.query, "fieldSelector"), '=');
    std::tie(field_, field_value_) = field;
  }

  bool Has(const ApiServer::StoredPtr& stored) const {
    if (!stored) return false;
    const Json& metadata = At(stored->object, "metadata");
    return (ns_.empty() || At(metadata, "namespace") == ns_) && labels_.Matches(At(metadata, "labels")) &&
           (field_.empty() || AtPath(stored->object, field_) == field_value_);
  }

 private:
  std::string ns_;
  LabelSelector labels_;
  std::string field_;
  std::string field_value_;
};

// Empty if the watch does not see this change. An object that leaves the selection counts as deleted.
std::string EventLine(const ApiServer::Change& change, const Selection& selection) {
  const bool had = selection.Has(change.before);
  if (selection.Has(change.after))
    return absl::StrCat(R"({"type":")", had ? "MODIFIED" : "ADDED", R"(","object":)", change.after->text, "}\n");
  if (!had) return "";
  Json last = change.before->object;
  last["metadata"]["resourceVersion"] = absl::StrCat(change.version);
  return absl::StrCat(R"({"type":"DELETED","object":)", Dump(last), "}\n");
}

// Only a pod that may be running gets any.
int64_t GraceOf(const Call& call, const Json& object) {
  const Json& phase = At(object, "status", "phase");
  if (!IsPods(call.target) || At(object, "spec", "nodeName").is_null() || phase == "Succeeded" || phase == "Failed")
    return 0;
  return Integer(At(call.body, "gracePeriodSeconds"))
      .value_or(Integer(At(object, "spec", "terminationGracePeriodSeconds")).value_or(30));
}

void RaiseGeneration(Json& metadata) {
  if (const auto generation = Integer(At(metadata, "generation"))) metadata["generation"] = *generation + 1;
}

void DropEmptyMetadata(Json& metadata) {
  for (const char* key : {"annotations", "finalizers", "labels", "ownerReferences"}) {
    if (At(metadata, key).empty()) metadata.erase(key);
  }
}

}  // namespace

Target Target::Parse(std::string_view text) {
  const std::pair<std::string_view, std::string_view> halves = absl::StrSplit(text, absl::MaxSplits('?', 1));
  Target target;
  for (const std::string_view parameter : absl::StrSplit(halves.second, '&', absl::SkipEmpty())) {
    const std::pair<std::string, std::string_view> parts = absl::StrSplit(parameter, absl::MaxSplits('=', 1));
    target.query[parts.first] = Unescaped(parts.second);
  }
  std::vector<std::string_view> parts = absl::StrSplit(halves.first, '/', absl::SkipEmpty());
  size_t next = parts[0] == "api" ? 2 : 3;
  target.collection = "/" + absl::StrJoin(parts.begin(), parts.begin() + static_cast<int64_t>(next), "/");
  if (parts[next] == "namespaces" && parts.size() > next + 2) {
    target.ns = parts[next + 1];
    next += 2;
  }
  parts.resize(next + 3);
  absl::StrAppend(&target.collection, "/", parts[next]);
  target.name = parts[next + 1];
  target.subresource = parts[next + 2];
  return target;
}

kube::Response ApiServer::Failure(int code, std::string_view reason, std::string_view name, std::string_view message) {
  Json status = {{"kind", "Status"}, {"code", code}, {"reason", reason}, {"message", message}};
  status["details"]["name"] = name;
  return {.code = code, .body = Dump(status)};
}

kube::Response ApiServer::Handle(const Call& call) {
  const Target& target = call.target;
  if (call.method == "POST") return Create(call);
  if (target.name.empty()) return List(target);
  const StoredPtr stored = Find(target.collection, kube::Key(target.ns, target.name));
  if (!stored) return Failure(404, "NotFound", target.name, "not found");
  if (call.method == "PATCH") return Patch(call, stored);
  if (call.method == "DELETE") return Delete(call, stored);
  if (target.subresource == "log") return {.code = 200, .body = "Exception in thread \"main\" java.io.IOException\n"};
  return {.code = 200, .body = stored->text};
}

void ApiServer::Watch(const Target& target, Watcher watcher) {
  int64_t from = 0;
  if (!absl::SimpleAtoi(Lookup(target.query, "resourceVersion"), &from)) from = version_;
  auto watch = [selection = Selection(target), watcher = std::move(watcher)](const Change& change) {
    std::string line = EventLine(change, selection);
    return line.empty() || watcher(std::move(line));
  };
  Table& table = tables_[target.collection];
  for (const Change& change : table.history) {
    if (change.version > from) watch(change);
  }
  table.watches.emplace_back(std::move(watch));
}

ApiServer::StoredPtr ApiServer::Find(const std::string& collection, const std::string& key) const {
  const auto table = tables_.find(collection);
  if (table == tables_.end()) return nullptr;
  const auto found = table->second.objects.find(key);
  return found == table->second.objects.end() ? nullptr : found->second;
}

std::vector<ApiServer::StoredPtr> ApiServer::All(const std::string& collection) const {
  std::vector<StoredPtr> all;
  if (const auto table = tables_.find(collection); table != tables_.end()) {
    for (const auto& [key, stored] : table->second.objects) all.push_back(stored);
  }
  return all;
}

void ApiServer::Erase(const std::string& collection, const std::string& key) {
  if (StoredPtr stored = Find(collection, key))
    Publish({collection, std::move(stored), nullptr, ++version_}, {"ERASE"});
}

kube::Response ApiServer::List(const Target& target) const {
  const Selection selection(target);
  std::string body = absl::StrCat(R"({"kind":"List","metadata":{"resourceVersion":")", version_, R"("},"items":[)");
  const char* separator = "";
  for (const StoredPtr& stored : All(target.collection)) {
    if (selection.Has(stored)) absl::StrAppend(&body, std::exchange(separator, ","), stored->text);
  }
  return {.code = 200, .body = body + "]}"};
}

kube::Response ApiServer::Create(const Call& call) {
  const Target& target = call.target;
  Json object = call.body;
  const std::string name = Text(At(object, "metadata", "name"));
  if (!object.contains("kind")) object["kind"] = "Object";
  if (HasGeneration(target)) object.erase("status");
  if (IsPods(target)) object["status"]["phase"] = "Pending";
  Json& metadata = object["metadata"];
  if (!target.ns.empty()) metadata["namespace"] = target.ns;
  metadata["uid"] = absl::StrCat("uid-", version_ + 1);
  metadata["creationTimestamp"] = FormatTimestamp(now_());
  if (HasGeneration(target)) metadata["generation"] = 1;
  if (std::optional<kube::Response> refusal = Admit(call, object)) return *std::move(refusal);
  if (Find(target.collection, kube::Key(target.ns, name))) return Failure(409, "AlreadyExists", name, "already exists");
  return {.code = 201, .body = Store(call, nullptr, std::move(object))};
}

kube::Response ApiServer::Patch(const Call& call, const StoredPtr& stored) {
  const Json& before = stored->object;
  const std::string& name = call.target.name;
  const Json& version = At(call.body, "metadata", "resourceVersion");
  if (!version.is_null() && version != At(before, "metadata", "resourceVersion"))
    return Failure(409, "Conflict", name, "the object has been modified");
  Json object = before;
  for (const auto& [key, patch] : call.body.get_ref<const Json::object_t&>()) {
    const bool is_through_its_door =
        !HasGeneration(call.target) || (key == "status") == (call.target.subresource == "status");
    if (is_through_its_door) object[key].merge_patch(patch);
  }
  if (std::optional<kube::Response> refusal = Admit(call, object)) return *std::move(refusal);
  Json& metadata = object["metadata"];
  if (At(metadata, "uid") != At(before, "metadata", "uid")) return Failure(422, "Invalid", name, "uid is immutable");
  const auto is_old = [&](const Json& each) {
    return std::ranges::contains(Items(At(before, "metadata", "finalizers")), each);
  };
  if (metadata.contains("deletionTimestamp") && !std::ranges::all_of(Items(At(metadata, "finalizers")), is_old))
    return Failure(422, "Invalid", name, "no new finalizers can be added if the object is being deleted");
  DropEmptyMetadata(metadata);
  if (object == before) return {.code = 200, .body = stored->text};
  if (At(object, "spec") != At(before, "spec")) RaiseGeneration(metadata);
  return {.code = 200, .body = Store(call, stored, std::move(object))};
}

kube::Response ApiServer::Delete(const Call& call, const StoredPtr& stored) {
  Json object = stored->object;
  const Json& uid = At(call.body, "preconditions", "uid");
  if (!uid.is_null() && uid != At(object, "metadata", "uid"))
    return Failure(409, "Conflict", call.target.name, "the uid differs");
  if (std::optional<kube::Response> refusal = Admit(call, object)) return *std::move(refusal);
  object = stored->object;
  Json& metadata = object["metadata"];
  const int64_t grace = GraceOf(call, object);
  if (const auto earlier = Integer(At(metadata, "deletionGracePeriodSeconds"))) {
    // A second deletion only ever shortens the grace, and only if it names one.
    if (!call.body.contains("gracePeriodSeconds") || Integer(At(call.body, "gracePeriodSeconds")) >= earlier)
      return {.code = 200, .body = stored->text};
    metadata["deletionGracePeriodSeconds"] = At(call.body, "gracePeriodSeconds");
  } else {
    RaiseGeneration(metadata);
    metadata["deletionGracePeriodSeconds"] = grace;
  }
  metadata["deletionTimestamp"] =
      FormatTimestamp(now_() + absl::Seconds(*Integer(At(metadata, "deletionGracePeriodSeconds"))));
  const bool is_held = metadata.contains("finalizers");
  std::string body = Store(call, stored, std::move(object));
  return {.code = 200,
          .body = is_held || IsPods(call.target) ? std::move(body) : R"({"kind":"Status","status":"Success"})"};
}

std::optional<kube::Response> ApiServer::Admit(const Call& call, Json& object) const {
  for (const Admission& admission : admissions_) {
    if (std::optional<kube::Response> refusal = admission(call, object)) return refusal;
  }
  return std::nullopt;
}

std::string ApiServer::Store(const Call& call, const StoredPtr& before, Json object) {
  Json& metadata = object["metadata"];
  DropEmptyMetadata(metadata);
  metadata["resourceVersion"] = absl::StrCat(++version_);
  const bool is_gone = At(metadata, "deletionGracePeriodSeconds") == 0 && !metadata.contains("finalizers");
  std::string text = Dump(object);
  Publish(
      {call.target.collection, before, is_gone ? nullptr : std::make_shared<Stored>(std::move(object), text), version_},
      call);
  return text;
}

void ApiServer::Publish(Change change, const Call& cause) {
  Table& table = tables_[change.collection];
  const std::string key = kube::KeyOf(At((change.after ? change.after : change.before)->object, "metadata"));
  if (change.after) {
    table.objects[key] = change.after;
  } else {
    table.objects.erase(key);
  }
  std::erase_if(table.watches, [&](const auto& watch) { return !watch(change); });
  for (const Listener& listener : listeners_) listener(change, cause);
  table.history.push_back(std::move(change));
}

}  // namespace spark_operator::simulator
