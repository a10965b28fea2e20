// Prints the top class that a .weebill model gives for a tensor from `weebill tensor`.
#include <stdio.h>
#include <stdlib.h>
#include <weebill.h>

static void check(enum xnn_status status) {
  if (status == xnn_status_success) return;
  fprintf(stderr, "%s\n", weebill_last_error());
  exit(1);
}

static size_t elements(int32_t rank, const int64_t* shape) {
  size_t count = 1;
  for (int32_t axis = 0; axis < rank; ++axis) count *= shape[axis];
  return count;
}

/// A .npy file's elements come last. A real app would fill them from its camera.
static float* read_last_floats(const char* path, size_t count) {
  float* floats = calloc(count, sizeof(float));
  FILE* file = fopen(path, "rb");
  if (floats == NULL || file == NULL || fseek(file, -(long)(count * sizeof(float)), SEEK_END) != 0 ||
      fread(floats, sizeof(float), count, file) != count) {
    fprintf(stderr, "%s can't be read, or has fewer than %zu numbers\n", path, count);
    exit(1);
  }
  fclose(file);
  return floats;
}

int main(int argc, char** argv) {
  if (argc != 3 && argc != 4) {
    fputs("Usage: app MODEL.weebill INPUT.npy [CACHE-FOLDER]\n", stderr);
    return 2;
  }
  weebill_model_t model = NULL;
  weebill_session_t session = NULL;
  const struct weebill_source source = {.path = argv[1], .flags = WEEBILL_FLAG_RUN_ONLY, .cache_folder = argv[3]};
  check(weebill_load_native(&source, &model));
  check(weebill_create_session(model, NULL, 0, &session));

  struct weebill_tensor tensor = weebill_describe_model(model)->inputs[0];
  tensor.shape[0] = 1;  // The batch may be free.
  float* input = read_last_floats(argv[2], elements(tensor.rank, tensor.shape));
  check(weebill_set_input(session, 0, weebill_type_float32, tensor.rank, tensor.shape, input));
  check(weebill_run_session(session));

  const void* output = NULL;
  check(weebill_get_output(session, 0, &tensor, &output));
  const float* scores = output;
  size_t best = 0;
  for (size_t index = 0; index < elements(tensor.rank, tensor.shape); ++index)
    best = scores[index] > scores[best] ? index : best;
  printf("class %zu\n", best);

  free(input);
  weebill_delete_session(session);
  weebill_delete_model(model);
  return 0;
}
