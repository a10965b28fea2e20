#include "base/status.h"

#include <cstdarg>
#include <cstdio>
#include <cstring>

namespace weebill {
namespace {

thread_local char error_sentence[kErrorCapacity];

}  // namespace

Status fail(Status status, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(error_sentence, kErrorCapacity, format, arguments);
  va_end(arguments);
  return status;
}

Status invalid(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(error_sentence, kErrorCapacity, format, arguments);
  va_end(arguments);
  return xnn_status_invalid_parameter;
}

void add_error_context(const char* context) {
  char sentence[kErrorCapacity];
  std::memcpy(sentence, error_sentence, kErrorCapacity);
  std::snprintf(error_sentence, kErrorCapacity, "%.80s: %.400s", context, sentence);
}

const char* last_error() { return error_sentence; }

}  // namespace weebill
