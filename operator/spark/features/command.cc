// The command line of Spark's container.

#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddCommand(Draft& draft) {
  const Submission& in = draft.in;
  draft.conf.Set("spark.kubernetes.resource.type", in.language == Language::kJvm      ? "java"
                                                   : in.language == Language::kPython ? "python"
                                                                                      : "r");
  if (in.language == Language::kPython) {
    const std::string python = draft.conf.Get("spark.pyspark.python");
    const std::string driver_python = draft.conf.Get("spark.pyspark.driver.python", python);
    if (!python.empty()) draft.AddVariable("PYSPARK_PYTHON", python);
    if (!driver_python.empty()) draft.AddVariable("PYSPARK_DRIVER_PYTHON", driver_python);
  }
  std::vector<std::string> words = {"driver"};
  if (!in.proxy_user.empty()) words.insert(words.end(), {"--proxy-user", in.proxy_user});
  words.insert(words.end(), {"--properties-file", absl::StrCat(kPropertiesFolder, "/", kPropertiesFile)});
  // Without a class, Spark looks for one in the jar's manifest.
  const bool names_its_class = in.language == Language::kJvm && in.main_class.empty() && !in.main_resource.empty();
  if (!names_its_class) words.insert(words.end(), {"--class", in.main_class});
  words.push_back(in.main_resource.empty() ? "spark-internal" : in.main_resource);
  words.insert(words.end(), in.arguments.begin(), in.arguments.end());
  for (std::string& word : words) draft.container["args"].push_back(std::move(word));
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
