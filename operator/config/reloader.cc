#include "operator/config/reloader.h"

#include "operator/base/files.h"
#include "operator/base/properties.h"
#include "operator/base/status.h"

namespace spark_operator::config {
namespace {

std::shared_ptr<const ConfigMapView> DecodeConfigMap(const Json& object, const ConfigMapView* /*previous*/) {
  auto view = std::make_shared<ConfigMapView>();
  view->meta = kube::ReadMeta(object);
  view->data = TextMap(At(object, "data"));
  return view;
}

absl::StatusOr<StringMap> ReadOverrides(const std::string& path) {
  const absl::StatusOr<std::string> text = ReadFile(path);
  if (absl::IsNotFound(text.status())) return StringMap();
  RETURN_IF_ERROR(text.status());
  absl::StatusOr<StringMap> overrides = ReadProperties(*text);
  if (!overrides.ok()) return Within(path, overrides.status());
  return overrides;
}

}  // namespace

Reloader::Reloader(const Executor& executor, kube::Client* client, Config base, Listener apply)
    : executor_(executor),
      base_(std::move(base)),
      apply_(std::move(apply)),
      maps_(client, kube::kConfigMaps, DecodeConfigMap, base_.reload_selector),
      watch_(executor, client, {{maps_.source()}}, [this] { OnConfigMap(); }) {
  maps_.SetListener([this](const ConfigMapView*, const ConfigMapView*) { OnConfigMap(); });
}

void Reloader::Start() {
  if (!base_.reloads) return apply_(base_);
  if (base_.reloads_file) return Spawn(executor_, PollFile());
  watch_.Watch({base_.own_namespace});
}

absl::Status Reloader::Problem() const { return problem_.ok() ? watch_.Problem(base_.own_namespace) : problem_; }

Task<void> Reloader::PollFile() {
  for (;;) {
    const auto overrides = std::make_shared<absl::StatusOr<StringMap>>();
    std::function<void()> read = [overrides, path = base_.reload_path] { *overrides = ReadOverrides(path); };
    co_await RunBlocking(std::move(read));
    Load(*overrides);
    co_await Sleep(absl::Seconds(base_.reload_seconds));
  }
}

// The maps are read on a later turn of the loop, because a list changes the cache one object at a time.
void Reloader::OnConfigMap() {
  if (watch_.Listed(base_.own_namespace).ok()) Spawn(executor_, ReadConfigMaps());
}

Task<void> Reloader::ReadConfigMaps() {
  auto maps = maps_.List("");
  std::ranges::sort(maps, {}, [](const auto& map) { return map->meta.name; });
  StringMap overrides;
  for (const auto& map : maps) {
    for (const auto& [key, value] : map->data) overrides[key] = value;
  }
  Load(overrides);
  co_return;
}

void Reloader::Load(const absl::StatusOr<StringMap>& overrides) {
  if (last_seen_ && *last_seen_ == overrides) return;
  const bool is_first = !last_seen_.has_value();
  last_seen_.emplace(overrides);
  const absl::StatusOr<Config> config = overrides.ok() ? WithOverrides(base_, *overrides) : overrides.status();
  problem_ = config.status();
  if (!config.ok()) {
    Log(LogLevel::kError, "keeping the last good settings", {{"error", problem_.message()}});
    if (is_first) apply_(base_);
    return;
  }
  ConfigureLogging(*config);
  Log(LogLevel::kInfo, "reloaded the settings", {{"overrides", absl::StrCat(overrides->size())}});
  apply_(*config);
}

}  // namespace spark_operator::config
