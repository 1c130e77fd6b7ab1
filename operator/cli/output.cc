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

absl::Status PrintApplications(std::span<const Application> applications, std::string_view format, bool as_list) {
  std::string names;
  Json items = Json::array();
  for (const Application& application : applications) {
    absl::StrAppend(&names, application.FullName(), "\n");
    items.push_back(application.object);
    items.back()["metadata"].erase("managedFields");
  }
  if (format == "name") return Print(names);
  const Json whole = as_list ? Json{{"apiVersion", "v1"}, {"kind", "List"}, {"items", items}} : items.front();
  return Print(format == "json" ? IndentedJson(whole) : WriteYaml(whole));
}

}  // namespace spark_operator::cli
