#include "operator/cli/output.h"

#include <iostream>

#include "absl/strings/str_cat.h"
#include "operator/base/yaml.h"
#include "operator/report/terminal.h"

namespace spark_operator::cli {

absl::Status Print(std::string_view text) {
  std::cout << text << std::flush;
  return std::cout ? absl::OkStatus() : absl::UnavailableError("cannot write to standard output");
}

void PrintNote(std::string_view text) { std::cerr << report::OnOneLine(text) << "\n"; }

std::string IndentedJson(const Json& value) { return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

absl::Status PrintObjects(const std::vector<Json>& objects, std::string_view format) {
  if (format == "json") return Print(IndentedJson({{"apiVersion", "v1"}, {"kind", "List"}, {"items", objects}}));
  std::string text;
  for (const Json& object : objects) absl::StrAppend(&text, text.empty() ? "" : "---\n", WriteYaml(object));
  return Print(text);
}

absl::Status PrintResources(std::span<const SparkResource> resources, std::string_view format, bool as_list) {
  std::string names;
  Json items = Json::array();
  for (const SparkResource& resource : resources) {
    absl::StrAppend(&names, resource.FullName(), "\n");
    items.push_back(resource.object);
    items.back()["metadata"].erase("managedFields");
  }
  if (format == "name") return Print(names);
  const Json whole = as_list ? Json{{"apiVersion", "v1"}, {"kind", "List"}, {"items", items}} : items.front();
  return Print(format == "json" ? IndentedJson(whole) : WriteYaml(whole));
}

}  // namespace spark_operator::cli
