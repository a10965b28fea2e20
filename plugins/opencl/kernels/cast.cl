// From integers. The last vector may run into the buffers' spare room.
kernel void cast(global const IN* input, global TARGET* output, int count) {
  const int index = get_global_id(0);
  if (index * LANES < count) VECTOR(vstore)(JOIN(convert_, VECTOR(TARGET))(VECTOR(vload)(index, input)), index, output);
}
