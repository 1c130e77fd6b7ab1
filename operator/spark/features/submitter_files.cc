// What spark-submit would take from its own machine. An operator must not do that for a manifest.

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "operator/base/manifest_file.h"
#include "operator/base/names.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {
namespace {

bool IsOnSubmitter(std::string_view uri) {
  const size_t end = uri.find_first_of(":/");
  return end == std::string_view::npos || uri[end] == '/' || absl::StartsWithIgnoreCase(uri, "file:");
}

std::string NotUploaded(std::string_view uri) {
  return absl::StrCat("\"", uri, "\" would be a file of the operator's; use local:// for a path in the image, a ",
                      "remote address such as s3a://, or kubectl spark submit, which sends it along");
}

}  // namespace

absl::Status MountSubmittedFiles(Draft& draft) {
  if (!draft.conf.Has(kSubmittedFilesProperty)) return absl::OkStatus();
  const std::string map = draft.conf.Get(kSubmittedFilesProperty);
  if (!IsDnsSubdomain(map)) return draft.conf.Error(kSubmittedFilesProperty, "must be the name of a ConfigMap");
  draft.Mount("submitted-files", kSubmittedFolder, "configMap", Fields({{"name", map}}));
  return absl::OkStatus();
}

absl::Status RefuseSubmitterFiles(Draft& draft) {
  const auto is_missing = [&](std::string_view uri) {
    const bool is_mounted = draft.conf.Has(kSubmittedFilesProperty) &&
                            absl::StripPrefix(uri, "file://").starts_with(absl::StrCat(kSubmittedFolder, "/"));
    return IsOnSubmitter(uri) && !is_mounted;
  };
  // First, since it is in spark.jars too.
  const std::string& main = draft.in.main_resource;
  if (!main.empty() && is_missing(main)) {
    if (draft.in.language == Language::kJvm) return Invalid(draft.in.main_resource_field, ": ", NotUploaded(main));
    draft.warnings.push_back(absl::StrCat(draft.in.main_resource_field, ": \"", main,
                                          "\" is looked for in the image; write local:// if it is there, or send it "
                                          "along with kubectl spark submit"));
  }
  for (const char* key :
       {"spark.jars", "spark.files", "spark.archives", "spark.submit.pyFiles", "spark.kerberos.keytab"}) {
    for (const std::string& uri : draft.conf.List(key)) {
      if (is_missing(uri)) return draft.conf.Error(key, NotUploaded(uri));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReadNamedFile(const Draft& draft, std::string_view key, std::string_view instead) {
  const std::string uri = draft.conf.Get(key);
  if (!IsOnSubmitter(uri)) return draft.conf.Error(key, absl::StrCat("would be fetched by the operator; ", instead));
  if (!draft.read_template) return draft.conf.Error(key, absl::StrCat("would be read by the operator; ", instead));
  absl::StatusOr<std::string> text = draft.read_template(std::string(absl::StripPrefix(uri, "file:")));
  if (!text.ok()) return draft.conf.Error(key, absl::StrCat(text.status().message(), "; or ", instead));
  return text;
}

absl::StatusOr<Json> ParseNamedObject(const Draft& draft, std::string_view key, const std::string& text) {
  absl::StatusOr<Json> object = ReadOneObject(text);
  return object.ok() ? std::move(object) : draft.conf.Error(key, object.status().message());
}

}  // namespace spark_operator::spark
