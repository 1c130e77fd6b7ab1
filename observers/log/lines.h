// The lines of a driver's or an executor's log, where Spark's logger, the JVM and the job all write.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spark_operator::observers {

using Lines = std::span<const std::string_view>;

std::vector<std::string_view> SplitLines(std::string_view log);

// A logger's record: a time, and then a level.
bool IsLogRecord(std::string_view line);
// A log record or a notice. These go to another stream than the job's output, so they may stand between any of its
// lines.
bool IsFromSpark(std::string_view line);
bool IsIndented(std::string_view line);
// "at ..." or "... 12 more" in a JVM's stack trace.
bool IsJvmFrame(std::string_view line);

// The lines up to the first log record.
Lines UntilLogRecord(Lines lines);

// The last line that the job itself printed, or the empty string. Stack traces and the JVM's notices do not count.
std::string_view LastOutput(Lines lines);

// Cuts text that is longer than `length` bytes, though never inside a UTF-8 character.
std::string Clipped(std::string_view text, size_t length = 400);

}  // namespace spark_operator::observers
