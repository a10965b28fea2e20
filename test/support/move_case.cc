#include "test/support/move_case.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "bench/support/shape.h"

namespace weebill::test {
namespace {

using Sizes = std::vector<size_t>;

constexpr uint8_t kPaddingValue[] = {0xA1, 0xB2, 0xC3, 0xD4};

/// Picks from functions for 1, 2, 4 and 8 bytes. A list may skip to its last.
template <class Function>
Function for_width(size_t bytes, std::initializer_list<Function> functions) {
  return functions.begin()[std::min<size_t>(std::countr_zero(bytes), functions.size() - 1)];
}

bool has_strides(MoveKind kind) { return kind == MoveKind::kCopy || kind == MoveKind::kShuffle; }

/// Mostly short axes, and up to two long ones, so that whole tiles and several tasks come up.
Sizes draw_shape(Random& random, size_t rank) {
  Sizes shape(rank);
  for (size_t& length : shape) length = random.between(1, rank > 4 ? 2 : 4);
  for (int i = 0; i < 2; ++i) shape[random.between(0, rank - 1)] = random.between(1, random.pick<size_t>({9, 70}));
  return shape;
}

Sizes output_shape(const MoveCase& c) {
  Sizes shape = c.shape;
  const size_t block = c.first.empty() ? 0 : c.first[0];
  if (c.kind == MoveKind::kShuffle) return {shape[0], shape[2], shape[1]};
  if (c.kind == MoveKind::kSpaceToDepth)
    return {shape[0], shape[1] / block, shape[2] / block, shape[3] * block * block};
  if (c.kind >= MoveKind::kDepthToSpace)
    return {shape[0], shape[1] * block, shape[2] * block, shape[3] / block / block};
  for (size_t i = 0; i < shape.size(); ++i) {
    if (c.kind == MoveKind::kTranspose) shape[i] = c.shape[c.first[i]];
    if (c.kind == MoveKind::kSlice) shape[i] = c.second[i] != 0 ? c.second[i] : shape[i] - c.first[i];
    if (c.kind == MoveKind::kPad) shape[i] += c.first[i] + c.second[i];
  }
  return shape;
}

/// The input element that goes to the output's index `to`, or SIZE_MAX for padding.
size_t source_of(const MoveCase& c, const size_t* to) {
  const Sizes& shape = c.shape;
  if (c.kind == MoveKind::kCopy) return to[0] * c.first[0] + to[1];
  if (c.kind == MoveKind::kShuffle) return to[0] * c.first[0] + to[2] * shape[2] + to[1];
  if (c.kind >= MoveKind::kDepthToSpace) {
    const size_t block = c.first[0];
    size_t y = to[1] / block;
    size_t x = to[2] / block;
    size_t channel = (to[1] % block * block + to[2] % block) * (shape[3] / block / block) + to[3];
    if (c.kind == MoveKind::kNchwDepthToSpace) return ((to[0] * shape[3] + channel) * shape[1] + y) * shape[2] + x;
    if (c.kind == MoveKind::kSpaceToDepth) {
      y = to[1] * block + to[3] / shape[3] / block;
      x = to[2] * block + to[3] / shape[3] % block;
      channel = to[3] % shape[3];
    }
    return ((to[0] * shape[1] + y) * shape[2] + x) * shape[3] + channel;
  }
  size_t from[XNN_MAX_TENSOR_DIMS];
  for (size_t i = 0; i < shape.size(); ++i) {
    if (c.kind == MoveKind::kTranspose) {
      from[c.first[i]] = to[i];
    } else {
      from[i] = c.kind == MoveKind::kSlice ? to[i] + c.first[i] : to[i] - c.first[i];
    }
  }
  size_t source = 0;
  for (size_t i = 0; i < shape.size(); ++i) {
    if (from[i] >= shape[i]) return SIZE_MAX;
    source = source * shape[i] + from[i];
  }
  return source;
}

}  // namespace

MoveCase MoveCase::draw(Random& random, MoveKind kind) {
  MoveCase c = {kind, random.pick<size_t>({1, 2, 4}), {}, {}};
  if (kind == MoveKind::kTranspose && random.one_in(4)) c.element_bytes = 8;
  if (kind == MoveKind::kShuffle && c.element_bytes == 2) c.element_bytes = 1;
  if (kind == MoveKind::kNchwDepthToSpace && c.element_bytes == 1) c.element_bytes = 2;
  const auto sometimes = [&](size_t most) { return random.one_in(2) ? 0 : random.between(0, most); };

  if (has_strides(kind)) {
    c.shape = {random.between(1, 9), random.between(1, 70)};
    if (kind == MoveKind::kShuffle) c.shape.insert(c.shape.begin() + 1, random.between(2, 18));
    const size_t row = elements_in(c.shape) / c.shape[0];
    c.first = {row + sometimes(5), row + sometimes(5)};
  } else if (kind >= MoveKind::kDepthToSpace) {
    const size_t block = random.between(2, 4);
    const size_t side = kind == MoveKind::kSpaceToDepth ? block : 1;
    c.shape = {random.between(1, 2), side * random.between(1, 4), side * random.between(1, 20),
               block * block / side / side * random.pick<size_t>({1, 2, 3, 4, 19})};
    c.first = {block};
  } else {
    c.shape = draw_shape(random, random.between(1, XNN_MAX_TENSOR_DIMS));
    for (size_t i = 0; i < c.shape.size(); ++i) {
      if (kind == MoveKind::kTranspose) {
        c.first.push_back(i);
        std::swap(c.first[i], c.first[random.between(0, i)]);
      } else if (kind == MoveKind::kSlice) {
        c.first.push_back(sometimes(c.shape[i] - 1));
        c.second.push_back(c.shape[i] - c.first[i] - sometimes(c.shape[i] - c.first[i] - 1));
        if (c.second[i] == c.shape[i] && random.one_in(4)) c.second[i] = 0;
      } else {
        c.first.push_back(sometimes(c.shape.size() > 3 ? 1 : 5));
        c.second.push_back(sometimes(c.shape.size() > 3 ? 1 : 5));
      }
    }
  }
  return c;
}

Refusal MoveCase::spoil(Random& random) {
  constexpr xnn_status kUnsupported = xnn_status_unsupported_parameter;
  const size_t axis = random.between(0, shape.size() - 1);
  const size_t choice = random.between(0, 3);
  if (has_strides(kind)) {
    if (kind == MoveKind::kShuffle && choice >= 2) {
      shape[choice - 1] = 3 - choice;
      return {choice == 2 ? "groups is 1" : "group_channels is 0"};
    }
    first[choice % 2] = elements_in(shape) / shape[0] - 1;
    return {choice % 2 == 0 ? "input_stride is" : "output_stride is"};
  }
  if (kind >= MoveKind::kDepthToSpace) {
    const size_t spoiled = random.between(1, 3);
    if (choice == 0) {
      first[0] = 1;
      return {"block_size is 1"};
    }
    if (choice == 1) {
      shape[spoiled] = 0;
      return {spoiled == 1 ? "input_height is 0" : spoiled == 2 ? "input_width is 0" : "input_channels is 0"};
    }
    ++shape[kind == MoveKind::kSpaceToDepth ? choice - 1 : 3];
    return {"not a multiple of block_size"};
  }
  if (choice == 0 || kind == MoveKind::kPad) {
    for (Sizes* sizes : {&shape, &first, &second}) sizes->resize(XNN_MAX_TENSOR_DIMS + 1, 1);
    return {"num_dims is 7", kind == MoveKind::kTranspose ? xnn_status_invalid_parameter : kUnsupported};
  }
  if (kind == MoveKind::kTranspose) {
    first[axis] = choice == 1 || axis == 0 ? shape.size() : first[0];
    return {"output_perm["};
  }
  if (choice == 1) {
    first[axis] = shape[axis];
  } else {
    second[axis] = shape[axis] - first[axis] + 1;
  }
  return {"offsets[", kUnsupported};
}

std::string MoveCase::describe() const {
  std::string text =
      "kind " + std::to_string(static_cast<int>(kind)) + " of " + std::to_string(element_bytes) + " bytes";
  for (const Sizes* sizes : {&shape, &first, &second}) {
    text += ';';
    for (const size_t size : *sizes) text.append(" ").append(std::to_string(size));
  }
  return text;
}

size_t MoveCase::input_bytes() const {
  const size_t count = elements_in(shape);
  return (has_strides(kind) && count != 0 ? (shape[0] - 1) * first[0] + count / shape[0] : count) * element_bytes;
}

std::vector<uint8_t> MoveCase::expected(const uint8_t* input) const {
  const Sizes lengths = output_shape(*this);
  const size_t count = elements_in(lengths);
  if (count == 0) return {};
  const size_t row = has_strides(kind) ? count / shape[0] : count;
  const size_t stride = has_strides(kind) ? first[1] : count;
  std::vector<uint8_t> output(((count / row - 1) * stride + row) * element_bytes);
  size_t to[XNN_MAX_TENSOR_DIMS] = {};
  for (size_t index = 0; index < count; ++index) {
    const size_t source = source_of(*this, to);
    std::copy_n(source == SIZE_MAX ? kPaddingValue : input + source * element_bytes, element_bytes,
                &output[(index / row * stride + index % row) * element_bytes]);
    for (size_t axis = lengths.size(); axis-- > 0; to[axis] = 0) {
      if (++to[axis] < lengths[axis]) break;
    }
  }
  return output;
}

Sizes MoveCase::expected_size() const {
  if (kind < MoveKind::kDepthToSpace) return {};
  const Sizes lengths = output_shape(*this);
  return {lengths.begin() + 1, lengths.end()};
}

xnn_status MoveCase::create(Library library, xnn_operator_t* op) const {
  switch (kind) {
    case MoveKind::kCopy:
      return for_width(element_bytes, {XNN(library, xnn_create_copy_nc_x8), XNN(library, xnn_create_copy_nc_x16),
                                       XNN(library, xnn_create_copy_nc_x32)})(0, op);
    case MoveKind::kShuffle:
      return for_width(element_bytes, {XNN(library, xnn_create_channel_shuffle_nc_x8),
                                       XNN(library, xnn_create_channel_shuffle_nc_x32)})(shape[1], shape[2], first[0],
                                                                                         first[1], 0, op);
    case MoveKind::kTranspose:
      return for_width(element_bytes,
                       {XNN(library, xnn_create_transpose_nd_x8), XNN(library, xnn_create_transpose_nd_x16),
                        XNN(library, xnn_create_transpose_nd_x32), XNN(library, xnn_create_transpose_nd_x64)})(0, op);
    case MoveKind::kSlice:
      return for_width(element_bytes, {XNN(library, xnn_create_slice_nd_x8), XNN(library, xnn_create_slice_nd_x16),
                                       XNN(library, xnn_create_slice_nd_x32)})(0, op);
    case MoveKind::kPad:
      return for_width(element_bytes,
                       {XNN(library, xnn_create_constant_pad_nd_x8), XNN(library, xnn_create_constant_pad_nd_x16),
                        XNN(library, xnn_create_constant_pad_nd_x32)})(kPaddingValue, 0, op);
    case MoveKind::kDepthToSpace:
      return for_width(element_bytes, {XNN(library, xnn_create_depth_to_space_nhwc_x8),
                                       XNN(library, xnn_create_depth_to_space_nhwc_x16),
                                       XNN(library, xnn_create_depth_to_space_nhwc_x32)})(first[0], 0, op);
    case MoveKind::kNchwDepthToSpace:
      return for_width(element_bytes / 2, {XNN(library, xnn_create_depth_to_space_nchw2nhwc_x16),
                                           XNN(library, xnn_create_depth_to_space_nchw2nhwc_x32)})(first[0], 0, op);
    case MoveKind::kSpaceToDepth:
      return for_width(element_bytes, {XNN(library, xnn_create_space_to_depth_nhwc_x8),
                                       XNN(library, xnn_create_space_to_depth_nhwc_x16),
                                       XNN(library, xnn_create_space_to_depth_nhwc_x32)})(first[0], 0, op);
  }
  std::abort();
}

xnn_status MoveCase::reshape(Library library, xnn_operator_t op, Sizes* size) const {
  const bool reports = size != nullptr && kind >= MoveKind::kDepthToSpace;
  if (reports) size->resize(3);
  size_t* height = reports ? size->data() : nullptr;
  size_t* width = reports ? height + 1 : nullptr;
  size_t* channels = reports ? height + 2 : nullptr;
  switch (kind) {
    case MoveKind::kCopy:
      return for_width(element_bytes, {XNN(library, xnn_reshape_copy_nc_x8), XNN(library, xnn_reshape_copy_nc_x16),
                                       XNN(library, xnn_reshape_copy_nc_x32)})(op, shape[0], shape[1], first[0],
                                                                               first[1], nullptr);
    case MoveKind::kShuffle:
      return for_width(element_bytes, {XNN(library, xnn_reshape_channel_shuffle_nc_x8),
                                       XNN(library, xnn_reshape_channel_shuffle_nc_x32)})(op, shape[0], nullptr);
    case MoveKind::kTranspose:
      return for_width(element_bytes,
                       {XNN(library, xnn_reshape_transpose_nd_x8), XNN(library, xnn_reshape_transpose_nd_x16),
                        XNN(library, xnn_reshape_transpose_nd_x32), XNN(library, xnn_reshape_transpose_nd_x64)})(
          op, shape.size(), shape.data(), first.data(), nullptr);
    case MoveKind::kSlice:
      return for_width(element_bytes, {XNN(library, xnn_reshape_slice_nd_x8), XNN(library, xnn_reshape_slice_nd_x16),
                                       XNN(library, xnn_reshape_slice_nd_x32)})(op, shape.size(), shape.data(),
                                                                                first.data(), second.data(), nullptr);
    case MoveKind::kPad:
      return for_width(element_bytes,
                       {XNN(library, xnn_reshape_constant_pad_nd_x8), XNN(library, xnn_reshape_constant_pad_nd_x16),
                        XNN(library, xnn_reshape_constant_pad_nd_x32)})(op, shape.size(), shape.data(), first.data(),
                                                                        second.data(), nullptr);
    case MoveKind::kDepthToSpace:
      return for_width(element_bytes, {XNN(library, xnn_reshape_depth_to_space_nhwc_x8),
                                       XNN(library, xnn_reshape_depth_to_space_nhwc_x16),
                                       XNN(library, xnn_reshape_depth_to_space_nhwc_x32)})(
          op, shape[0], shape[1], shape[2], shape[3], height, width, channels, nullptr);
    case MoveKind::kNchwDepthToSpace:
      return for_width(element_bytes / 2, {XNN(library, xnn_reshape_depth_to_space_nchw2nhwc_x16),
                                           XNN(library, xnn_reshape_depth_to_space_nchw2nhwc_x32)})(
          op, shape[0], shape[1], shape[2], shape[3], height, width, channels, nullptr);
    case MoveKind::kSpaceToDepth:
      return for_width(element_bytes, {XNN(library, xnn_reshape_space_to_depth_nhwc_x8),
                                       XNN(library, xnn_reshape_space_to_depth_nhwc_x16),
                                       XNN(library, xnn_reshape_space_to_depth_nhwc_x32)})(
          op, shape[0], shape[1], shape[2], shape[3], height, width, channels, nullptr);
  }
  std::abort();
}

xnn_status MoveCase::setup(Library library, xnn_operator_t op, const void* input, void* output) const {
  switch (kind) {
    case MoveKind::kCopy:
      return for_width(element_bytes, {XNN(library, xnn_setup_copy_nc_x8), XNN(library, xnn_setup_copy_nc_x16),
                                       XNN(library, xnn_setup_copy_nc_x32)})(op, input, output);
    case MoveKind::kShuffle:
      return for_width(element_bytes, {XNN(library, xnn_setup_channel_shuffle_nc_x8),
                                       XNN(library, xnn_setup_channel_shuffle_nc_x32)})(op, input, output);
    case MoveKind::kTranspose:
      return for_width(element_bytes,
                       {XNN(library, xnn_setup_transpose_nd_x8), XNN(library, xnn_setup_transpose_nd_x16),
                        XNN(library, xnn_setup_transpose_nd_x32), XNN(library, xnn_setup_transpose_nd_x64)})(op, input,
                                                                                                             output);
    case MoveKind::kSlice:
      return for_width(element_bytes, {XNN(library, xnn_setup_slice_nd_x8), XNN(library, xnn_setup_slice_nd_x16),
                                       XNN(library, xnn_setup_slice_nd_x32)})(op, input, output);
    case MoveKind::kPad:
      return for_width(element_bytes,
                       {XNN(library, xnn_setup_constant_pad_nd_x8), XNN(library, xnn_setup_constant_pad_nd_x16),
                        XNN(library, xnn_setup_constant_pad_nd_x32)})(op, input, output);
    case MoveKind::kDepthToSpace:
      return for_width(element_bytes,
                       {XNN(library, xnn_setup_depth_to_space_nhwc_x8), XNN(library, xnn_setup_depth_to_space_nhwc_x16),
                        XNN(library, xnn_setup_depth_to_space_nhwc_x32)})(op, input, output);
    case MoveKind::kNchwDepthToSpace:
      return for_width(element_bytes / 2, {XNN(library, xnn_setup_depth_to_space_nchw2nhwc_x16),
                                           XNN(library, xnn_setup_depth_to_space_nchw2nhwc_x32)})(op, input, output);
    case MoveKind::kSpaceToDepth:
      return for_width(element_bytes,
                       {XNN(library, xnn_setup_space_to_depth_nhwc_x8), XNN(library, xnn_setup_space_to_depth_nhwc_x16),
                        XNN(library, xnn_setup_space_to_depth_nhwc_x32)})(op, input, output);
  }
  std::abort();
}

xnn_status MoveCase::plan(Library library, xnn_operator_t* op, Sizes* size) const {
  const xnn_status status = create(library, op);
  return status != xnn_status_success ? status : reshape(library, *op, size);
}

bool MoveCase::has_one_shot() const {
  if (kind == MoveKind::kCopy || kind == MoveKind::kSlice) return element_bytes == 4;
  return kind == MoveKind::kTranspose || kind == MoveKind::kPad;
}

xnn_status MoveCase::run_once(Library library, const void* input, void* output, pthreadpool_t pool) const {
  if (kind == MoveKind::kCopy) {
    return XNN(library, xnn_run_copy_nc_x32)(shape[1], first[0], first[1], shape[0], at<uint32_t>(input),
                                             at<uint32_t>(output), 0, pool);
  }
  if (kind == MoveKind::kSlice) {
    return XNN(library, xnn_run_slice_nd_x32)(shape.size(), shape.data(), first.data(), second.data(), input, output, 0,
                                              pool);
  }
  if (kind == MoveKind::kPad) {
    return for_width(element_bytes,
                     {XNN(library, xnn_run_constant_pad_nd_x8), XNN(library, xnn_run_constant_pad_nd_x16),
                      XNN(library, xnn_run_constant_pad_nd_x32)})(0, shape.size(), shape.data(), first.data(),
                                                                  second.data(), input, output, kPaddingValue, pool);
  }
  return for_width(element_bytes, {XNN(library, xnn_run_transpose_nd_x8), XNN(library, xnn_run_transpose_nd_x16),
                                   XNN(library, xnn_run_transpose_nd_x32), XNN(library, xnn_run_transpose_nd_x64)})(
      input, output, shape.size(), shape.data(), first.data(), 0, pool);
}

}  // namespace weebill::test
