#include "operator/cli/files/local_files.h"

#include <glob.h>

#include <algorithm>
#include <filesystem>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "operator/base/files.h"
#include "operator/base/properties.h"
#include "operator/base/status.h"
#include "operator/cli/files/zip.h"
#include "operator/spark/driver.h"
#include "operator/spark/objects.h"

namespace spark_operator::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t kConfigMapBytes = 1 << 20;
// A folder beyond these will not fit however well it packs, so it is not read.
constexpr size_t kMostUnpackedBytes = 16 << 20;
constexpr size_t kMostFolderEntries = 10'000;
constexpr const char* kPyFiles = "spark.submit.pyFiles";

constexpr std::string_view kSqlRunner =
#include "operator/cli/run_sql.inc"
    ;

absl::Status TooLarge(std::string_view what, size_t bytes) {
  return Invalid(what, " ", bytes, " bytes (", (bytes + 1023) / 1024, " KiB), and a ConfigMap holds 1 MiB. Put large ",
                 "files into the image and use local://, or name them by a remote address such as s3a://");
}

bool IsKeyCharacter(char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.'; }

std::string WithKeyCharacters(std::string name) {
  std::ranges::replace_if(name, std::not_fn(IsKeyCharacter), '_');
  return name;
}

// The files that a pattern such as lib/*.jar matches, sorted. Any other address stands for itself.
std::vector<std::string> ExpandPattern(const std::string& address) {
  const size_t alias = std::min(address.find('#'), address.size());
  const std::string pattern = LocalPathOf(address.substr(0, alias));
  std::error_code error;
  if (!IsLocalPath(address) || pattern.find_first_of("*?[") == std::string::npos || fs::exists(pattern, error))
    return {address};
  std::vector<std::string> files;
  glob_t found = {};
  glob(pattern.c_str(), 0, nullptr, &found);
  for (const char* path : std::span(found.gl_pathv, found.gl_pathc)) {
    if (fs::is_regular_file(path, error)) files.push_back(path + address.substr(alias));
  }
  globfree(&found);
  return files;
}

// Python's name for a folder, which may be given as "." or with a slash at its end.
std::string PackageName(const fs::path& folder) {
  std::error_code error;
  std::string name = WithKeyCharacters(fs::weakly_canonical(folder / ".", error).filename());
  std::ranges::replace(name, '.', '_');
  return name;
}

// A package goes in under its name. Any other folder goes in at the top as well, so that both `import lib.util` and
// `import util` work.
absl::StatusOr<std::string> ZipFolder(const fs::path& folder) {
  std::error_code error;
  const std::string top = PackageName(folder) + "/";
  const bool is_package = fs::exists(folder / "__init__.py", error);
  StringMap entries = {{top, ""}};
  size_t bytes = 0;
  for (fs::recursive_directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    const std::string name = at->path().filename();
    std::error_code broken_link;
    const bool is_folder = at->is_directory(broken_link);
    if (name.starts_with('.') || name == "__pycache__" || (!is_folder && !at->is_regular_file(broken_link))) {
      at.disable_recursion_pending();
      continue;
    }
    if (is_folder && at->is_symlink(broken_link)) return Invalid(at->path().string(), " is a link to a folder");
    if (!is_folder) bytes += at->file_size(broken_link);
    if (bytes > kMostUnpackedBytes || entries.size() > kMostFolderEntries)
      return TooLarge(folder.string() + " has at least", bytes);
    ASSIGN_OR_RETURN(const std::string content, is_folder ? std::string() : ReadFile(at->path()));
    const std::string path = at->path().lexically_relative(folder).string() + (is_folder ? "/" : "");
    entries[top + path] = content;
    if (!is_package) entries.emplace(path, content);
  }
  if (error) return Invalid("cannot read ", folder.string(), ": ", error.message());
  return Zip(entries);
}

absl::StatusOr<std::string> ReadLocalFile(const fs::path& path) {
  std::error_code error;
  const size_t bytes = fs::file_size(path, error);
  if (error == std::errc::no_such_file_or_directory)
    return Invalid("there is no file ", path.string(), " on this machine; use local:// for a path in the image");
  if (error) return Invalid("cannot read ", path.string(), ": ", error.message());
  if (bytes > kConfigMapBytes) return TooLarge(path.string() + " has", bytes);
  absl::StatusOr<std::string> content = ReadFile(path);
  return content.ok() ? std::move(content) : Invalid(content.status().message());
}

// The files so far. Each Add returns the address by which the driver finds that one.
struct Bundle {
  absl::StatusOr<std::string> Add(const std::string& name, std::string content) {
    if (!IsFileKey(name))
      return Invalid("the name \"", name, "\" may have only letters, digits, '-', '_' and '.'; rename the file");
    if (files.emplace(name, content).first->second != content)
      return Invalid("two different files are named ", name, "; the job gets all in one folder");
    return absl::StrCat("file://", spark::kSubmittedFolder, "/", name);
  }

  absl::StatusOr<std::string> AddFolder(const fs::path& folder) {
    ASSIGN_OR_RETURN(std::string zip, ZipFolder(folder));
    return Add(PackageName(folder) + ".zip", std::move(zip));
  }

  // `address` may end with #ALIAS.
  absl::StatusOr<std::string> AddDependency(std::string_view address, bool takes_folders) {
    const std::string_view alias = address.substr(std::min(address.find('#'), address.size()));
    const fs::path path = LocalPathOf(address.substr(0, address.size() - alias.size()));
    if (std::error_code error; fs::is_directory(path, error))
      return takes_folders ? AddFolder(path) : Invalid(path.string(), " is a folder, which only --py-files takes");
    ASSIGN_OR_RETURN(std::string content, ReadLocalFile(path));
    ASSIGN_OR_RETURN(const std::string mounted, Add(path.filename(), std::move(content)));
    return absl::StrCat(mounted, alias);
  }

  StringMap files;
};

absl::StatusOr<std::string> AddMainFolder(const fs::path& folder, apis::SubmitRequest& request, Bundle& bundle) {
  if (std::error_code error; !fs::exists(folder / "__main__.py", error))
    return Invalid(folder.string(), " has no __main__.py to run; name a script, and give the folder to --py-files");
  ASSIGN_OR_RETURN(const std::string zip, bundle.AddFolder(folder));
  std::string& libraries = request.conf[kPyFiles];
  absl::StrAppend(&libraries, libraries.empty() ? "" : ",", zip);
  const std::string package = PackageName(folder);
  return bundle.Add("run_" + package + ".py", absl::StrCat("import runpy\n\nrunpy.run_module(\"", package,
                                                           "\", run_name=\"__main__\", alter_sys=True)\n"));
}

absl::StatusOr<std::string> AddMainFile(apis::SubmitRequest& request, Bundle& bundle) {
  const fs::path path = LocalPathOf(request.main_file);
  std::error_code error;
  if (fs::is_directory(path, error)) return AddMainFolder(path, request, bundle);
  // Images have their own scripts there, and a plain path to one runs.
  if (path.lexically_normal().string().starts_with("/opt/") && !fs::exists(path, error)) return request.main_file;
  ASSIGN_OR_RETURN(std::string content, ReadLocalFile(path));
  const std::string ending = absl::AsciiStrToLower(path.extension().string());
  if (!std::ranges::contains(std::array{".py", ".sql", ".r", ".jar"}, ending))
    return Invalid(path.string(), " must end with .py, .sql, .R or .jar; a manifest goes after -f");
  if (content.empty()) return Invalid(path.string(), " is empty");
  if (ending == ".sql" && !IsUtf8(content)) return Invalid(path.string(), " must be saved as UTF-8");
  // Nothing opens the main file by its name, so any name will do.
  const std::string name = WithKeyCharacters(path.stem()) + (ending == ".r" ? ".R" : ending);
  ASSIGN_OR_RETURN(std::string address, bundle.Add(name, std::move(content)));
  return ending == ".sql" ? bundle.Add(name + ".py", std::string(kSqlRunner)) : address;
}

// YAML shows such text as it is.
bool IsPlainText(const std::string& content) {
  const auto is_unusual = [](char c) { return absl::ascii_iscntrl(c) && c != '\n' && c != '\t'; };
  return std::ranges::none_of(content, is_unusual) && !content.starts_with("\xEF\xBB\xBF") && IsUtf8(content);
}

}  // namespace

bool IsLocalPath(std::string_view address) {
  const size_t end = address.find_first_of(":/");
  return address != "spark-internal" &&
         (end == std::string_view::npos || address[end] == '/' || address.starts_with("file:"));
}

std::string LocalPathOf(std::string_view address) {
  if (!absl::ConsumePrefix(&address, "file://") && !absl::ConsumePrefix(&address, "file:")) return std::string(address);
  std::string path;
  for (size_t i = 0; i < address.size(); ++i) {
    std::string byte;
    const bool is_escape =
        address[i] == '%' && i + 2 < address.size() && absl::HexStringToBytes(address.substr(i + 1, 2), &byte);
    path += is_escape ? byte.front() : address[i];
    if (is_escape) i += 2;
  }
  return path;
}

bool IsFileKey(std::string_view name) {
  return std::ranges::all_of(name, IsKeyCharacter) && !name.starts_with("..") && name.size() <= 253;
}

bool IsUtf8(const std::string& content) { return ParseJson(Dump(content)).value_or(Json()) == content; }

absl::StatusOr<StringMap> TakeLocalFiles(apis::SubmitRequest& request, const StringMap& others,
                                         std::vector<std::string>& warnings) {
  constexpr std::pair<std::string_view, const char*> kLists[] = {
      {kPyFiles, "--py-files"}, {"spark.files", "--files"}, {"spark.jars", "--jars"}, {"spark.archives", "--archives"}};
  Bundle bundle;
  for (const auto& [name, content] : others) RETURN_IF_ERROR(bundle.Add(name, content).status());
  for (const auto& [key, flag] : kLists) {
    const auto list = request.conf.find(key);
    if (list == request.conf.end()) continue;
    std::vector<std::string> addresses;
    for (const std::string& given : ParseList(list->second)) {
      const std::vector<std::string> matches = ExpandPattern(given);
      if (matches.empty()) warnings.push_back(absl::StrCat(flag, ": no file matches ", given));
      addresses.append_range(matches);
    }
    for (std::string& address : addresses) {
      if (!IsLocalPath(address)) continue;
      const absl::StatusOr<std::string> mounted = bundle.AddDependency(address, key == kPyFiles);
      if (!mounted.ok()) return Within(flag, mounted.status());
      address = *mounted;
    }
    list->second = absl::StrJoin(addresses, ",");
    if (addresses.empty()) request.conf.erase(list);
  }
  if (IsLocalPath(request.main_file)) {
    ASSIGN_OR_RETURN(request.main_file, AddMainFile(request, bundle));
  }
  size_t bytes = 0;
  for (const auto& [name, content] : bundle.files) bytes += content.size();
  if (bytes > kConfigMapBytes) return TooLarge("the local files have", bytes);
  return std::move(bundle.files);
}

Json FilesConfigMap(std::string_view name, const StringMap& files) {
  Json map = spark::NewObject("ConfigMap", name);
  for (const auto& [key, content] : files) {
    if (IsPlainText(content)) {
      map["data"][key] = content;
    } else {
      map["binaryData"][key] = absl::Base64Escape(content);
    }
  }
  return map;
}

}  // namespace spark_operator::cli
