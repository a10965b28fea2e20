// Along the innermost axis. A work-group of TEAM items has a row, and they take its vectors in turn.

#define EACH_VECTOR for (int at = get_local_id(0) * LANES; at < width; at += TEAM * LANES)
#define TERM DECODE(IN, LOAD(IN, input + at), input_coding)

constant int kLanes[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

#define ADD(a, b, unused) ((a) + (b))
#define LARGER(a, b, unused) GREATER(a, b)

// Declares `result` as the row's `terms`, combined, in every item.
#define FOLD(result, start, combine, terms)                                                     \
  float result;                                                                                 \
  {                                                                                             \
    Reals totals = start;                                                                       \
    EACH_VECTOR {                                                                               \
      const Reals each = VECTOR(vload)(0, kLanes) < width - at ? (Reals)(terms) : (Reals)start; \
      totals = combine(totals, each, 1.0f);                                                     \
    }                                                                                           \
    VECTOR(vstore)(totals, get_local_id(0), shared);                                            \
    for (int count = TEAM * LANES / 2; count > 0; count /= 2) {                                 \
      barrier(CLK_LOCAL_MEM_FENCE);                                                             \
      for (int i = get_local_id(0); i < count; i += TEAM) shared[i] = combine(shared[i], shared[count + i], 1.0f); \
    }                                                                                           \
    barrier(CLK_LOCAL_MEM_FENCE);                                                               \
    result = shared[0];                                                                         \
    barrier(CLK_LOCAL_MEM_FENCE);                                                               \
  }

// With COMBINE it reduces, and `number` is a factor. With CENTRES it normalizes, and `number` is epsilon. Otherwise it is
// the softmax.
kernel void fold_rows(global const IN* input, global const float* scales, global const float* shifts, global OUT* output,
                      int width, float number, float2 input_coding, float4 coding) {
  local float shared[TEAM * LANES];
  const int row = get_global_id(1);
  input += row * width;
#if defined(COMBINE)
  FOLD(total, START, COMBINE, TERM)
  if (get_local_id(0) == 0) store((Reals)(total * number), output + row, 1, coding);
#elif defined(CENTRES)
  FOLD(sum, 0.0f, ADD, TERM)
  const float mean = CENTRES ? sum / width : 0.0f;
  FOLD(squares, 0.0f, ADD, (TERM - mean) * (TERM - mean))
  const float gain = 1.0f / sqrt(squares / width + number);
  EACH_VECTOR {
    Reals y = (TERM - mean) * gain;
    if (HAS_SCALES) y *= load_float(scales + at);
    if (HAS_SHIFTS) y += load_float(shifts + at);
    store(y, output + row * width + at, width - at, coding);
  }
#else
  FOLD(largest, -INFINITY, LARGER, TERM)
  FOLD(sum, 0.0f, ADD, exp(TERM - largest))
  EACH_VECTOR store(exp(TERM - largest) / sum, output + row * width + at, width - at, coding);
#endif
}
