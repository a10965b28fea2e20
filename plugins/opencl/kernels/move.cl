// Every op that only moves elements. A work-item moves one UNIT, which is as many neighbours as lie together.
//
// `axes` has for each axis, innermost first, its size, where its table starts, and the output's stride. A table has
// each index's offset in the input, or −1 for the filling. counts: the axes, the rows, and the output's offset.
kernel void move(global const UNIT* input, global UNIT* output, global const int4* axes, global const int* tables,
                 int4 counts, uint4 filling) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  if (column >= axes[0].x || row >= counts.y) return;
  int source = tables[column];
  int target = counts.z + column * axes[0].z;
  bool is_outside = source < 0;
  for (int axis = 1, rest = row; axis < counts.x; rest /= axes[axis++].x) {
    const int index = rest % axes[axis].x;
    const int offset = tables[axes[axis].y + index];
    is_outside |= offset < 0;
    source += offset;
    target += index * axes[axis].z;
  }
  const union {
    uint4 all;
    UNIT unit;
  } fill = {filling};
  output[target] = is_outside ? fill.unit : input[source];
}
