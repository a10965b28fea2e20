// What Weebill adds to the API of xnnpack.h. SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <xnnpack.h>

#define WEEBILL_VERSION "0.1.0"

/// For xnn_create_runtime and for loading a model: runs the nodes as they were defined, with no folding or fusion.
#define WEEBILL_FLAG_NO_OPTIMIZATION 0x80000000

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/// The version of the library that is running, as "major.minor.patch". WEEBILL_VERSION is that of this header.
const char* weebill_version(void);

/// Why the calling thread's latest failed call failed, or "" if none has. A successful call leaves it alone. The text
/// is valid until this thread's next failure.
const char* weebill_last_error(void);

/// The highest instruction set in use, such as "avx2" or "neon", or "uninitialized" before xnn_initialize succeeds.
///
/// The environment variable WEEBILL_ISA caps it. In rising order, its values are scalar, sse2, sse41, avx, avx2,
/// avxvnni, avx512, avx512vnni and avx512bf16 on x86-64, and scalar, neon, neonfp16, neondot, neoni8mm and neonbf16 on
/// AArch64. A name from the other architecture caps nothing. Any other name makes xnn_initialize fail.
const char* weebill_isa(void);

// Models
//
// These functions are in the library weebill_models. A model is a file that has been read and optimized. Any number of
// sessions run it, each on one thread at a time, and share its weights. Loading calls xnn_initialize(NULL).

typedef struct weebill_model* weebill_model_t;
typedef struct weebill_session* weebill_session_t;

#define WEEBILL_MAX_RANK 8

enum weebill_type {
  weebill_type_float32 = 1,
  weebill_type_float16,
  weebill_type_int8,
  weebill_type_uint8,
  weebill_type_int16,
  weebill_type_int32,
  weebill_type_int64,
  weebill_type_bool,  ///< A byte that is 0 or 1.
};

/// A dense tensor's description. Its strings last as long as the model.
struct weebill_tensor {
  const char* name;
  /// A TFLite signature's name for it, or "".
  const char* alias;
  enum weebill_type type;
  /// −1 for a rank, or for a size, that may vary.
  int32_t rank;
  int64_t shape[WEEBILL_MAX_RANK];
  /// The name of each size that has one, such as "batch", or "".
  const char* symbols[WEEBILL_MAX_RANK];
  /// The scale is 0 unless it is quantized.
  struct xnn_quantization_params quantization;
};

/// Where a model comes from. Zero the members that you don't set.
struct weebill_source {
  /// The file is mapped, and must not change while the model lives.
  const char* path;
  /// Without a path, the model's bytes, which must outlive it.
  const void* data;
  size_t size;
  /// The key of the TFLite signature to run, or NULL for the main subgraph.
  const char* signature;
  /// The most bytes that a session's tensors may take, or 0 for 8 GiB.
  size_t memory_limit;
  /// WEEBILL_FLAG_NO_OPTIMIZATION, or 0.
  uint32_t flags;
};

/// Tells the format by the content. A static app that calls one of the other two links only that format.
enum xnn_status weebill_load_model(const struct weebill_source* source, weebill_model_t* model_out);
enum xnn_status weebill_load_onnx(const struct weebill_source* source, weebill_model_t* model_out);
enum xnn_status weebill_load_tflite(const struct weebill_source* source, weebill_model_t* model_out);
/// Its sessions keep what they need of it. NULL is accepted, here and by weebill_delete_session.
void weebill_delete_model(weebill_model_t model);

/// A node of the file.
struct weebill_operator {
  const char* name;
  const char* type;
};

/// The lists are in the file's order, and last as long as the model.
struct weebill_model_info {
  const char* format;  ///< "ONNX" or "TFLite".
  size_t input_count;
  const struct weebill_tensor* inputs;
  size_t output_count;
  const struct weebill_tensor* outputs;
  size_t operator_count;
  const struct weebill_operator* operators;
  size_t weight_bytes;
};

const struct weebill_model_info* weebill_describe_model(weebill_model_t model);
/// The place in its list of the input or the output with that name or alias. The error lists the names there are.
enum xnn_status weebill_find_input(weebill_model_t model, const char* name, size_t* index_out);
enum xnn_status weebill_find_output(weebill_model_t model, const char* name, size_t* index_out);

/// The pool may be NULL. It takes XNN_FLAG_BASIC_PROFILING and XNN_FLAG_YIELD_WORKERS.
enum xnn_status weebill_create_session(weebill_model_t model, pthreadpool_t pool, uint32_t flags,
                                       weebill_session_t* session_out);
void weebill_delete_session(weebill_session_t session);

/// Runs read `data` where it lies, until it is set again. It is aligned for its type, which must be the input's.
enum xnn_status weebill_set_input(weebill_session_t session, size_t index, enum weebill_type type, size_t rank,
                                  const int64_t* shape, const void* data);
/// Works out the outputs' shapes from the inputs'. A run does so too.
enum xnn_status weebill_reshape_session(weebill_session_t session);
/// Has runs write an output to `data`, which has room for `size` bytes and overlaps no input. With NULL, which is how
/// it starts, the session keeps the output in memory of its own.
enum xnn_status weebill_bind_output(weebill_session_t session, size_t index, void* data, size_t size);
/// With unchanged shapes, it allocates nothing.
enum xnn_status weebill_run_session(weebill_session_t session);
/// An output's shape after a reshape, where a shape that depends on data has a rank of −1, and its contents after a
/// run. Those last until the session's next call that is not this one. Either pointer may be NULL.
enum xnn_status weebill_get_output(weebill_session_t session, size_t index, struct weebill_tensor* tensor_out,
                                   const void** data_out);
/// Puts the state of a recurrent model back to zeros.
enum xnn_status weebill_reset_session(weebill_session_t session);

/// A node of the graph that a session runs.
struct weebill_node {
  /// The node of the file that it comes from.
  struct weebill_operator origin;
  const char* op;
  const char* kernel;
  /// The numbers of the values that it reads and writes. Constants are left out.
  size_t input_count;
  const uint32_t* inputs;
  size_t output_count;
  const uint32_t* outputs;
  /// Its first output. This and the rest describe the last run.
  struct weebill_tensor result;
  double flops;
  /// 0 without XNN_FLAG_BASIC_PROFILING.
  uint64_t nanoseconds;
};

/// The lists last until the session is described again or deleted.
struct weebill_session_info {
  /// In the order in which they run.
  size_t node_count;
  const struct weebill_node* nodes;
  /// The numbers of the values that are the model's inputs and outputs.
  const uint32_t* input_values;
  const uint32_t* output_values;
  size_t arena_bytes;
};

enum xnn_status weebill_describe_session(weebill_session_t session, struct weebill_session_info* info_out);

#pragma GCC visibility pop
#ifdef __cplusplus
}  // extern "C"
#endif
