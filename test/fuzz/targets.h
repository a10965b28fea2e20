// What the fuzzers do with an input. A refusal is fine: only a crash, a leak, a hang or a sanitizer's report is a
// finding.
#pragma once

#include <string_view>

namespace weebill::test {

/// `format` is onnx, tflite, caffe, graphdef, weebill, npy, npz, photo, or list for the text of labels, samples and
/// truths. A file of another format is ignored.
void fuzz(std::string_view format, std::string_view file);

}  // namespace weebill::test
