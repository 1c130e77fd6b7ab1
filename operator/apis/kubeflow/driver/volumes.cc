// spec.volumes with each role's volumeMounts, and the ConfigMaps that are mounted by name.

#include <algorithm>
#include <set>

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

const Json& FindVolume(const Plan& plan, const std::string& name) { return FindItem(plan.spec.volumes, "name", name); }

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
  const auto set = [&](const std::string& key, const Json& value) {
    const std::string text = value.is_number() ? Dump(value) : Text(value);
    if (!text.empty()) plan.conf().Set(role.Key(absl::StrCat("volumes.", type, ".", name, ".", key)), text, field);
  };
  const Json& source = At(volume, type);
  set("mount.path", At(mount, "mountPath"));
  set("mount.subPath", At(mount, "subPath"));
  set("mount.subPathExpr", At(mount, "subPathExpr"));
  if (IsTrue(At(mount, "readOnly")) || IsTrue(At(source, "readOnly"))) set("mount.readOnly", "true");
  for (const std::string option : {"medium", "sizeLimit", "path", "type", "server", "claimName"}) {
    set("options." + option, At(source, option));
  }
  return absl::OkStatus();
}

// Adds each volume of spec.volumes that any container mounts, sidecars and init containers included.
void AddMountedVolumes(Role& role, const Plan& plan, const std::set<std::string>& left_to_spark) {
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
  std::set<std::string> local_directories;
  int index = 0;
  for (const Json& mount : Items(role.spec.volume_mounts)) {
    const std::string field = role.Field(absl::StrCat("volumeMounts[", index++, "]"));
    const std::string& name = Text(At(mount, "name"));
    if (!IsDnsLabel(name)) return Invalid(field, ".name: is not a valid name");
    if (Text(At(mount, "mountPath")).empty()) return Invalid(field, ".mountPath: is required");
    const bool is_in_template = HasNamed(At(role.pod, "volumes"), name);
    if (name.starts_with("spark-local-dir-") && !is_in_template && local_directories.insert(name).second) {
      RETURN_IF_ERROR(SetLocalDirectory(role, mount, field, plan));
    } else if (is_in_template || !FindVolume(plan, name).is_null()) {
      role.container["volumeMounts"].push_back(mount);
    } else {
      plan.warnings.push_back(field + ": has no effect, since its name is not in spec.volumes");
    }
  }
  AddMountedVolumes(role, plan, local_directories);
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

absl::Status MountVolumes(Plan& plan) {
  for (Role* role : plan.roles()) {
    RETURN_IF_ERROR(AddVolumeMounts(*role, plan));
    RETURN_IF_ERROR(MountConfigMaps(*role, plan));
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::apis::kubeflow
