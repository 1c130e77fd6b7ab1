// Every property that spark-submit reads to launch a driver on Kubernetes, and what becomes of it here.
#pragma once

#include <string>
#include <string_view>

namespace spark_operator::spark {

struct SubmissionKey {
  enum class Use { kSupported, kFromSpark4, kNoEffect, kRefused };

  std::string_view key;  // "K." stands for "spark.kubernetes.", and a final "*" for any ending.
  Use use;
  std::string_view note;
};

// Null for a property that only the running driver reads.
const SubmissionKey* FindSubmissionKey(std::string_view key);

// What is wrong with a key that looks mistyped. Empty if nothing is.
std::string SuspectKey(std::string_view key, std::string_view spark_version);

// The tables in docs/spark-properties.md.
std::string SubmissionKeyReference();

}  // namespace spark_operator::spark
