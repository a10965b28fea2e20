// Products, convolutions and deconvolutions. A work-item keeps ROWS pixels by VECTORS vectors of sums in registers.
// It uses no local memory, which phones' GPUs keep in the same cache as all the rest.

#define COLUMNS (VECTORS * LANES)

static inline void multiply(Reals sums[ROWS][VECTORS], const float inputs[ROWS], global const OTHER* weights, float zero) {
#pragma unroll
  for (int v = 0; v < VECTORS; ++v) {
    Reals line = LOAD(OTHER, weights + v * LANES);
    if (sizeof(OTHER) == 1) line -= zero;
#pragma unroll
    for (int r = 0; r < ROWS; ++r) sums[r][v] = mad((Reals)inputs[r], line, sums[r][v]);
  }
}

// Where a tap of an output pixel lies in the input, or −1.
static inline int source_of(int pixel, int2 tap, Window w) {
#if KIND == 0
  return pixel;
#else
  const int line = pixel / w.output.x;
  const int image = line / w.output.y;
  const int2 output = (int2)(pixel - line * w.output.x, line - image * w.output.y);
#if KIND == 1
  const int2 place = output * w.stride + tap * w.dilation - w.padding;
#else
  const int2 spread = output + w.padding - tap * w.dilation;
  const int2 place = spread / w.stride;
  if (any(place * w.stride != spread)) return -1;
#endif
  return any(place < 0 || place >= w.input) ? -1 : (image * w.input.y + place.y) * w.input.x + place.x;
#endif
}

// KIND is 0 for matrices, 1 for a convolution and 2 for a deconvolution. The third axis counts groups or matrices, each
// with its offsets into the input, the weights, the output and the channels' numbers.
//
// sizes: pixels, a group's inputs and outputs. strides: of the input's and the output's pixels, and of the weights'
// lines and panels. zeros: of the input and of the weights. `padding` is a pixel of the input's zero point.
kernel void gemm(global const IN* input, global const IN* padding, global const OTHER* weights,
                 global const float* scales, global const float* biases, global const int4* offsets, global OUT* output,
                 int4 sizes, int4 strides, Window window, float2 zeros, float4 coding) {
  const int column = get_global_id(0) * COLUMNS;
  const int first = get_global_id(1) * ROWS;
  if (column >= sizes.z || first >= sizes.x) return;
  const int4 offset = offsets[get_global_id(2)];
  weights += offset.y + get_global_id(0) * strides.w;

  Reals sums[ROWS][VECTORS];
#pragma unroll
  for (int i = 0; i < ROWS * VECTORS; ++i) sums[i / VECTORS][i % VECTORS] = 0;

  for (int tap = 0; tap < window.taps.x * window.taps.y; ++tap) {
    global const IN* rows[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
      const int source = source_of(min(first + r, sizes.x - 1), (int2)(tap % window.taps.x, tap / window.taps.x), window);
      rows[r] = source < 0 ? padding : input + offset.x + source * strides.x;
    }
    float inputs[ROWS];
    int k = 0;
#if LOADS_FOURS
    for (; k + 4 <= sizes.y; k += 4) {
      float4 fours[ROWS];
#pragma unroll
      for (int r = 0; r < ROWS; ++r) fours[r] = convert_float4(vload4(0, rows[r] + k)) - zeros.x;
#pragma unroll
      for (int step = 0; step < 4; ++step, weights += strides.z) {
#pragma unroll
        for (int r = 0; r < ROWS; ++r) inputs[r] = step == 0 ? fours[r].x : step == 1 ? fours[r].y : step == 2 ? fours[r].z : fours[r].w;
        multiply(sums, inputs, weights, zeros.y);
      }
    }
#endif
    for (; k < sizes.y; ++k, weights += strides.z) {
#pragma unroll
      for (int r = 0; r < ROWS; ++r) inputs[r] = sizeof(IN) == 1 ? rows[r][k] - zeros.x : rows[r][k];
      multiply(sums, inputs, weights, zeros.y);
    }
  }

#pragma unroll
  for (int v = 0; v < VECTORS; ++v) {
    const int own = column + v * LANES;
    const Reals scale = load_float(scales + offset.w + own);
    const Reals bias = load_float(biases + offset.w + own);
#pragma unroll
    for (int r = 0; r < ROWS; ++r) {
      if (first + r < sizes.x)
        store(mad(sums[r][v], scale, bias), output + offset.z + (first + r) * strides.y + own, sizes.z - own, coding);
    }
  }
}
