// Early returns for absl::Status, in plain functions and in coroutines.
#pragma once

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

#define STATUS_JOIN_TOKENS(a, b) a##b
#define STATUS_UNIQUE_NAME(line) STATUS_JOIN_TOKENS(status_or_, line)
// NOLINTBEGIN(bugprone-macro-parentheses): a keyword and a declaration cannot be parenthesised.
#define STATUS_LEAVE_IF_ERROR(leave, ...)                             \
  do {                                                                \
    if (absl::Status error = (__VA_ARGS__); !error.ok()) leave error; \
  } while (false)
#define STATUS_ASSIGN_OR_LEAVE(leave, result, target, ...) \
  auto result = (__VA_ARGS__);                             \
  if (!result.ok()) leave result.status();                 \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define RETURN_IF_ERROR(...) STATUS_LEAVE_IF_ERROR(return, __VA_ARGS__)
#define CO_RETURN_IF_ERROR(...) STATUS_LEAVE_IF_ERROR(co_return, __VA_ARGS__)
#define ASSIGN_OR_RETURN(target, ...) STATUS_ASSIGN_OR_LEAVE(return, STATUS_UNIQUE_NAME(__LINE__), target, __VA_ARGS__)
#define CO_ASSIGN_OR_RETURN(target, ...) \
  STATUS_ASSIGN_OR_LEAVE(co_return, STATUS_UNIQUE_NAME(__LINE__), target, __VA_ARGS__)

namespace spark_operator {

template <typename... Parts>
absl::Status Invalid(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

// Puts "context: " before an error's message, and keeps its code and payloads.
inline absl::Status Within(std::string_view context, const absl::Status& error) {
  if (error.ok()) return error;
  absl::Status result(error.code(), absl::StrCat(context, ": ", error.message()));
  error.ForEachPayload([&](std::string_view key, const absl::Cord& value) { result.SetPayload(key, value); });
  return result;
}

}  // namespace spark_operator
