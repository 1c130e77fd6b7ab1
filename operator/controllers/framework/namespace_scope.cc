#include "operator/controllers/framework/namespace_scope.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "operator/telemetry/log.h"

namespace spark_operator::controllers {

void NamespaceScope::Set(const kube::Namespaces& listed, const LabelSelector& selector) {
  listed_ = listed;
  if (std::exchange(selector_, selector.text()) != selector.text()) {
    watch_.reset();
    store_.reset();
  }
  if (selector_.empty()) selected_.clear();
  if (!selector_.empty() && !watch_) {
    store_.emplace(client_, kube::kNamespaces, kube::BareView, selector);
    store_->SetListener([this](const kube::Object*, const kube::Object* after) {
      if (after == nullptr || !selected_.contains(after->meta.name)) Publish();
    });
    watch_.emplace(executor_, client_, std::vector<kube::WatchSet::Source>{{store_->source()}}, [this] { Publish(); });
    watch_->Watch({""});
  }
  Publish();
}

void NamespaceScope::Publish() {
  if (watch_ && watch_->Listed("").ok()) {
    selected_.clear();
    for (const kube::ObjectPtr& ns : store_->List("")) selected_.insert(ns->meta.name);
  } else if (listed_.empty() && !published_) {
    return;  // An empty scope would pass for ready.
  }
  kube::Namespaces scope = listed_;
  if (!scope.contains("")) scope.insert(selected_.begin(), selected_.end());
  if (std::exchange(published_, scope) == scope) return;
  // In the words of Apache's operator, which users' checks search the log for. The names are valid DNS labels.
  Log(LogLevel::kInfo,
      absl::StrCat("Updating operator namespaces to [", scope.contains("") ? "*" : absl::StrJoin(scope, ", "), "]"));
  on_change_(scope);
}

}  // namespace spark_operator::controllers
