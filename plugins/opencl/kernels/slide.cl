// Depthwise convolution and pooling. A work-item has a vector of channels of PIXELS neighbours in a line.
//
// START is what a total begins as, and COMBINE(total, x, weight) takes in a tap. With AVERAGES, the total is divided by
// the taps that lie inside, or for bytes by all. sizes: the channels, and the lines of all the images.
kernel void slide(global const IN* input, global const float* weights, global const float* biases, global OUT* output,
                  int2 sizes, Window w, float2 input_coding, float4 coding) {
  const int channel = get_global_id(0) * LANES;
  const int left = get_global_id(1) * PIXELS;
  const int line = get_global_id(2);
  if (channel >= sizes.x || left >= w.output.x) return;
  const int image = line / w.output.y;
  const int top = (line - image * w.output.y) * w.stride.y - w.padding.y;

  Reals totals[PIXELS];
  int counts[PIXELS];
#pragma unroll
  for (int p = 0; p < PIXELS; ++p) {
    totals[p] = START;
    counts[p] = 0;
  }
  for (int down = 0; down < w.taps.y; ++down) {
    const int y = top + down * w.dilation.y;
    if (y < 0 || y >= w.input.y) continue;
    global const IN* row = input + (image * w.input.y + y) * w.input.x * sizes.x + channel;
    for (int across = 0; across < w.taps.x; ++across) {
#pragma unroll
      for (int p = 0; p < PIXELS; ++p) {
        const int x = (left + p) * w.stride.x + across * w.dilation.x - w.padding.x;
        if (x < 0 || x >= w.input.x) continue;
        const Reals term = DECODE(IN, LOAD(IN, row + x * sizes.x), input_coding);
        totals[p] = COMBINE(totals[p], term, load_float(weights + (down * w.taps.x + across) * sizes.x + channel));
        ++counts[p];
      }
    }
  }
#pragma unroll
  for (int p = 0; p < PIXELS; ++p) {
    if (AVERAGES) totals[p] /= (float)(sizeof(IN) == 1 ? w.taps.x * w.taps.y : max(counts[p], 1));
    if (left + p < w.output.x)
      store(totals[p], output + (line * w.output.x + left + p) * sizes.x + channel, sizes.x - channel, coding);
  }
}
