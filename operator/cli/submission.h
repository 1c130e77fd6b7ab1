// What `submit` is to create, from files or from spark-submit's flags. It needs no cluster.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "operator/base/manifest_file.h"
#include "operator/cli/arguments.h"
#include "operator/cli/create.h"
#include "operator/cli/spark_submit.h"
#include "operator/manifest/checker.h"

namespace spark_operator::cli {

struct Submission {
  std::vector<Json> config_maps;  // But for the applications' own files.
  std::vector<NewApplication> applications;
};

// The input, read once and not yet checked.
struct SubmitInput {
  struct Item {
    std::string file;
    ParsedDocument parsed;
  };
  std::vector<Item> items;                 // Of -f.
  std::optional<Translation> translation;  // Without -f.
  manifest::Checker checker;
  StringMap sizing;  // What the flags set in spec.sizing.

  // Those that it names, and `otherwise` if something names none.
  std::set<std::string> Namespaces(const std::string& otherwise) const;
};
// Prints the warnings about spark-submit's flags.
absl::StatusOr<SubmitInput> ReadSubmitInput(const Arguments& arguments);

// Prints each error and warning on standard error, and fails if there is an error. `ns` is for what names none.
absl::StatusOr<Submission> CheckSubmission(const Arguments& arguments, SubmitInput& input, const std::string& ns,
                                           const manifest::KnownPolicies& policies);

}  // namespace spark_operator::cli
