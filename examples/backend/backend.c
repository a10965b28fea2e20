// A plug-in backend that runs FP32 addition, clamps and fully connected layers, and leaves all else to the next
// backend.
#include <stdlib.h>
#include <string.h>
#include <weebill_backend.h>

typedef struct weebill_backend_node Node;
typedef struct weebill_backend_tensor Tensor;
typedef void (*Kernel)(const Node* node);

// The first attribute of "binary" and of "unary" is the operation, as xnnpack.h numbers it.

/// Counts from the innermost axis. Axes that the tensor lacks are 1.
static int64_t size_from_end(const Tensor* tensor, int32_t depth) {
  return depth < tensor->rank ? tensor->shape[tensor->rank - 1 - depth] : 1;
}

static int64_t elements(const Tensor* tensor) {
  int64_t count = 1;
  for (int32_t axis = 0; axis < tensor->rank; ++axis) count *= tensor->shape[axis];
  return count;
}

/// The element of `input` that broadcasting puts at `position` of `output`.
static float element_for(const Tensor* input, const Tensor* output, int64_t position) {
  int64_t index = 0;
  for (int64_t depth = 0, stride = 1; depth < input->rank; ++depth) {
    index += position % size_from_end(output, depth) % size_from_end(input, depth) * stride;
    position /= size_from_end(output, depth);
    stride *= size_from_end(input, depth);
  }
  return ((const float*)input->data)[index];
}

static float clamped(float x, double min, double max) { return x < min ? (float)min : x > max ? (float)max : x; }

static void store(const Node* node, int64_t position, float x) {
  ((float*)node->outputs[0]->data)[position] = clamped(x, node->min, node->max);
}

static void add(const Node* node) {
  const Tensor* output = node->outputs[0];
  for (int64_t position = 0; position < elements(output); ++position) {
    store(node, position,
          element_for(node->inputs[0], output, position) + element_for(node->inputs[1], output, position));
  }
}

static void clamp(const Node* node) {
  const float* input = node->inputs[0]->data;
  for (int64_t position = 0; position < elements(node->outputs[0]); ++position)
    store(node, position, clamped(input[position], node->attributes[1], node->attributes[2]));
}

static void fully_connect(const Node* node) {
  const bool is_transposed = node->attributes[0] != 0;
  const int64_t depth = node->inputs[1]->shape[is_transposed ? 0 : 1];
  const int64_t columns = node->inputs[1]->shape[is_transposed ? 1 : 0];
  const float* input = node->inputs[0]->data;
  const float* filter = node->inputs[1]->data;
  const float* bias = node->input_count > 2 && node->inputs[2] != NULL ? node->inputs[2]->data : NULL;
  for (int64_t position = 0; position < elements(node->outputs[0]); ++position) {
    const int64_t column = position % columns;
    float sum = bias != NULL ? bias[column] : 0;
    for (int64_t k = 0; k < depth; ++k)
      sum += input[position / columns * depth + k] * filter[is_transposed ? k * columns + column : column * depth + k];
    store(node, position, sum);
  }
}

static Kernel find_kernel(const Node* node) {
  for (size_t index = 0; index < node->input_count; ++index) {
    if (node->inputs[index] != NULL && node->inputs[index]->type != weebill_type_float32) return NULL;
  }
  if (strcmp(node->op, "binary") == 0 && node->attributes[0] == xnn_binary_add) return add;
  if (strcmp(node->op, "unary") == 0 && node->attributes[0] == xnn_unary_clamp) return clamp;
  return strcmp(node->op, "fully_connected") == 0 ? fully_connect : NULL;
}

static bool supports(void* context, const Node* node) {
  (void)context;
  return find_kernel(node) != NULL;
}

/// The executable is a kernel for each node.
static const char* compile(void* context, size_t count, const Node* const* nodes, void** executable_out) {
  (void)context;
  Kernel* kernels = (Kernel*)calloc(count, sizeof(Kernel));
  if (kernels == NULL) return "out of memory";
  for (size_t index = 0; index < count; ++index) kernels[index] = find_kernel(nodes[index]);
  *executable_out = (void*)kernels;
  return NULL;
}

static const char* run(void* executable, size_t count, const Node* const* nodes) {
  for (size_t index = 0; index < count; ++index) ((const Kernel*)executable)[index](nodes[index]);
  return NULL;
}

const uint32_t weebill_backend_version[2] = {WEEBILL_BACKEND_MAJOR, WEEBILL_BACKEND_MINOR};

const char* weebill_backend_open(struct weebill_backend* backend) {
  *backend = (struct weebill_backend){.supports = supports, .compile = compile, .run = run, .release = free};
  return NULL;
}
