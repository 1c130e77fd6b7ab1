// Scratch space for shuffles and spills.

#include "absl/strings/str_join.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddLocalDirectories(Draft& draft) {
  constexpr std::string_view kPrefix = "spark-local-dir-";
  std::vector<std::string> paths;
  for (const Json& mount : Items(At(draft.container, "volumeMounts"))) {
    if (Text(At(mount, "name")).starts_with(kPrefix)) paths.push_back(Text(At(mount, "mountPath")));
  }
  if (paths.empty()) {
    ASSIGN_OR_RETURN(const bool in_memory, draft.conf.Flag("spark.kubernetes.local.dirs.tmpfs", false));
    paths = draft.conf.List("spark.local.dir");
    if (paths.empty()) paths.push_back("/var/data/spark-" + draft.in.owner_uid);
    int number = 0;
    for (const std::string& path : paths) {
      draft.Mount(absl::StrCat(kPrefix, ++number), path, "emptyDir", Fields({{"medium", in_memory ? "Memory" : ""}}));
    }
  }
  draft.AddVariable("SPARK_LOCAL_DIRS", absl::StrJoin(paths, ","));
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
