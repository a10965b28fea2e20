#define TRUTH(condition) ((condition) ? (Reals)1 : (Reals)0)

static inline Reals sigmoid(Reals x) { return 1.0f / (1.0f + exp(-x)); }

// FORMULA is of the vectors `a` and `b`, and of the `parameters`. A work-item has one vector of the innermost axis.
//
// `axes` has for each axis, innermost first, its size and the two inputs' strides. counts: the axes, and the rows.
kernel void elementwise(global const IN* first, global const OTHER* second, global OUT* output, global const int4* axes,
                        int2 counts, float2 parameters, float2 first_coding, float2 second_coding, float4 coding) {
  const int4 inner = axes[0];
  const int column = get_global_id(0) * LANES;
  const int row = get_global_id(1);
  if (column >= inner.x || row >= counts.y) return;
  int2 place = column * inner.yz;
  for (int axis = 1, rest = row; axis < counts.x; rest /= axes[axis++].x) place += rest % axes[axis].x * axes[axis].yz;
  const Reals stored_a = inner.y != 0 ? LOAD(IN, first + place.x) : (Reals)ELEMENT(IN, first + place.x);
  const Reals stored_b = inner.z != 0 ? LOAD(OTHER, second + place.y) : (Reals)ELEMENT(OTHER, second + place.y);
  const Reals a = DECODE(IN, stored_a, first_coding);
  const Reals b = DECODE(OTHER, stored_b, second_coding);
  store(FORMULA, output + row * inner.x + column, inner.x - column, coding);
}
