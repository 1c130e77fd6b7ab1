// spark.kubernetes.{driver,executor}.volumes.TYPE.NAME.*

#include <algorithm>
#include <set>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "operator/base/names.h"
#include "operator/base/quantity.h"
#include "operator/base/suggest.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {
namespace {

struct Volume {
  std::string type;
  std::string name;
  std::string prefix;  // Of its properties.

  auto operator<=>(const Volume&) const = default;
};

struct Setting {
  std::string_view type;  // Empty for all.
  std::string_view key;   // A prefix if it ends in a dot.
  enum { kOptional, kRequired, kFromSpark4 } use = kOptional;
};

constexpr Setting kSettings[] = {
    {"", "mount.path", Setting::kRequired},
    {"", "mount.readOnly"},
    {"", "mount.subPath"},
    {"", "mount.subPathExpr", Setting::kFromSpark4},
    {"emptyDir", "options.medium"},
    {"emptyDir", "options.sizeLimit"},
    {"hostPath", "options.path", Setting::kRequired},
    {"hostPath", "options.type", Setting::kFromSpark4},
    {"nfs", "options.path", Setting::kRequired},
    {"nfs", "options.server", Setting::kRequired},
    {"persistentVolumeClaim", "options.claimName", Setting::kRequired},
    {"persistentVolumeClaim", "options.storageClass"},
    {"persistentVolumeClaim", "options.sizeLimit"},
    {"persistentVolumeClaim", "label.", Setting::kFromSpark4},
    {"persistentVolumeClaim", "annotation.", Setting::kFromSpark4},
};

absl::Status Check(Draft& draft, const Volume& volume) {
  const Conf& conf = draft.conf;
  if (!std::ranges::contains(kSettings, volume.type, &Setting::type) || volume.type.empty()) {
    return conf.Error(volume.prefix + conf.Under(volume.prefix).begin()->first,
                      "the type must be emptyDir, hostPath, nfs or persistentVolumeClaim");
  }
  StringMap unread = conf.Under(volume.prefix);
  std::vector<std::string> known;
  for (const Setting& setting : kSettings) {
    if (!setting.type.empty() && setting.type != volume.type) continue;
    known.emplace_back(setting.key);
    const size_t found = std::erase_if(unread, [&](const auto& entry) {
      const bool matches =
          setting.key.ends_with('.') ? entry.first.starts_with(setting.key) : entry.first == setting.key;
      if (matches && setting.use == Setting::kFromSpark4 && draft.release < Release::k40) {
        draft.Warn(volume.prefix + entry.first, kNeedsSpark4);
      }
      return matches;
    });
    if (found == 0 && setting.use == Setting::kRequired) return conf.Error(volume.prefix + known.back(), "is required");
  }
  for (const auto& [key, value] : unread) {
    draft.Warn(volume.prefix + key, absl::StrCat("is no setting of ", volume.type, " volumes", DidYouMean(key, known)));
  }
  if (const std::string size = volume.prefix + "options.sizeLimit";
      !conf.Get(size).empty() && !unread.contains("options.sizeLimit") && !ParseQuantity(conf.Get(size))) {
    return conf.Error(size, "must be a quantity, as in 500Mi or 10Gi");
  }
  return conf.Flag(volume.prefix + "mount.readOnly", false).status();
}

absl::StatusOr<std::set<Volume>> Declared(Draft& draft, std::string_view role) {
  const Conf& conf = draft.conf;
  const std::string prefix = absl::StrCat("spark.kubernetes.", role, ".volumes.");
  std::set<Volume> volumes;
  for (const auto& [key, value] : conf.Under(prefix)) {
    const std::vector<std::string> parts = absl::StrSplit(key, '.');
    if (parts.size() < 3) return conf.Error(prefix + key, "must continue with TYPE.NAME.SETTING");
    volumes.insert({parts[0], parts[1], absl::StrCat(prefix, parts[0], ".", parts[1], ".")});
  }
  for (const Volume& volume : volumes) RETURN_IF_ERROR(Check(draft, volume));
  return volumes;
}

// A storage class with a size asks for a new claim.
absl::StatusOr<Json> ClaimSource(Draft& draft, const Volume& volume, int index) {
  const Conf& conf = draft.conf;
  const std::string name =
      absl::StrReplaceAll(conf.Get(volume.prefix + "options.claimName"),
                          {{"OnDemand", AsObjectName(draft.in.stem(), absl::StrCat("-driver-pvc-", index))}});
  if (!IsDnsSubdomain(name)) return conf.Error(volume.prefix + "options.claimName", "is not a valid name");
  if (conf.Has(volume.prefix + "options.storageClass") && conf.Has(volume.prefix + "options.sizeLimit")) {
    ASSIGN_OR_RETURN(const bool legacy,
                     conf.Flag("spark.kubernetes.legacy.useReadWriteOnceAccessMode", draft.release < Release::k40));
    Json& claim = draft.companions.emplace_back(NewObject("PersistentVolumeClaim", name));
    if (draft.release >= Release::k40) {
      ASSIGN_OR_RETURN(claim["metadata"]["labels"], conf.Labels(volume.prefix + "label."));
      ASSIGN_OR_RETURN(claim["metadata"]["annotations"], conf.Annotations(volume.prefix + "annotation."));
    }
    claim["spec"]["storageClassName"] = conf.Get(volume.prefix + "options.storageClass");
    claim["spec"]["accessModes"].push_back(legacy ? "ReadWriteOnce" : "ReadWriteOncePod");
    claim["spec"]["resources"]["requests"]["storage"] = conf.Get(volume.prefix + "options.sizeLimit");
  }
  return Fields({{"claimName", name}});
}

}  // namespace

absl::Status AddVolumes(Draft& draft) {
  // Otherwise a mistake there would show only when the driver asks for executors.
  RETURN_IF_ERROR(Declared(draft, "executor").status());
  ASSIGN_OR_RETURN(const std::set<Volume> volumes, Declared(draft, "driver"));
  int index = 0;
  for (const Volume& volume : volumes) {
    const auto get = [&](const char* key) { return draft.conf.Get(volume.prefix + key); };
    const auto get_from_spark4 = [&](const char* key) { return draft.release >= Release::k40 ? get(key) : ""; };
    const bool read_only = *draft.conf.Flag(volume.prefix + "mount.readOnly", false);
    Json source;
    if (volume.type == "emptyDir") {
      source = Fields({{"medium", get("options.medium")}, {"sizeLimit", get("options.sizeLimit")}});
    } else if (volume.type == "hostPath") {
      source = Fields({{"path", get("options.path")}, {"type", get_from_spark4("options.type")}});
    } else if (volume.type == "nfs") {
      source = Fields({{"path", get("options.path")}, {"server", get("options.server")}});
    } else {
      ASSIGN_OR_RETURN(source, ClaimSource(draft, volume, index));
      if (read_only) source["readOnly"] = true;
    }
    Json& mount = draft.Mount(volume.name, get("mount.path"), volume.type.c_str(), std::move(source));
    mount.update(Fields({{"subPath", get("mount.subPath")}, {"subPathExpr", get_from_spark4("mount.subPathExpr")}}));
    if (read_only) mount["readOnly"] = true;
    ++index;
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
