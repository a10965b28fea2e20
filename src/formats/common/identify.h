#pragma once

#include <cstdint>
#include <string_view>

namespace weebill::formats {

enum class Format : uint8_t { kNative, kTflite, kOnnx, kCaffe, kGraphDef };

/// By its content. It refuses a file that is none of them. One that only begins as a model counts as that.
Format identify(std::string_view bytes);

}  // namespace weebill::formats
