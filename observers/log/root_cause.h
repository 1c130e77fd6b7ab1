// Why a job failed, from the end of its log. Records in JSON must have been turned into text first.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace spark_operator::observers {

struct RootCause {
  enum class Kind {
    kException,
    kDriverHeapFull,
    kExecutorHeapFull,
    kExecutorLost,      // For another reason, or one that the driver does not know.
    kExecutorsRefused,  // The driver's account may not handle pods.
    kLastOutput,        // No exception ended the job. The text of sys.exit() comes as this.
  };

  Kind kind = Kind::kException;
  std::string text;  // One line, of bounded length.
};

// An exception that was caught and logged does not count.
std::optional<RootCause> FindRootCause(std::string_view driver_log, int exit_code);

// An executor logs even the exception that ends it, so here the last one counts. Empty if there is none.
std::string FindLastException(std::string_view executor_log);

// The API server's words, the last time that it refused the driver an executor. Empty if it has not.
std::string FindExecutorRefusal(std::string_view driver_log);

}  // namespace spark_operator::observers
