#include "operator/controllers/sizing/histories.h"

#include <nlohmann/json.hpp>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "operator/apis/usage/history_map.h"
#include "operator/base/status.h"
#include "operator/kube/api_error.h"
#include "steps/sizing/recommend.h"

namespace spark_operator::controllers {

Task<absl::StatusOr<Histories::Stored>> Histories::Get(std::string ns, std::string key) {
  const std::string name = apis::HistoryMapName(key);
  const absl::StatusOr<Json> found = co_await client_->Get(kube::kConfigMaps.Path(ns, name));
  if (kube::IsMissing(found.status())) co_return Stored();
  CO_RETURN_IF_ERROR(found.status());
  std::optional<apis::HistoryMap> map = apis::DecodeHistoryMap(*found);
  if (!map)
    co_return absl::FailedPreconditionError(absl::StrCat(
        "the ConfigMap ", name, " is someone else's, since it lacks the label ", apis::kSizingHistoryLabel));
  co_return Stored{kube::ReadMeta(*found).version, std::move(map->history)};
}

Task<absl::StatusOr<steps::SizingHistory>> Histories::Read(std::string ns, std::string key) {
  CO_ASSIGN_OR_RETURN(Stored stored, co_await Get(std::move(ns), std::move(key)));
  co_return std::move(stored.history);
}

Task<absl::StatusOr<steps::SizingHistory>> Histories::Record(std::string ns, steps::SizingTerms terms,
                                                             steps::PastRun run) {
  const auto turns = turns_.try_emplace(kube::Key(ns, terms.key)).first;
  ++turns->second.users;
  const absl::Cleanup leave = [this, turns] {
    if (--turns->second.users == 0) turns_.erase(turns);
  };
  kube::FairSlots::Claim turn(&turns->second.writer, ns);
  co_await turn.WaitForSlot();
  // The other API's controller, another operator or the expiry may get in between a read and its write.
  constexpr int kTries = 5;
  for (int tries = 1;; ++tries) {
    absl::StatusOr<steps::SizingHistory> updated = co_await Update(ns, terms, run);
    const absl::Status& error = updated.status();
    if (!kube::IsConflict(error) && !kube::IsNameTaken(error) && !kube::IsMissing(error)) co_return updated;
    if (tries == kTries) co_return absl::UnavailableError("others keep changing it");
  }
}

Task<absl::StatusOr<steps::SizingHistory>> Histories::Update(std::string ns, steps::SizingTerms terms,
                                                             steps::PastRun run) {
  CO_ASSIGN_OR_RETURN(const Stored stored, co_await Get(ns, terms.key));
  apis::HistoryMap map = {terms.key, steps::WithRun(stored.history, std::move(run))};
  if (map.history == stored.history) co_return map.history;
  map.recommendation = steps::Recommend(map.history, terms.written, terms.bounds);
  Json object = apis::EncodeHistoryMap(map);
  if (stored.version.empty()) {
    const std::string path = kube::kConfigMaps.Path(ns);
    CO_RETURN_IF_ERROR((co_await client_->Create(path, object, nullptr, kube::MetadataOnly())).status());
  } else {
    const std::string path = kube::kConfigMaps.Path(ns, apis::HistoryMapName(terms.key));
    CO_RETURN_IF_ERROR(
        (co_await client_->Patch(path, stored.version, std::move(object), nullptr, kube::MetadataOnly())).status());
  }
  co_return map.history;
}

}  // namespace spark_operator::controllers
