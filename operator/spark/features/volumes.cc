// spark.kubernetes.{driver,executor}.volumes.TYPE.NAME.*

#include <set>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "operator/base/names.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {
namespace {

struct Volume {
  std::string type;
  std::string name;
  std::string prefix;  // Of its properties.

  auto operator<=>(const Volume&) const = default;
};

absl::Status Check(const Conf& conf, const Volume& volume) {
  static const std::map<std::string_view, std::vector<const char*>> kRequired = {
      {"emptyDir", {"mount.path"}},
      {"hostPath", {"mount.path", "options.path"}},
      {"nfs", {"mount.path", "options.path", "options.server"}},
      {"persistentVolumeClaim", {"mount.path", "options.claimName"}},
  };
  const auto required = kRequired.find(volume.type);
  if (required == kRequired.end()) {
    return conf.Error(volume.prefix + "*", "the type must be emptyDir, hostPath, nfs or persistentVolumeClaim");
  }
  for (const char* key : required->second) {
    if (!conf.Has(volume.prefix + key)) return conf.Error(volume.prefix + key, "is required");
  }
  return conf.Flag(volume.prefix + "mount.readOnly", false).status();
}

absl::StatusOr<std::set<Volume>> Declared(const Conf& conf, std::string_view role) {
  const std::string prefix = absl::StrCat("spark.kubernetes.", role, ".volumes.");
  std::set<Volume> volumes;
  for (const auto& [key, value] : conf.Under(prefix)) {
    const std::vector<std::string> parts = absl::StrSplit(key, '.');
    if (parts.size() < 3) return conf.Error(prefix + key, "must continue with TYPE.NAME.SETTING");
    volumes.insert({parts[0], parts[1], absl::StrCat(prefix, parts[0], ".", parts[1], ".")});
  }
  for (const Volume& volume : volumes) RETURN_IF_ERROR(Check(conf, volume));
  return volumes;
}

// A storage class with a size asks for a new claim.
absl::StatusOr<Json> ClaimSource(Draft& draft, const Volume& volume, int index) {
  const Conf& conf = draft.conf;
  const std::string name =
      absl::StrReplaceAll(conf.Get(volume.prefix + "options.claimName"),
                          {{"OnDemand", AsObjectName(draft.in.app_id, absl::StrCat("-driver-pvc-", index))}});
  if (!IsDnsSubdomain(name)) return conf.Error(volume.prefix + "options.claimName", "is not a valid name");
  if (conf.Has(volume.prefix + "options.storageClass") && conf.Has(volume.prefix + "options.sizeLimit")) {
    ASSIGN_OR_RETURN(const bool legacy, conf.Flag("spark.kubernetes.legacy.useReadWriteOnceAccessMode", false));
    Json& claim = draft.companions.emplace_back(NewObject("PersistentVolumeClaim", name));
    claim["metadata"]["labels"] = conf.Under(volume.prefix + "label.");
    claim["metadata"]["annotations"] = conf.Under(volume.prefix + "annotation.");
    claim["spec"]["storageClassName"] = conf.Get(volume.prefix + "options.storageClass");
    claim["spec"]["accessModes"].push_back(legacy ? "ReadWriteOnce" : "ReadWriteOncePod");
    claim["spec"]["resources"]["requests"]["storage"] = conf.Get(volume.prefix + "options.sizeLimit");
  }
  return Fields({{"claimName", name}});
}

}  // namespace

absl::Status AddVolumes(Draft& draft) {
  // Otherwise a mistake there would show only when the driver asks for executors.
  RETURN_IF_ERROR(Declared(draft.conf, "executor").status());
  ASSIGN_OR_RETURN(const std::set<Volume> volumes, Declared(draft.conf, "driver"));
  int index = 0;
  for (const Volume& volume : volumes) {
    const auto get = [&](const char* key) { return draft.conf.Get(volume.prefix + key); };
    const bool read_only = *draft.conf.Flag(volume.prefix + "mount.readOnly", false);
    Json source;
    if (volume.type == "emptyDir") {
      source = Fields({{"medium", get("options.medium")}, {"sizeLimit", get("options.sizeLimit")}});
    } else if (volume.type == "hostPath") {
      source = Fields({{"path", get("options.path")}, {"type", get("options.type")}});
    } else if (volume.type == "nfs") {
      source = Fields({{"path", get("options.path")}, {"server", get("options.server")}});
    } else {
      ASSIGN_OR_RETURN(source, ClaimSource(draft, volume, index));
      if (read_only) source["readOnly"] = true;
    }
    Json& mount = draft.Mount(volume.name, get("mount.path"), volume.type.c_str(), std::move(source));
    mount.update(Fields({{"subPath", get("mount.subPath")}, {"subPathExpr", get("mount.subPathExpr")}}));
    if (read_only) mount["readOnly"] = true;
    ++index;
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
