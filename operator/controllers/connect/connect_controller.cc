#include "operator/controllers/connect/connect_controller.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "operator/apis/kubeflow/names.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/controllers/framework/companions.h"
#include "operator/controllers/framework/owned_view.h"
#include "operator/kube/api_error.h"
#include "operator/pods/annotations.h"
#include "operator/pods/pod_reader.h"

namespace spark_operator::controllers {
namespace {

namespace kubeflow = apis::kubeflow;

std::string MembersOf(const kube::ObjectMeta& connect) {
  return MembersOfCluster(connect.ns, AsLabelValue(connect.name));
}

// From a server's creation, so one that ran for long is replaced at once.
absl::Duration PauseAfter(int failures) {
  return failures == 0 ? absl::ZeroDuration() : std::min(absl::Seconds(2 << std::min(failures, 8)), absl::Minutes(5));
}

}  // namespace

ConnectController::ConnectController(const Executor& executor, kube::Client* client, EventRecorder* events,
                                     const ControllerOptions& options)
    : client_(client),
      events_(events),
      connects_(client, ResourceOf(kubeflow::ConnectNames()),
                ResourceDecoder({.glance = kubeflow::GlanceAtConnect, .keeps_labels = true, .may_be_sentinel = false}),
                options.selector),
      pods_(client, kube::kPods, DecodeConnectPod, LabelSelector::Parse(kubeflow::kConnectLabel).value(),
            UnreadPodFields()),
      services_(client, kube::kServices,
                [](const Json& object, const kube::Object*) {
                  return DecodeMemberOf(kubeflow::ConnectNames(), kubeflow::kConnectLabel, object);
                },
                LabelSelector::Parse(kubeflow::kConnectLabel).value(), /*unread=*/{}),
      loop_(executor, client,
            {.sources = {{&connects_}, {&pods_}, {&services_}},
             .kind = kubeflow::ConnectNames().kind,
             .parallelism = kMinorParallelism,
             .reconcile = std::bind_front(&ConnectController::Reconcile, this),
             .forget = [this](const std::string& key) { memories_.erase(key); }}) {
  connects_.cache().SetListener([this](const kube::Object* before, const kube::Object* after) {
    loop_.Add((after != nullptr ? after : before)->meta.key(), kube::Lane::kUrgent);
  });
  pods_.cache().SetListener(std::bind_front(&ConnectController::OnPod, this));
  services_.cache().SetListener(std::bind_front(&ConnectController::OnService, this));
}

Task<absl::StatusOr<absl::Time>> ConnectController::Reconcile(std::string key) {
  const auto connect = std::static_pointer_cast<const ResourceView>(connects_.cache().Get(key));
  // The garbage collector takes the objects, so there is no finalizer.
  if (!connect || connect->meta.deletion_time) {
    memories_.erase(key);
    co_return absl::InfiniteFuture();
  }
  const kube::ObjectMeta& meta = connect->meta;
  Memory& memory = memories_[key];
  if (memory.uid != meta.uid) memory = {.uid = meta.uid};

  // A bad edit leaves a running server as it is.
  const absl::StatusOr<kubeflow::ConnectObjects> wanted =
      kubeflow::BuildConnect(connect->Identity(), kubeflow::DecodeConnectSpec(connect->Spec()));
  absl::Status refusal = wanted.status();
  absl::Time again = absl::InfiniteFuture();
  if (wanted.ok()) {
    refusal = Within("The Service cannot be applied", co_await ConvergeService(meta, wanted->service));
    const absl::StatusOr<absl::Time> server = co_await ConvergeServer(meta, *wanted, &memory);
    if (!server.ok()) refusal = Within("The server cannot be applied", server.status());
    if (kube::IsConflict(refusal)) co_return absl::Now() + kFirstStatusRetry;
    again = server.value_or(again);
    if (!refusal.ok() && !kube::IsPermanent(refusal)) again = std::min(again, absl::Now() + kRetryAfterRefusal);
  }

  kubeflow::ConnectState state = Observe(meta);
  if (state.ready) memory.failures = 0;
  if (!refusal.ok())
    state.refusal = {wanted.ok() ? kube::ReasonForStatus(refusal) : "InvalidSpec", steps::Shortened(refusal.message())};
  const Json status = kubeflow::EncodeConnectStatus(state, connect->Status());
  if (status.is_null()) co_return again;
  const absl::Status written = co_await WriteStatus(&connects_, connect, status);
  if (kube::IsConflict(written)) co_return state.now;
  CO_RETURN_IF_ERROR(written);
  co_return again;
}

Task<absl::Status> ConnectController::ConvergeService(kube::ObjectMeta connect, Json wanted) {
  const WantedMember member(std::move(wanted), /*autoscaled=*/false);
  Json object = member.object();
  object["metadata"]["ownerReferences"].push_back(kube::OwnerReference(connects_.resource(), connect));
  CO_ASSIGN_OR_RETURN(const kube::ObjectPtr found, co_await services_.FindOrCreate(std::move(object), nullptr));
  const auto& live = static_cast<const MemberView&>(*found);
  if (live.cluster_uid != connect.uid || live.meta.deletion_time) co_return NameTaken("Service", live.meta.name);
  if (Lookup(live.annotations, kDigestAnnotation) != member.digest() || !live.labels.contains(kubeflow::kConnectLabel))
    CO_RETURN_IF_ERROR((co_await services_.Patch(found, member.PatchFor(live))).status());
  for (const kube::ObjectPtr& service : ServicesOf(connect)) {
    if (service->meta.name != live.meta.name) CO_RETURN_IF_ERROR((co_await services_.Delete(service)).status());
  }
  co_return absl::OkStatus();
}

Task<absl::StatusOr<absl::Time>> ConnectController::ConvergeServer(kube::ObjectMeta connect,
                                                                   kubeflow::ConnectObjects wanted, Memory* memory) {
  const std::string digest = Text(At(wanted.pod, "metadata", "annotations", apis::kSpecAnnotation));
  const ServerPtr server = ServerOf(connect);
  if (!server) {
    CO_RETURN_IF_ERROR(co_await CreateServer(connect, std::move(wanted)));
  } else if (server->meta.deletion_time) {
    // A deletion whose client died can stop halfway, and the pod would keep its name.
    if (server->meta.IsGone()) CO_RETURN_IF_ERROR((co_await pods_.Delete(server)).status());
    co_return absl::InfiniteFuture();
  } else if (server->spec.empty()) {
    // Another operator's server runs on, until the next edit.
    Json patch;
    patch["metadata"]["annotations"][apis::kSpecAnnotation] = digest;
    CO_RETURN_IF_ERROR((co_await pods_.Patch(server, std::move(patch))).status());
  } else if (server->spec != digest) {
    CO_RETURN_IF_ERROR((co_await pods_.Delete(server)).status());
    memory->failures = 0;
    events_->Tell(connects_.resource(), connect, {.cause = {"SpecChanged", "Replacing the server after an edit."}});
  } else if (server->has_ended) {
    const absl::Time due = server->created + PauseAfter(memory->failures);
    if (absl::Now() < due) co_return due;
    CO_RETURN_IF_ERROR((co_await pods_.Delete(server)).status());
    ++memory->failures;
    const std::string why = "Replacing the server. " + server->trouble.value_or(steps::Cause()).message;
    events_->Tell(connects_.resource(), connect,
                  {.is_warning = true, .cause = {"ServerFailed", steps::Shortened(why)}, .may_flap = true});
  }
  co_return absl::InfiniteFuture();
}

// The pod comes last, so one that exists has the ConfigMap of its own generation.
Task<absl::Status> ConnectController::CreateServer(kube::ObjectMeta connect, kubeflow::ConnectObjects wanted) {
  for (Json* object : {&wanted.map, &wanted.pod}) Mark(kubeflow::ConnectNames(), connect, 0, *object);
  wanted.pod["metadata"]["annotations"][kContainerAnnotation] = wanted.container;
  CO_RETURN_IF_ERROR((co_await EnsureCompanion(client_, connect.uid, wanted.map, &wanted.warnings)).status());
  CO_ASSIGN_OR_RETURN(const kube::ObjectPtr pod, co_await pods_.FindOrCreate(wanted.pod, &wanted.warnings));
  if (static_cast<const ConnectPodView&>(*pod).connect_uid != connect.uid) co_return NameTaken("Pod", pod->meta.name);
  if (!ServerOf(connect)) {
    // It has lost the label that the watch selects by.
    Json patch;
    patch["metadata"]["labels"] = At(wanted.pod, "metadata", "labels");
    CO_RETURN_IF_ERROR((co_await pods_.Patch(pod, std::move(patch))).status());
  }
  if (wanted.warnings.empty()) co_return absl::OkStatus();
  const steps::Cause cause = {"SpecWarning", steps::Shortened(absl::StrJoin(wanted.warnings, "; "))};
  events_->Tell(connects_.resource(), connect, {.is_warning = true, .cause = cause, .may_flap = true});
  co_return absl::OkStatus();
}

ConnectController::ServerPtr ConnectController::ServerOf(const kube::ObjectMeta& connect) const {
  auto pod = std::static_pointer_cast<const ConnectPodView>(
      pods_.cache().Get(kube::Key(connect.ns, kubeflow::ServerPodName(connect.name))));
  return pod && pod->connect_uid == connect.uid ? pod : nullptr;
}

std::vector<kube::ObjectPtr> ConnectController::ServicesOf(const kube::ObjectMeta& connect) const {
  std::vector<kube::ObjectPtr> services = services_.cache().Find(MembersOf(connect));
  std::erase_if(services, [&](const kube::ObjectPtr& service) {
    return static_cast<const MemberView&>(*service).cluster_uid != connect.uid || service->meta.deletion_time;
  });
  return services;
}

kubeflow::ConnectState ConnectController::Observe(const kube::ObjectMeta& connect) const {
  kubeflow::ConnectState state = {.now = absl::Now(), .generation = connect.generation};
  if (const ServerPtr server = ServerOf(connect)) {
    state.ready = server->ready;
    state.pod_name = server->meta.name;
    state.pod_ip = server->ip;
    if (server->trouble) state.obstacle = {server->trouble->reason, steps::Shortened(server->trouble->message)};
    if (server->meta.deletion_time) state.obstacle = {"Replacing", "Its pod is being replaced."};
  }
  if (const std::vector<kube::ObjectPtr> services = ServicesOf(connect); !services.empty())
    state.service_name = services.front()->meta.name;
  for (const kube::ObjectPtr& pod : pods_.cache().Find(MembersOf(connect))) {
    ++state.executors[static_cast<const ConnectPodView&>(*pod).phase];
  }
  return state;
}

void ConnectController::OnPod(const kube::Object* before, const kube::Object* after) {
  const auto* was = static_cast<const ConnectPodView*>(before);
  const auto* is = static_cast<const ConnectPodView*>(after);
  const ConnectPodView& pod = is != nullptr ? *is : *was;
  if (!pod.is_executor) return Wake(pod.connect_key);
  if (was != nullptr && is != nullptr && was->phase == is->phase) return;
  // The label is the name, unless that is too long for one. The Service knows either way.
  Wake(pod.index_keys[0]);
  for (const kube::ObjectPtr& service : services_.cache().Find(pod.index_keys[0])) OnService(nullptr, service.get());
}

void ConnectController::OnService(const kube::Object* before, const kube::Object* after) {
  for (const kube::Object* service : {before, after}) {
    if (service != nullptr) Wake(kube::Key(service->meta.ns, static_cast<const MemberView*>(service)->cluster_name));
  }
}

void ConnectController::Wake(const std::string& key) {
  if (connects_.cache().Get(key)) loop_.Add(key, kube::Lane::kUrgent);
}

}  // namespace spark_operator::controllers
