// Hadoop's and Kerberos' files, from ConfigMaps and Secrets that already exist.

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

absl::Status AddKerberos(Draft& draft) {
  constexpr const char* kSecret = "spark.kubernetes.kerberos.tokenSecret.name";
  constexpr const char* kItem = "spark.kubernetes.kerberos.tokenSecret.itemKey";
  constexpr std::string_view kTokenFolder = "/mnt/secrets/hadoop-credentials";
  const Conf& conf = draft.conf;
  if (const std::string map = conf.Get("spark.kubernetes.kerberos.krb5.configMapName"); !map.empty()) {
    draft.Mount("krb5-file", "/etc/krb5.conf", "configMap", Fields({{"name", map}}))["subPath"] = "krb5.conf";
  }
  if (conf.Has(kSecret) != conf.Has(kItem)) {
    return conf.Error(conf.Has(kSecret) ? kItem : kSecret, "is required: a token needs both its Secret and its key");
  }
  if (conf.Has(kSecret)) {
    draft.Mount("hadoop-secret", kTokenFolder, "secret", Fields({{"secretName", conf.Get(kSecret)}}));
    draft.AddVariable("HADOOP_TOKEN_FILE_LOCATION", absl::StrCat(kTokenFolder, "/", conf.Get(kItem)));
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
