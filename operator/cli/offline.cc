// render and validate: finding the files, and reporting on them.

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "operator/base/files.h"
#include "operator/base/manifest_file.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/base/yaml.h"
#include "operator/cli/commands.h"
#include "operator/cli/manifest_check.h"
#include "operator/cli/setup.h"

namespace spark_operator::cli {
namespace {

namespace fs = std::filesystem;

struct Totals {
  std::vector<Json> objects;
  int resources = 0;
  int errors = 0;
  int warnings = 0;
  int unreadable = 0;
};

std::string Counted(int count, std::string_view noun) { return absl::StrCat(count, " ", noun, count == 1 ? "" : "s"); }

// A manifest's text must not forge a line of the report, or steer a terminal.
std::string OnOneLine(std::string_view text) {
  constexpr size_t kLongest = 1000;
  std::string line;
  for (const char c : text.substr(0, kLongest))
    line += absl::ascii_iscntrl(c) ? absl::CEscape({&c, 1}) : std::string(1, c);
  return text.size() > kLongest ? line + "..." : line;
}

void Report(const std::string& file, const Diagnostic& diagnostic, Totals& totals) {
  ++(diagnostic.is_error ? totals.errors : totals.warnings);
  std::cerr << absl::StrCat(OnOneLine(file), ":", diagnostic.line,
                            diagnostic.is_error ? ": error: " : ": warning: ", OnOneLine(diagnostic.text), "\n");
}

// A file stands for itself. A folder stands for the manifests at any depth in it, hidden ones aside, by name.
absl::StatusOr<std::vector<std::string>> FilesAt(const std::string& path) {
  std::error_code error;
  if (path == "-" || !fs::is_directory(path, error)) return std::vector{path};
  std::vector<std::string> files;
  for (fs::recursive_directory_iterator entry(path, error); !error && entry != fs::end(entry); entry.increment(error)) {
    const std::string ending = absl::AsciiStrToLower(entry->path().extension().string());
    if (std::error_code dangling; entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if ((ending == ".yaml" || ending == ".yml" || ending == ".json") && entry->is_regular_file(dangling)) {
      files.push_back(entry->path());
    }
  }
  if (error) return Invalid("cannot read ", path, ": ", error.message());
  std::ranges::sort(files);
  return files;
}

void CountUnreadable(const absl::Status& error, Totals& totals) {
  ++totals.unreadable;
  std::cerr << "error: " << OnOneLine(error.message()) << "\n";
}

void CheckFile(const ManifestChecker& checker, const std::string& path, Totals& totals) {
  const absl::StatusOr<std::string> bytes = path == "-" ? ReadStandardInput() : ReadFile(path);
  if (!bytes.ok()) return CountUnreadable(bytes.status(), totals);
  const std::string name = path == "-" ? "<stdin>" : path;
  for (const ParsedDocument& parsed : ReadDocuments(*bytes)) {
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
  if (!IsDnsLabel(ns)) return Invalid("--namespace \"", ns, "\" is not the name of a namespace");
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
    return Print(list.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  }
  std::string text;
  for (const Json& object : totals.objects) absl::StrAppend(&text, text.empty() ? "" : "---\n", WriteYaml(object));
  return Print(text);
}

}  // namespace spark_operator::cli
