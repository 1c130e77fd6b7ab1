// krb5.conf, and delegation tokens from a Secret that already exists.

#include "operator/base/names.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {
namespace {

absl::Status MountKrb5(Draft& draft) {
  constexpr const char* kMap = "spark.kubernetes.kerberos.krb5.configMapName";
  constexpr const char* kPath = "spark.kubernetes.kerberos.krb5.path";
  constexpr const char* kFile = "krb5.conf";
  Json source = Fields({{"name", draft.conf.Get(kMap)}});
  if (!draft.conf.Get(kPath).empty()) {
    ASSIGN_OR_RETURN(const std::string text, ReadNamedFile(draft, kPath, absl::StrCat("use ", kMap)));
    if (!source.empty()) return draft.conf.Error(kPath, absl::StrCat("cannot be set beside ", kMap));
    const std::string map = AsObjectName(draft.in.stem(), "-krb5-file");
    draft.companions.push_back(NewConfigMap(map, kFile, text));
    source["name"] = map;
    source["items"].push_back(Fields({{"key", kFile}, {"path", kFile}}));
  }
  if (!source.empty()) draft.Mount("krb5-file", "/etc/krb5.conf", "configMap", source)["subPath"] = kFile;
  return absl::OkStatus();
}

}  // namespace

absl::Status AddKerberos(Draft& draft) {
  constexpr const char* kSecret = "spark.kubernetes.kerberos.tokenSecret.name";
  constexpr const char* kItem = "spark.kubernetes.kerberos.tokenSecret.itemKey";
  constexpr std::string_view kTokenFolder = "/mnt/secrets/hadoop-credentials";
  const Conf& conf = draft.conf;
  RETURN_IF_ERROR(MountKrb5(draft));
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
