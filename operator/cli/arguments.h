// Parses the flags and operands of one command.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace spark_operator::cli {

struct Flag {
  std::string_view name;        // --name
  std::string_view short_name;  // -n, or empty.
  std::string_view value;       // The placeholder in the help, or empty for a switch.
  std::string_view help;        // Empty to leave it out of the help.
  bool takes_many = false;      // Bare words are its values too, so that -f *.yaml works.
  bool is_boolean = false;      // A switch that also takes =true or =false. Alone, its value is "true".
  bool may_be_empty = false;
  bool may_follow_operand = true;  // See TakeFlagsAfterFirstOperand.
};

// Where operands may stand. With kLast, the first operand ends the flags, as in spark-submit.
enum class Operands { kNone, kAnywhere, kLast };

class Arguments {
 public:
  using Values = std::map<std::string, std::vector<std::string>, std::less<>>;  // By the flag's long name.

  // Takes `--name value`, `--name=value`, `-n value` and `-nvalue`. Errors name the word at fault.
  static absl::StatusOr<Arguments> Parse(std::span<const Flag> flags, std::span<const std::string> words,
                                         Operands operands = Operands::kNone);

  // Reads the flags that directly follow the first operand. "--", or the first word that is none of them, ends that.
  // Of the short flags it takes only -n and -o, since the others are too likely to be meant for a job.
  absl::Status TakeFlagsAfterFirstOperand(std::span<const Flag> flags);

  // As if the flag had come last.
  void Set(const std::string& name, std::string value) { values_[name].push_back(std::move(value)); }

  bool Has(std::string_view name) const { return values_.contains(name); }
  std::vector<std::string> All(std::string_view name) const;
  // The last one given, or the empty string.
  std::string Last(std::string_view name) const;
  // Fails unless each of these boolean flags is absent, true or false.
  absl::Status CheckSwitches(std::initializer_list<std::string_view> names) const;
  bool IsOn(std::string_view name, bool otherwise = false) const {
    return Has(name) ? Last(name) == "true" : otherwise;
  }
  const std::vector<std::string>& operands() const { return operands_; }
  bool has_separator() const { return has_separator_; }  // "--" was given.
  const Values& values() const { return values_; }

 private:
  std::vector<std::string> operands_;
  bool has_separator_ = false;
  Values values_;
};

}  // namespace spark_operator::cli
