// Along the middle axis of [outer, length, inner]. A work-item has a vector of the inner one. sizes: those three.

#if defined(COMBINE)
kernel void reduce_columns(global const IN* input, global OUT* output, int4 sizes, float factor, float2 input_coding,
                           float4 coding) {
  const int column = get_global_id(0) * LANES;
  const int outer = get_global_id(1);
  if (column >= sizes.z || outer >= sizes.x) return;
  input += outer * sizes.y * sizes.z + column;
  // Short runs keep a long sum's rounding small.
  Reals total = START;
  for (int first = 0; first < sizes.y; first += 256) {
    Reals run = START;
    for (int index = first; index < min(first + 256, sizes.y); ++index) {
      const Reals term = DECODE(IN, LOAD(IN, input + index * sizes.z), input_coding);
      run = COMBINE(run, term, 1.0f);
    }
    total = COMBINE(total, run, 1.0f);
  }
  store(total * factor, output + outer * sizes.z + column, sizes.z - column, coding);
}

#elif defined(INDEX)
// flags: whether it takes the largest, which NaN is, and whether the last of equals.
kernel void find_extremes(global const IN* input, global INDEX* output, int4 sizes, int2 flags) {
  const int column = get_global_id(0) * LANES;
  const int outer = get_global_id(1);
  if (column >= sizes.z || outer >= sizes.x) return;
  input += outer * sizes.y * sizes.z + column;
  Reals best = LOAD(IN, input);
  Mask places = 0;
  for (int index = 1; index < sizes.y; ++index) {
    const Reals x = LOAD(IN, input + index * sizes.z);
    const Mask is_above = x > best || (x != x && best == best);
    const Mask is_below = x < best || (x == x && best != best);
    const Mask wins = flags.y != 0 ? !(flags.x != 0 ? is_below : is_above) : flags.x != 0 ? is_above : is_below;
    best = wins ? x : best;
    places = wins ? (Mask)index : places;
  }
  int lanes[LANES];
  VECTOR(vstore)(places, 0, lanes);
  for (int lane = 0; lane < min(LANES, sizes.z - column); ++lane) output[outer * sizes.z + column + lane] = lanes[lane];
}

#else
// The last of `sizes` is the new length. Each of `places` is an index, and its share of the way to the next.
kernel void interpolate(global const IN* input, global OUT* output, global const float2* places, int4 sizes,
                        float2 input_coding, float4 coding) {
  const int column = get_global_id(0) * LANES;
  const int row = get_global_id(1);
  if (column >= sizes.z || row >= sizes.x * sizes.w) return;
  const float2 place = places[row % sizes.w];
  input += (row / sizes.w * sizes.y + (int)place.x) * sizes.z + column;
  Reals y = DECODE(IN, LOAD(IN, input), input_coding);
  if (place.y != 0) y = y * (1 - place.y) + DECODE(IN, LOAD(IN, input + sizes.z), input_coding) * place.y;
  store(y, output + row * sizes.z + column, sizes.z - column, coding);
}
#endif
