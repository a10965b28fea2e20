"""The operators that sample and scatter, beside ONNX Runtime on seeded shapes."""

import numpy as np
import pytest

from onnx_net import Net


@pytest.mark.parametrize("count", [0, 5])
@pytest.mark.parametrize("seed", range(6))
def test_regions(seed, count):
    net = Net(seed=seed)
    batch, channels, height, width, rows, columns = net.random.integers(1, 8, 6).tolist()
    image = net.input((batch, channels, 2 * height, 2 * width), free=[0, 2, 3])
    corners = np.sort(net.random.uniform(-3, 25, (count, 2, 2)), 1).reshape(count, 4).astype(np.float32)
    images = net.random.integers(0, batch, count)
    boxes, indices = net.input(corners, free=[0]), net.input(images, free=[0])
    net.check(
        net.MaxRoiPool(
            image,
            net.input(np.column_stack([images, corners]).astype(np.float32), free=[0]),
            pooled_shape=[rows, columns],
            spatial_scale=0.5,
        ),
        net.RoiAlign(
            image,
            boxes,
            indices,
            output_height=rows,
            output_width=columns,
            spatial_scale=0.5,
            sampling_ratio=seed % 3,
            coordinate_transformation_mode=["half_pixel", "output_half_pixel"][seed % 2],
        ),
    )


@pytest.mark.parametrize("aligns", [0, 1])
@pytest.mark.parametrize("padding", ["zeros", "border", "reflection"])
@pytest.mark.parametrize(("mode", "axes"), [("linear", 2), ("linear", 3), ("nearest", 2), ("nearest", 3)])
def test_grid_sample(mode, axes, padding, aligns):
    net = Net(seed=axes + aligns)
    image, grid = ((2, *net.random.integers(2, 7, axes + extra).tolist()) for extra in (1, 0))
    operands = net.input(image, free=[0, 2]), net.input((*grid, axes), free=[0, 1])
    net.check(net.GridSample(*operands, mode=mode, padding_mode=padding, align_corners=aligns))


@pytest.mark.parametrize("reduction", ["add", "mul", "max", "min"])
@pytest.mark.parametrize("shape", [(2, 3, 4), (1, 1, 2), (2, 0, 3)])
@pytest.mark.parametrize("axis", [0, 1, -1])
def test_scatter_elements(axis, shape, reduction):
    net = Net()
    operands = net.input((2, 3, 4), free=[1]), net.input(net.random.integers(-2, 2, shape)), net.input(shape)
    net.check(net.ScatterElements(*operands, axis=axis, reduction=reduction))


@pytest.mark.parametrize("size", [0, 1, 6])
def test_indexing_with_free_and_empty_sizes(size):
    net = Net()
    x = net.input((size, 3), free=[0])
    integers = net.input(net.random.integers(-3, 3, size), free=[0])
    net.check(
        net.Compress(x, net.Less(integers, 0), axis=0),
        net.Compress(x, net.Less(integers, 1)),
        net.OneHot(integers, 3, [0.5, 2.0]),
        *net.Unique(integers, outputs=4),
        *net.Unique(integers, sorted=0, outputs=4),
        net.Hardmax(x),
        net.EyeLike(x, k=1),
        net.Shrink(x, lambd=0.3, bias=0.1),
        net.CenterCropPad(x, [2], axes=[1]),
    )


def test_a_region_takes_time_only_within_the_image():
    net = Net()
    boxes = np.float32([[0, 0, 6e4, 6e4]])
    (y,) = net.run(net.RoiAlign(net.input(np.ones((1, 1, 3, 3), np.float32)), boxes, [0]))
    assert y.item() == pytest.approx(16 / 6e4**2)


def test_a_pixel_of_no_weight_may_be_infinite():
    net = Net()
    image = net.input(np.float32([[[[np.inf, 1], [1, 1]]]]))
    assert net.run(net.RoiAlign(image, np.float32([[0, 0, 1, 1]]), [0], sampling_ratio=1)) == [np.inf]
