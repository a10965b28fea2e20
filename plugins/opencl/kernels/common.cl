// Comes before every kernel, after the host's definitions. LANES is the width of a vector, and IN, OTHER and OUT are
// the element types of the operands. A load may run past a tensor's end, for which every buffer has room.
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define VECTOR(name) JOIN(name, LANES)

typedef VECTOR(float) Reals;
typedef VECTOR(int) Mask;

#define load_plain(p) VECTOR(convert_float)(VECTOR(vload)(0, p))
#define load_float load_plain
#define load_char load_plain
#define load_uchar load_plain
#define load_half(p) VECTOR(vload_half)(0, p)
#define LOAD(type, p) JOIN(load_, type)(p)

#define element_plain(p) ((float)*(p))
#define element_float element_plain
#define element_char element_plain
#define element_uchar element_plain
#define element_half(p) vload_half(0, p)
#define ELEMENT(type, p) JOIN(element_, type)(p)

// An input's coding is its scale and its zero point.
#define DECODE(type, numbers, coding) (sizeof(type) == 1 ? ((numbers) - (coding).y) * (coding).x : (numbers))

#define store_float(y, p) VECTOR(vstore)(y, 0, p)
#define store_half(y, p) VECTOR(vstore_half)(y, 0, p)
#define store_char(y, p) VECTOR(vstore)(JOIN(VECTOR(convert_char), _sat_rte)(y), 0, p)
#define store_uchar(y, p) VECTOR(vstore)(JOIN(VECTOR(convert_uchar), _sat_rte)(y), 0, p)

#define put_float(y, p) (*(p) = (y))
#define put_half(y, p) vstore_half(y, 0, p)
#define put_char(y, p) (*(p) = convert_char_sat_rte(y))
#define put_uchar(y, p) (*(p) = convert_uchar_sat_rte(y))

// Unlike fmax and fmin, these keep a NaN.
#define GREATER(a, b) ((a) > (b) || (a) != (a) ? (a) : (b))
#define LESSER(a, b) ((a) < (b) || (a) != (a) ? (a) : (b))

#ifdef OUT
// Writes up to `count` of the lanes. An output's coding is 1 over its scale, its zero point, and its clamp.
static inline void store(Reals y, global OUT* target, int count, float4 coding) {
  y = y < coding.z ? (Reals)coding.z : y;
  y = y > coding.w ? (Reals)coding.w : y;
  if (sizeof(OUT) == 1) y = rint(y * coding.x) + coding.y;
  if (count >= LANES) {
    JOIN(store_, OUT)(y, target);
    return;
  }
  float lanes[LANES];
  VECTOR(vstore)(y, 0, lanes);
  for (int lane = 0; lane < count; ++lane) JOIN(put_, OUT)(lanes[lane], target + lane);
}
#endif

// Each pair is across and then down.
typedef struct {
  int2 input;
  int2 output;
  int2 taps;
  int2 stride;
  int2 dilation;
  int2 padding;
} Window;
