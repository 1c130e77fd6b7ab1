// Python's tracebacks and the JVM's stack traces, each reduced to one line.
#pragma once

#include <optional>
#include <string>

#include "observers/log/lines.h"

namespace spark_operator::observers {

// The innermost cause of the JVM's stack trace in `trace`, whose first line names the outermost exception.
std::string DescribeJvmTrace(Lines trace);

struct Traceback {
  size_t begin = 0;      // The index of its first line.
  size_t exception = 0;  // The index of the line that names the exception.
  // Its outermost frame is a script's top level. Otherwise a function has caught it, or it is from a Python worker.
  bool is_from_top_level = false;
  std::string place;  // The innermost frame in the job's own code, as in "etl.py, line 3".
};

// In the order of the log. A syntax error in the main script counts too, though it has no heading.
std::vector<Traceback> FindTracebacks(Lines lines);

// The exception and its place. Where it only passes on one from a Python worker or from the JVM, that one is given.
std::string DescribeTraceback(Lines lines, const Traceback& traceback);

}  // namespace spark_operator::observers
