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
  std::snprintf(error_sentence, kErrorCapacity, "%.200s: %.1840s", context, sentence);
}

const char* last_error() {
  // A sentence may quote a model's names, which must not reach a terminal as control codes.
  for (auto* byte = reinterpret_cast<unsigned char*>(error_sentence); *byte != 0; ++byte) {
    if (byte[0] == 0xC2 && byte[1] >= 0x80 && byte[1] < 0xA0) byte[0] = byte[1] = '?';
    if (*byte < ' ' || *byte == 0x7F) *byte = '?';
  }
  return error_sentence;
}

}  // namespace weebill
