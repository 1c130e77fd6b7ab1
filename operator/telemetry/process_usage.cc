#include "operator/telemetry/process_usage.h"

#include <sys/resource.h>
#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <fstream>

namespace spark_operator {
namespace {

const absl::Time kStarted = absl::FromTimeT(std::time(nullptr));

}  // namespace

ProcessUsage ReadProcessUsage() {
  ProcessUsage usage{.started = kStarted};
  if (timespec cpu{}; clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu) == 0) usage.cpu = absl::DurationFromTimespec(cpu);
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) usage.max_files = files.rlim_cur;
  std::ifstream("/proc/self/statm") >> usage.virtual_bytes >> usage.resident_bytes;
  usage.virtual_bytes *= getpagesize();
  usage.resident_bytes *= getpagesize();
  std::error_code error;
  for (std::filesystem::directory_iterator file("/proc/self/fd", error); file != end(file); file.increment(error)) {
    ++usage.open_files;
  }
  return usage;
}

}  // namespace spark_operator
