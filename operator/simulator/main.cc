// simulator COUNT [FIRST_SEED [TRACE_LINES]]: runs so many seeds, and prints the first few that fail.
// simulator serve: answers requests from standard input as the API server in memory does, for the contract tests.

#include <iostream>
#include <span>

#include "absl/strings/numbers.h"
#include "absl/time/clock.h"
#include "operator/simulator/api_server.h"
#include "operator/simulator/simulation.h"

namespace spark_operator::simulator {
namespace {

// Each line is {"method", "target", "body"}, and gets one with {"code", "body"}. A watch's body lists the events so
// far.
int Serve() {
  ApiServer server(absl::Now);
  for (std::string line; std::getline(std::cin, line);) {
    const Json request = ParseJson(line).value_or(Json());
    const Call call = {Text(At(request, "method")), Target::Parse(Text(At(request, "target"))), At(request, "body")};
    Json reply = {{"code", 200}, {"body", Json::array()}};
    if (call.target.query.contains("watch")) {
      const auto events = std::make_shared<Json>(Json::array());
      server.Watch(call.target, [events](const std::string& event) {
        events->push_back(ParseJson(event).value());
        return true;
      });
      reply["body"] = *events;
    } else {
      const kube::Response response = server.Handle(call);
      reply = {{"code", response.code}, {"body", ParseJson(response.body).value()}};
    }
    std::cout << Dump(reply) << '\n' << std::flush;
  }
  return 0;
}

int RunSeeds(uint64_t count, uint64_t first, size_t trace_lines) {
  constexpr uint64_t kMostFailures = 5;
  uint64_t failures = 0;
  uint64_t requests = 0;
  uint64_t seed = first;
  for (; seed < first + count && failures < kMostFailures; ++seed) {
    const Result result = Simulate(seed, trace_lines);
    requests += result.requests;
    if (result.violation.empty()) continue;
    ++failures;
    std::cout << "Seed " << seed << " fails: " << result.violation << '\n' << result.trace << std::flush;
  }
  std::cout << "Seeds " << first << " to " << seed - 1 << ": " << failures << " failed, in " << requests
            << " requests\n";
  return failures == 0 ? 0 : 1;
}

int Main(std::span<char*> arguments) {
  if (arguments.size() == 1 && std::string_view(arguments[0]) == "serve") return Serve();
  uint64_t numbers[] = {0, 0, 40};
  bool is_valid = !arguments.empty() && arguments.size() <= std::size(numbers);
  for (size_t i = 0; is_valid && i < arguments.size(); ++i) is_valid = absl::SimpleAtoi(arguments[i], &numbers[i]);
  if (is_valid && numbers[0] > 0) return RunSeeds(numbers[0], numbers[1], numbers[2]);
  std::cerr << "Usage: simulator COUNT [FIRST_SEED [TRACE_LINES]], or simulator serve\n";
  return 2;
}

}  // namespace
}  // namespace spark_operator::simulator

int main(int count, char** arguments) {
  return spark_operator::simulator::Main(std::span(arguments, count).subspan(1));
}
