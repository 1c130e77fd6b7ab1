// Commits the fault that its argument names, to prove that the sanitizers are switched on.

#include <climits>
#include <string_view>
#include <vector>

int main(int argc, char** argv) {
  const std::string_view fault = argc > 1 ? argv[1] : "";
  if (fault == "heap-overflow") {
    const std::vector<int> numbers(argc);
    return *(numbers.data() + argc);
  }
  if (fault == "signed-overflow") {
    const volatile int largest = INT_MAX;
    return largest + argc;
  }
  return 0;
}
