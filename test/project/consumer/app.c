// A convolution, an addition and a mean, in plain C.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <weebill.h>
#include <xnnpack.h>

static void check(enum xnn_status status) {
  if (status == xnn_status_success) return;
  fprintf(stderr, "%s\n", weebill_last_error());
  exit(EXIT_FAILURE);
}

static void run_and_delete(xnn_operator_t op) {
  check(xnn_run_operator(op, NULL));
  check(xnn_delete_operator(op));
}

int main(void) {
  const float image[2][2] = {{1, 2}, {3, 4}};
  const float weights[2] = {1, 2};
  const float offsets[2] = {3, 6};
  const size_t shape[2] = {4, 2};
  const int64_t pixel_axis = 0;
  float features[4][2];
  float mean[2];
  size_t workspace_size = 0;
  size_t workspace_alignment = 0;
  xnn_operator_t op = NULL;
  check(xnn_initialize(NULL));

  check(xnn_create_convolution2d_nhwc_f32(0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 1, 2, weights, NULL, -INFINITY,
                                          INFINITY, 0, NULL, NULL, &op));
  check(xnn_reshape_convolution2d_nhwc_f32(op, 1, 2, 2, &workspace_size, &workspace_alignment, NULL, NULL, NULL));
  check(xnn_setup_convolution2d_nhwc_f32(op, NULL, image[0], features[0]));
  run_and_delete(op);

  check(xnn_create_binary_elementwise_nd(xnn_binary_add, xnn_datatype_fp32, NULL, NULL, NULL, 0, &op));
  check(xnn_reshape_binary_elementwise_nd(op, 2, shape, 1, &shape[1], NULL));
  check(xnn_setup_binary_elementwise_nd(op, features, offsets, features));
  run_and_delete(op);

  check(xnn_create_reduce_nd(xnn_reduce_mean, xnn_datatype_fp32, NULL, NULL, 0, &op));
  check(xnn_reshape_reduce_nd(op, 1, &pixel_axis, 2, shape, &workspace_size, &workspace_alignment, NULL));
  check(xnn_setup_reduce_nd(op, NULL, features, mean));
  run_and_delete(op);

  printf("mean %g %g\n", mean[0], mean[1]);
  return 0;
}
