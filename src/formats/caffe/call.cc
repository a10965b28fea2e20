#include "formats/caffe/call.h"

namespace weebill::formats::caffe {
namespace {

std::string text_of(const Integers& sizes) {
  std::string text;
  for (const int64_t size : sizes) text += joined(text.empty() ? "" : ", ", size < 0 ? "?" : joined(size));
  return joined("[", text, "]");
}

}  // namespace

size_t Parameters::choice(Key key, std::initializer_list<std::string_view> constants, int64_t fallback) {
  const auto number = static_cast<uint64_t>(read(key).choice(key, constants, fallback));
  if (number >= constants.size() || constants.begin()[number].empty()) refuse("its ", key.name, " is ", number);
  return number;
}

void Parameters::refuse_unread() const {
  message_.each_key([&](Key key) {
    if (key.name.empty() ? !numbers_.contains(key.number) : !names_.contains(key.name))
      unsupported("its parameter ", key.name.empty() ? joined("number ", key.number) : key.name, " is not supported");
  });
}

Integers Call::next_sizes() const {
  if (layer.blobs.empty()) refuse("it has no weights: they are in a .caffemodel file that has a layer of its name");
  if (!has_more_blobs()) refuse("the weights don't match: they have only ", layer.blobs.size(), " blobs for it");
  Integers sizes = sizes_of_blob(layer.blobs[blobs_read]);
  if (!to_shape(sizes).is_addressable()) refuse("the size of its weights overflows");
  return sizes;
}

Tensor Call::next_blob(Integers sizes) {
  const Integers found = next_sizes();
  const std::string wanted = text_of(sizes);
  size_t rest = to_shape(found).elements();
  for (const int64_t size : sizes) rest /= std::max<int64_t>(size, 1);
  std::ranges::replace(sizes, -1, static_cast<int64_t>(rest));
  // Old files give every blob four axes, and vectors and matrices come with axes of 1 on either side.
  const auto without_ones = [&](Integers list) {
    if (sizes.size() <= 2) std::erase(list, 1);
    list.erase(list.begin(), std::ranges::find_if(list, [](int64_t size) { return size != 1; }));
    return list;
  };
  if (without_ones(sizes) != without_ones(found))
    refuse("the weights don't match: its blob ", blobs_read, " is ", text_of(found), ", and must be ", wanted);
  return read_blob(builder, layer.blobs[blobs_read++], to_shape(sizes));
}

}  // namespace weebill::formats::caffe
