// render and validate: reporting on the files.

#include <algorithm>
#include <iostream>

#include "operator/base/manifest_file.h"
#include "operator/base/status.h"
#include "operator/base/yaml.h"
#include "operator/cli/commands.h"
#include "operator/cli/setup.h"
#include "operator/manifest/checker.h"
#include "operator/manifest/paths.h"
#include "operator/report/terminal.h"

namespace spark_operator::cli {
namespace {

struct Totals {
  std::vector<Json> objects;
  int resources = 0;
  int errors = 0;
  int warnings = 0;
  int unreadable = 0;
};

std::string Counted(int count, std::string_view noun) { return absl::StrCat(count, " ", noun, count == 1 ? "" : "s"); }

void Report(const std::string& file, const Diagnostic& diagnostic, Totals& totals) {
  ++(diagnostic.is_error ? totals.errors : totals.warnings);
  std::cerr << absl::StrCat(OnOneLine(file), ":", diagnostic.line,
                            diagnostic.is_error ? ": error: " : ": warning: ", OnOneLine(diagnostic.text), "\n");
}

void CountUnreadable(const absl::Status& error, Totals& totals) {
  ++totals.unreadable;
  std::cerr << "error: " << OnOneLine(error.message()) << "\n";
}

void CheckFile(const ManifestChecker& checker, const std::string& path, Totals& totals) {
  const absl::StatusOr<NamedBytes> file = ReadManifest(path);
  if (!file.ok()) return CountUnreadable(file.status(), totals);
  const std::string& name = file->name;
  for (const ParsedDocument& parsed : ReadDocuments(file->bytes)) {
    if (const auto* error = std::get_if<DocumentError>(&parsed)) {
      Report(name, {true, error->line, error->what()}, totals);
      continue;
    }
    Verdict verdict = checker.Check(std::get<Document>(parsed));
    for (const Diagnostic& diagnostic : verdict.diagnostics) Report(name, diagnostic, totals);
    totals.resources += verdict.resources;
    std::ranges::move(verdict.objects, std::back_inserter(totals.objects));
  }
}

absl::StatusOr<Totals> CheckFiles(const Arguments& arguments) {
  if (!arguments.Has("--filename")) return Invalid("-f is required: a file, a folder, or - for standard input");
  const std::string ns = arguments.Has("--namespace") ? arguments.Last("--namespace") : "default";
  RETURN_IF_ERROR(CheckNamespace(arguments));
  ASSIGN_OR_RETURN(const Config config, LoadSettings(arguments));
  const ManifestChecker checker(config.name, ns, TemplateReaderFor(config), config.kubeflow);
  Totals totals;
  for (const std::string& path : arguments.All("--filename")) {
    const absl::StatusOr<std::vector<std::string>> files = FilesAt(path);
    if (!files.ok()) CountUnreadable(files.status(), totals);
    for (const std::string& file : files.value_or(std::vector<std::string>())) CheckFile(checker, file, totals);
  }
  return totals;
}

std::string Summary(const Totals& totals) {
  return absl::StrCat(Counted(totals.resources, "resource"), ", ", Counted(totals.errors, "error"), ", ",
                      Counted(totals.warnings, "warning"));
}

absl::Status Conclude(const Totals& totals, const Arguments& arguments) {
  if (totals.unreadable > 0)
    return Invalid(Counted(totals.unreadable, "path"), " could not be read; ", Summary(totals));
  if (totals.errors > 0 || (totals.warnings > 0 && arguments.Has("--strict")))
    return absl::FailedPreconditionError(Summary(totals));
  // A check that passes must have checked something.
  if (totals.resources == 0)
    return absl::NotFoundError("the input holds no SparkApplication or other resource of Spark's");
  return absl::OkStatus();
}

}  // namespace

absl::Status Validate(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Totals totals, CheckFiles(arguments));
  RETURN_IF_ERROR(Conclude(totals, arguments));
  return Print(Summary(totals) + "\n");
}

absl::Status Render(const Arguments& arguments) {
  const std::string format = arguments.Has("--output") ? arguments.Last("--output") : "yaml";
  if (format != "yaml" && format != "json") return Invalid("--output is \"", format, "\", but must be yaml or json");
  ASSIGN_OR_RETURN(Totals totals, CheckFiles(arguments));
  // Nothing is printed after an error, so that a pipe never takes a part for the whole.
  RETURN_IF_ERROR(Conclude(totals, arguments));
  if (format == "json") {
    const Json list = {{"apiVersion", "v1"}, {"kind", "List"}, {"items", std::move(totals.objects)}};
    return Print(Indented(list));
  }
  std::string text;
  for (const Json& object : totals.objects) absl::StrAppend(&text, text.empty() ? "" : "---\n", WriteYaml(object));
  return Print(text);
}

}  // namespace spark_operator::cli
