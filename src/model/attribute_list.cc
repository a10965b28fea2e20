#include "model/attribute_list.h"

#include <cfloat>
#include <cmath>

#include "model/refusal.h"

namespace weebill {
namespace {

[[noreturn]] void refuse_range(const char* name) { refuse("its attribute ", name, " is out of range"); }

}  // namespace

double AttributeList::exchange(const char* name, double own) {
  if (!fills_) {
    numbers_.push_back(own);
    names.push_back(name);
  }
  if (next_ < numbers_.size()) return numbers_[next_++];
  if (next_ < fewest_) refuse("it lacks the attribute ", name);
  return 0;
}

int64_t AttributeList::exchange_whole(const char* name, int64_t own, int64_t lowest, int64_t highest) {
  const double number = exchange(name, static_cast<double>(own));
  if (!(number >= static_cast<double>(lowest) && number <= static_cast<double>(highest) &&
        number == std::floor(number)))
    refuse_range(name);
  return static_cast<int64_t>(number);
}

void AttributeList::operator()(const char* name, float& field) {
  const double number = exchange(name, field);
  if (std::isfinite(number) && std::abs(number) > FLT_MAX) refuse_range(name);
  field = static_cast<float>(number);
}

std::vector<double> AttributeList::finish() {
  if (next_ != numbers_.size()) unsupported("it has more attributes than this Weebill knows");
  while (numbers_.size() > fewest_ && numbers_.back() == 0) numbers_.pop_back();
  return std::move(numbers_);
}

}  // namespace weebill
