// Preloaded into an operator, this moves its wall clock by the seconds in the file that CLOCK_SHIFT_FILE names.

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <ctime>

extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  if (clock != CLOCK_REALTIME) return result;
  const int file = open(getenv("CLOCK_SHIFT_FILE"), O_RDONLY);
  int64_t seconds = 0;
  if (read(file, &seconds, sizeof seconds) == sizeof seconds) time->tv_sec += seconds;
  close(file);
  return result;
}
