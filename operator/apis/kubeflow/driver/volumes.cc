// spec.volumes with each role's volumeMounts, and the ConfigMaps that are mounted by name.

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_split.h"
#include "operator/apis/kubeflow/containers.h"
#include "operator/apis/kubeflow/driver/plan.h"
#include "operator/apis/kubeflow/names.h"
#include "operator/base/names.h"

namespace spark_operator::apis::kubeflow {
namespace {

struct ConfFolder {
  std::string KubeflowSpec::* config_map;
  const char* field;
  const char* volume;
  const char* path;
  const char* variable;
};

constexpr ConfFolder kConfFolders[] = {
    {&KubeflowSpec::spark_config_map, "sparkConfigMap", "spark-configmap-volume", "/etc/spark/conf", "SPARK_CONF_DIR"},
    {&KubeflowSpec::hadoop_config_map, "hadoopConfigMap", "hadoop-configmap-volume", "/etc/hadoop/conf",
     "HADOOP_CONF_DIR"},
};

constexpr std::string_view kLocalPrefix = "spark-local-dir-";

// Of two with one name the last counts, as in Kubeflow's webhook.
const Json& FindVolume(const Plan& plan, const std::string& name) {
  static const Json kNone;
  const std::vector<Json>& volumes = Items(plan.spec.volumes);
  const auto found =
      std::ranges::find_last_if(volumes, [&](const Json& each) { return Text(At(each, "name")) == name; });
  return found.empty() ? kNone : found.front();
}

// The volumes that Spark adds to a role's pod for its properties, each with the path at which it mounts it.
StringMap VolumesOfProperties(const Role& role, const spark::Conf& conf) {
  StringMap paths;
  for (const auto& [key, value] : conf.Under(role.Key("volumes."))) {
    const std::vector<std::string> parts = absl::StrSplit(key, absl::MaxSplits('.', 2));
    if (parts.size() == 3 && parts[2] == "mount.path") paths[parts[1]] = value;
  }
  for (const auto& [secret, path] : conf.Under(role.Key("secrets."))) paths[secret + "-volume"] = path;
  return paths;
}

std::set<std::string> LocalDirectoriesOf(const Role& role, const spark::Conf& conf) {
  std::set<std::string> paths;
  for (const auto& [name, path] : VolumesOfProperties(role, conf)) {
    if (name.starts_with(kLocalPrefix)) paths.insert(path);
  }
  for (const Json& mount : Items(At(role.container, "volumeMounts"))) {
    if (Text(At(mount, "name")).starts_with(kLocalPrefix)) paths.insert(Text(At(mount, "mountPath")));
  }
  return paths;
}

void RenameIn(Json& parent, const char* list, const std::string& from, const std::string& to) {
  if (!At(parent, list).is_array()) return;
  for (Json& item : parent[list]) {
    if (Text(At(item, "name")) == from) item["name"] = to;
  }
}

void RenameVolume(Role& role, const std::string& from, const std::string& to) {
  RenameIn(role.pod, "volumes", from, to);
  RenameIn(role.container, "volumeMounts", from, to);
  for (Json& sidecar : role.sidecars) RenameIn(sidecar, "volumeMounts", from, to);
  for (const char* list : {"containers", "initContainers"}) {
    if (!At(role.pod, list).is_array()) continue;
    for (Json& container : role.pod[list]) RenameIn(container, "volumeMounts", from, to);
  }
}

// A local directory is passed to Spark as properties, so that a claim named OnDemand and the options in sparkConf work.
absl::Status SetLocalDirectory(const Role& role, const Json& mount, const std::string& field, Plan& plan) {
  const std::string& name = Text(At(mount, "name"));
  const Json& volume = FindVolume(plan, name);
  if (volume.is_null()) return Invalid(field, ".name: is not in spec.volumes");
  std::string type = volume.size() == 1 ? "emptyDir" : "";
  for (const char* known : {"emptyDir", "hostPath", "nfs", "persistentVolumeClaim"}) {
    if (volume.contains(known)) type = known;
  }
  if (type.empty())
    return Invalid(field,
                   ".name: a local directory must be an emptyDir, hostPath, nfs or persistentVolumeClaim volume");
  const auto set = [&](const std::string& key, const Json& value, const std::string& origin) {
    const std::string text = value.is_number() ? Dump(value) : Text(value);
    if (!text.empty()) plan.conf().Set(role.Key(absl::StrCat("volumes.", type, ".", name, ".", key)), text, origin);
  };
  const Json& source = At(volume, type);
  set("mount.path", At(mount, "mountPath"), field + ".mountPath");
  set("mount.subPath", At(mount, "subPath"), field + ".subPath");
  set("mount.subPathExpr", At(mount, "subPathExpr"), field + ".subPathExpr");
  if (IsTrue(At(mount, "readOnly")) || IsTrue(At(source, "readOnly")))
    set("mount.readOnly", "true", field + ".readOnly");
  const std::string source_field =
      absl::StrCat("spec.volumes[", &volume - Items(plan.spec.volumes).data(), "].", type, ".");
  for (const std::string option : {"medium", "sizeLimit", "path", "type", "server", "claimName"}) {
    set("options." + option, At(source, option), source_field + option);
  }
  return absl::OkStatus();
}

// Adds each volume of spec.volumes that any container mounts, sidecars and init containers included.
// One that Spark adds under the same name stands in for it.
void AddMountedVolumes(Role& role, Plan& plan) {
  StringMap left_to_spark = VolumesOfProperties(role, plan.conf());
  if (LocalDirectoriesOf(role, plan.conf()).empty()) {
    const size_t count = std::max<size_t>(plan.conf().List("spark.local.dir").size(), 1);
    for (size_t number = 1; number <= count; ++number) left_to_spark.emplace(absl::StrCat(kLocalPrefix, number), "");
  }
  const Json pod = role.WholePod();
  for (const char* list : {"containers", "initContainers"}) {
    for (const Json& container : Items(At(pod, list))) {
      for (const char* uses : {"volumeMounts", "volumeDevices"}) {
        for (const Json& use : Items(At(container, uses))) {
          const std::string& name = Text(At(use, "name"));
          if (left_to_spark.contains(name) || HasNamed(At(role.pod, "volumes"), name)) continue;
          if (const Json& volume = FindVolume(plan, name); !volume.is_null()) role.pod["volumes"].push_back(volume);
        }
      }
    }
  }
}

absl::Status AddVolumeMounts(Role& role, Plan& plan) {
  const StringMap of_properties = VolumesOfProperties(role, plan.conf());
  std::set<std::string> local_directories;
  int index = 0;
  for (const Json& mount : Items(role.spec.volume_mounts)) {
    const std::string field = role.Field(absl::StrCat("volumeMounts[", index++, "]"));
    const std::string& name = Text(At(mount, "name"));
    if (!IsDnsLabel(name)) return Invalid(field, ".name: is not a valid name");
    if (Text(At(mount, "mountPath")).empty()) return Invalid(field, ".mountPath: is required");
    const bool is_in_template = HasNamed(At(role.pod, "volumes"), name);
    if (name.starts_with(kLocalPrefix) && !is_in_template && local_directories.insert(name).second) {
      RETURN_IF_ERROR(SetLocalDirectory(role, mount, field, plan));
    } else if (of_properties.contains(name) && !name.starts_with(kLocalPrefix)) {
      plan.warnings.push_back(field + ": gets the volume that Spark's properties define under that name");
      if (Lookup(of_properties, name) != Text(At(mount, "mountPath"))) role.container["volumeMounts"].push_back(mount);
    } else if (is_in_template || !FindVolume(plan, name).is_null()) {
      role.container["volumeMounts"].push_back(mount);
    } else {
      plan.warnings.push_back(field + ": has no effect, since its name is not in spec.volumes");
    }
  }
  return absl::OkStatus();
}

absl::Status MountConfigMaps(Role& role, Plan& plan) {
  int index = 0;
  for (const ConfigMapMountSpec& entry : role.spec.config_maps) {
    const std::string& map = entry.name;
    if (!IsDnsSubdomain(map)) return Invalid(role.Field("configMaps["), index, "].name: is not a valid name");
    role.MountConfigMap(map, ConfigMapVolumeName(map), entry.path);
    ++index;
  }
  for (const ConfFolder& folder : kConfFolders) {
    const std::string& map = plan.spec.*folder.config_map;
    if (map.empty()) continue;
    if (!IsDnsSubdomain(map)) return Invalid("spec.", folder.field, ": is not a valid name");
    role.MountConfigMap(map, folder.volume, folder.path);
    role.variables.push_back(spark::Fields({{"name", folder.variable}, {"value", folder.path}}));
  }
  return absl::OkStatus();
}

}  // namespace

bool UseAsLocalDirectories(const std::vector<std::string>& paths, Plan& plan) {
  Role& role = plan.executor;
  const std::set<std::string> wanted(paths.begin(), paths.end());
  std::set<std::string> local = LocalDirectoriesOf(role, plan.conf());
  const std::vector<Json>& mounts = Items(At(role.container, "volumeMounts"));
  std::map<std::string, std::string> new_names;
  for (const Json& mount : mounts) {
    const std::string& name = Text(At(mount, "name"));
    if (name.starts_with(kLocalPrefix) || !wanted.contains(Text(At(mount, "mountPath")))) continue;
    new_names[name] = AsServiceName(absl::StrCat(kLocalPrefix, name), "");
    if (!HasNamed(At(role.pod, "volumes"), name) || HasNamed(At(role.pod, "volumes"), new_names[name])) return false;
  }
  // Every mount of a renamed volume becomes a local directory.
  for (const Json& mount : mounts) {
    if (new_names.contains(Text(At(mount, "name")))) local.insert(Text(At(mount, "mountPath")));
  }
  if (local != wanted || wanted.empty()) return false;
  for (const auto& [from, to] : new_names) RenameVolume(role, from, to);
  return true;
}

absl::Status MountVolumes(Plan& plan) {
  for (Role* role : plan.roles()) {
    RETURN_IF_ERROR(AddVolumeMounts(*role, plan));
    RETURN_IF_ERROR(MountConfigMaps(*role, plan));
    AddMountedVolumes(*role, plan);
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::apis::kubeflow
