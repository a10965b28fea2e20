#include "microkernels/move/move.h"

#include <cstring>

#include "dispatch/families.h"
#include "test/support/random.h"
#include "test/support/variants.h"

namespace weebill::test {
namespace {

/// Runs `kernel` on a block, with each of its buffers against a guard page, and compares every byte of the output.
void check_block(Random& random, MoveKernel MoveKernels::* kernel, const MoveBlock& block) {
  size_t input_bytes = block.element_bytes;
  size_t output_bytes = block.element_bytes;
  for (const MoveAxis& axis : {block.planes, block.rows, block.columns}) {
    input_bytes += (axis.count - 1) * axis.input_stride;
    output_bytes += (axis.count - 1) * axis.output_stride;
  }
  const Guarded<uint8_t> input(random.values<uint8_t>(input_bytes), random.edge());
  const Guarded<uint8_t> output(output_bytes, random.edge());
  std::vector<uint8_t> expected(output_bytes);
  const auto& [planes, rows, columns, bytes] = block;
  for (size_t p = 0; p < planes.count; ++p) {
    for (size_t r = 0; r < rows.count; ++r) {
      for (size_t c = 0; c < columns.count; ++c) {
        std::memcpy(&expected[p * planes.output_stride + r * rows.output_stride + c * columns.output_stride],
                    &input[p * planes.input_stride + r * rows.input_stride + c * columns.input_stride], bytes);
      }
    }
  }
  for_each_variant(families::kMove, [&](const MoveKernels& kernels) {
    std::memset(output.data(), 0, output_bytes);
    (kernels.*kernel)(block, input.data(), output.data());
    ASSERT_TRUE(output.to_vector() == expected) << rows.count << "x" << columns.count << " of " << bytes << " bytes";
  });
}

TEST(MoveKernel, CopiesElementsOfEverySize) {
  Random random(1);
  for (size_t bytes = 1; bytes < 4200; bytes += bytes < 270 ? 1 : 1300) {
    const size_t rows = bytes < 64 ? random.pick<size_t>({1, 3, 70}) : 2;
    const size_t columns = bytes < 64 ? random.pick<size_t>({1, 2, 67}) : 2;
    const size_t step = bytes + random.between(0, 3);
    const size_t plane = rows * columns * step;
    check_block(random, &MoveKernels::copy,
                {{2, plane, plane}, {rows, step, columns * step}, {columns, rows * step, step}, bytes});
  }
}

TEST(MoveKernel, TransposesAroundEveryTileSize) {
  Random random(2);
  constexpr size_t kLengths[] = {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 81};
  for (const size_t bytes : {1, 2, 4, 8}) {
    for (const size_t height : kLengths) {
      for (const size_t width : kLengths) {
        for (const size_t gap : {0, 1}) {
          MoveBlock block = matrix_transpose(height, width, (width + gap) * bytes, (height + gap) * bytes, bytes);
          if (height * width < 300) block.planes = {2, height * (width + 2) * bytes, width * (height + 3) * bytes};
          check_block(random, &MoveKernels::transpose, block);
        }
      }
    }
  }
}

TEST(MoveKernel, PadsRowsOfEveryLength) {
  Random random(3);
  constexpr size_t kRows = 3;
  for (const size_t bytes : {1, 2, 4}) {
    const uint32_t fill = bytes == 1 ? 0x01010101 : bytes == 2 ? 0x02010201 : 0x04030201;
    for (size_t count = 0; count < 4200; count += count < 140 ? 1 : 4000) {
      const PaddedRow row = {count * 7 % 141 * bytes, count * bytes, (count * 11 + 5) % 141 * bytes, fill};
      const size_t length = row.before + row.copied + row.after;
      const Guarded<uint8_t> input(random.values<uint8_t>(kRows * row.copied), random.edge());
      std::vector<uint8_t> expected(kRows * length);
      for (size_t i = 0; i < expected.size(); ++i) {
        const size_t source = i % length - row.before;
        expected[i] = source < row.copied ? input[i / length * row.copied + source] : 1 + i % bytes;
      }
      for_each_variant(families::kMove, [&](const MoveKernels& kernels) {
        const Guarded<uint8_t> output(expected.size(), random.edge());
        kernels.pad(row, kRows, input.data(), output.data());
        ASSERT_TRUE(output.to_vector() == expected) << count << " elements of " << bytes << " bytes";
      });
    }
  }
}

}  // namespace
}  // namespace weebill::test
