// Hadoop's configuration, from a ConfigMap that already exists.

#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddHadoopConf(Draft& draft) {
  constexpr std::string_view kFolder = "/opt/hadoop/conf";
  const std::string map = draft.conf.Get("spark.kubernetes.hadoop.configMapName");
  if (map.empty()) return absl::OkStatus();
  draft.Mount("hadoop-properties", kFolder, "configMap", Fields({{"name", map}}));
  draft.AddVariable("HADOOP_CONF_DIR", kFolder);
  draft.conf.Set("spark.kubernetes.executor.hadoopConfigMapName", map);
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
