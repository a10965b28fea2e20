#pragma once

#include "builder/expressions.h"

namespace weebill::builder {

/// A list of tensors of one type and any shapes. As long as its length and the places that are used are known at load,
/// it is only their names, and costs nothing. Otherwise it is packed into three tensors.
///
/// A position is a scalar, which counts from the end if it is negative. One out of range fails.
class Sequence {
 public:
  Sequence(Builder& builder, Element element, const Tensors& items = {});
  /// Cuts an axis into pieces of these lengths, or else of 1 and without that axis.
  static Sequence split(Tensor x, int64_t axis, Tensor lengths);

  /// None if it is packed.
  const std::optional<Tensors>& items() const { return items_; }
  Tensor length() const;
  Tensor at(Tensor position) const;
  /// Without a position, these two work at the end.
  Sequence with(Tensor item, Tensor position = {}) const;
  Sequence without(Tensor position) const;
  /// Concatenates the items, or stacks them on a new axis.
  Tensor join(int64_t axis, bool is_new) const;

  // A branch or a loop passes it on as its parts. To append only lengthens the large ones.
  static constexpr size_t kParts = 3;
  Tensors parts() const;
  /// One like this, of other parts.
  Sequence of_parts(std::span<const Tensor> parts) const;
  /// Assumes no more about its items than holds for the other's too. Whether that is less than before.
  bool admit(const Sequence& other);

  /// All that it refers to.
  Tensors tensors() const { return items_ ? *items_ : parts(); }

 private:
  Sequence packed() const;
  /// The sizes in a row of the table.
  Tensor sizes_in(Tensor row) const;

  Builder* builder_;
  Element element_;
  /// What holds for every item. None while it has had none.
  std::optional<PartialShape> item_shape_;
  std::optional<Tensors> items_;

  /// The elements of its items, in the order in which those came.
  Tensor elements_;
  /// A row for each item: where it starts among those, its rank, and at_full_rank() of its sizes.
  Tensor table_;
  /// The lengths of those two.
  Tensor extents_;
};

}  // namespace weebill::builder
