// Walks a TFLite subgraph: tensors, operators and signatures.
#include <algorithm>
#include <cmath>

#include "formats/importers.h"
#include "formats/tflite/call.h"
#include "formats/tflite/metadata.h"

namespace weebill::formats::tflite {
namespace {

std::string_view text_of(const flatbuffers::String* text) { return text == nullptr ? "" : text->string_view(); }

template <class T>
size_t count_of(const flatbuffers::Vector<T>* vector) {
  return vector == nullptr ? 0 : vector->size();
}

template <class T>
const T& item(const flatbuffers::Vector<flatbuffers::Offset<T>>* vector, int64_t index, const char* kind) {
  if (static_cast<size_t>(index) >= count_of(vector)) refuse("the model has no ", kind, " ", index);
  return *vector->Get(index);
}

const Translation* find_translation(std::string_view type) {
  for (const std::span<const Translation> family :
       {elementwise_translations(), tensor_translations(), layer_translations()}) {
    const auto found = std::ranges::find(family, type, &Translation::type);
    if (found != family.end()) return &*found;
  }
  return nullptr;
}

Element element_of(schema::TensorType type) {
  using enum Element;
  constexpr Element kElements[] = {kFloat, kHalf, kInt32, kUint8, kInt64, kNone, kBool, kInt16, kNone, kInt8};
  const auto index = static_cast<size_t>(type);
  if (index >= std::size(kElements) || kElements[index] == kNone)
    unsupported("a tensor is of the type ", EnumNameTensorType(type), " (", index, "), which is not supported");
  return kElements[index];
}

class Importer {
 public:
  Importer(Model& model, std::string_view bytes, const schema::Signature* signature)
      : model_(model),
        builder_(model),
        bytes_(bytes),
        file_(*schema::GetModel(bytes.data())),
        signature_(signature),
        subgraph_(item(file_.subgraphs(), signature == nullptr ? 0 : signature->subgraph(), "subgraph")),
        tensors_(count_of(subgraph_.tensors())) {}

  void run() {
    const size_t count = count_of(subgraph_.operators());
    MissingOperators missing;
    for (size_t index = 0; index < count; ++index) {
      const schema::Operator& op = *subgraph_.operators()->Get(index);
      if (find_translation(type_of(op)) == nullptr) missing.add(type_of(op), name_of(op));
    }
    missing.refuse_any(joined("TFLite version ", file_.version()));

    for (const int64_t index : integers_in(subgraph_.inputs())) {
      Port& port = model_.inputs.emplace_back(port_of(index, signature_ == nullptr ? nullptr : signature_->inputs()));
      tensors_[index] = builder_.input(type_of(described(index), false), port.shape);
      port.id = tensors_[index].id();
    }
    for (size_t index = 0; index < count; ++index) {
      const schema::Operator& op = *subgraph_.operators()->Get(index);
      builder_.at_node(name_of(op), type_of(op), [&] { translate(op); });
    }
    for (const int64_t index : integers_in(subgraph_.outputs())) {
      Port& port = model_.outputs.emplace_back(port_of(index, signature_ == nullptr ? nullptr : signature_->outputs()));
      const Tensor output = builder_.output(find(index));
      port.id = output.id();
      if (output.shape().is_known() || !output.shape().has_rank(port.shape.least_rank())) port.shape = output.shape();
    }
    if (model_.outputs.empty()) refuse("the model has no outputs");
    read_metadata(model_, bytes_, signature_ == nullptr ? 0 : signature_->subgraph());
  }

 private:
  const schema::Tensor& described(int64_t index) const { return item(subgraph_.tensors(), index, "tensor"); }

  std::string type_of(const schema::Operator& op) const {
    const schema::OperatorCode& code = item(file_.codes(), op.code(), "operator code");
    const auto builtin = std::max(code.builtin(), static_cast<schema::Builtin>(code.old_builtin()));
    const std::string_view name =
        builtin == schema::Builtin::CUSTOM ? text_of(code.custom()) : EnumNameBuiltin(builtin);
    return name.empty() ? joined("operator ", static_cast<int32_t>(builtin))
                        : std::string(name.substr(0, kLongestName));
  }

  /// Many operators may share one long name in the file.
  std::string_view name_of(const schema::Operator& op) const {
    return count_of(op.outputs()) == 0 ? "" : text_of(described(op.outputs()->Get(0)).name()).substr(0, kLongestName);
  }

  Port port_of(int64_t index, const flatbuffers::Vector<flatbuffers::Offset<schema::NamedTensor>>* aliases) {
    const schema::Tensor& tensor = described(index);
    count_work(text_of(tensor.name()).size() + count_of(aliases));
    Shape shape = to_shape(integers_in(tensor.shape()));
    const Integers signature = integers_in(tensor.shape_signature());
    for (size_t axis = 0; signature.size() == shape.rank && axis < signature.size(); ++axis) {
      if (signature[axis] < 0) shape[axis] = kUnknown;
    }
    Port port{std::string(text_of(tensor.name())), graph::kNoValue, shape};
    for (size_t alias = 0; alias < count_of(aliases); ++alias) {
      if (aliases->Get(alias)->tensor() == index)
        port.alias = text_of(aliases->Get(alias)->name()).substr(0, kLongestName);
    }
    return port;
  }

  /// Tables may share their parts, so a small file can describe a great deal.
  void count_work(size_t items) {
    work_ += items;
    if (work_ > 16 * kMaxNodes + bytes_.size()) unsupported("the model is past the limit of ", kMaxNodes, " nodes");
  }

  Type type_of(const schema::Tensor& tensor, bool is_constant) {
    Type type{element_of(tensor.type())};
    const schema::Quantization* quantization = tensor.quantization();
    if (quantization != nullptr && quantization->details_type() != 0)
      unsupported("a tensor has a custom or blockwise quantization");
    const size_t count = quantization == nullptr ? 0 : count_of(quantization->scales());
    const bool is_wide = type.element == Element::kInt32 || type.element == Element::kInt64;
    if (count == 0 || type.is_float() || type.element == Element::kBool || (is_wide && !is_constant)) return type;
    count_work(count + count_of(quantization->zero_points()));
    const std::span scales(quantization->scales()->data(), count);
    if (count == 1 && scales[0] == 0) return type;
    const Integers zero_points = integers_in(quantization->zero_points());
    const int64_t zero_point = zero_points.empty() ? 0 : zero_points[0];
    if (!is_valid_quantization(type.element, zero_point, scales) ||
        std::ranges::any_of(zero_points, [&](int64_t other) { return other != zero_point; })) {
      refuse("the tensor \"", text_of(tensor.name()), "\" has a bad scale or zero point");
    }
    type.zero_point = static_cast<int32_t>(zero_point);
    if (count == 1) return {type.element, Scaling::kPerTensor, 0, type.zero_point, scales[0]};
    const Integers sizes = integers_in(tensor.shape());
    const size_t axis = sizes.size() == 1 ? 0 : quantization->axis();
    if (!is_constant || axis >= sizes.size() || sizes[axis] != static_cast<int64_t>(count))
      refuse("the tensor \"", text_of(tensor.name()), "\" has ", count, " scales");
    return {type.element, Scaling::kPerChannel, static_cast<uint8_t>(axis), type.zero_point, 1, 0, scales.data()};
  }

  std::string_view contents_of(const schema::Tensor& tensor) const {
    if (tensor.buffer() == 0) return {};
    const schema::Buffer& buffer = item(file_.buffers(), tensor.buffer(), "buffer");
    // A model above 2 GB keeps its weights after the FlatBuffer.
    if (buffer.offset() <= 1)
      return buffer.data() == nullptr ? "" : std::string_view(at<char>(buffer.data()->data()), buffer.data()->size());
    if (buffer.offset() > bytes_.size() || buffer.size() > bytes_.size() - buffer.offset())
      refuse("the file is truncated");
    return bytes_.substr(buffer.offset(), buffer.size());
  }

  Tensor find(int64_t index) {
    const schema::Tensor& tensor = described(index);
    if (tensors_[index]) return tensors_[index];
    if (tensor.sparsity() != nullptr || tensor.external_buffer() != 0)
      unsupported("the tensor \"", text_of(tensor.name()), "\" is sparse or in another file");
    const Shape shape = to_shape(integers_in(tensor.shape()));
    const std::string_view bytes = contents_of(tensor);
    if (tensor.is_variable()) {
      // It is kept in real numbers, so that its zeros are real zeros. Its stored type says how to round them.
      variable_types_[index] = type_of(tensor, false);
      return tensors_[index] = builder_.state({Element::kFloat}, shape);
    }
    if (bytes.empty() && shape.elements() != 0) refuse("nothing gives the tensor \"", text_of(tensor.name()), "\"");
    count_work(bytes.size() / kLongestName);
    return tensors_[index] = builder_.constant(type_of(tensor, true), shape, bytes);
  }

  void translate(const schema::Operator& op) {
    count_work(count_of(op.inputs()) + count_of(op.outputs()));
    Call call{builder_, op, {}, {}};
    const Integers outputs = integers_in(op.outputs());
    for (const int64_t index : outputs) call.output_types.push_back(type_of(described(index), false));
    if (outputs.empty()) refuse("it has no outputs");
    for (const int64_t index : integers_in(op.inputs())) {
      call.inputs.push_back(index == -1 ? Tensor() : find(index));
      if (variable_types_.contains(index)) call.state_types.push_back(variable_types_[index]);
    }
    const Results results = find_translation(type_of(op))->translate(call);
    if (results.size() != outputs.size()) refuse("it has ", outputs.size(), " outputs, not ", results.size());
    for (size_t index = 0; index < outputs.size(); ++index) {
      const Type& type = call.output_types[index];
      // A clamp is the same after rounding, where it can join the integer form of the operator.
      const bool clamps_last = type.is_quantized_byte() && call.activation != schema::Activation::TANH;
      tensors_[outputs[index]] = clamps_last ? activate(call.activation, convert(results[index], type))
                                             : convert(activate(call.activation, results[index]), type);
    }
  }

  static constexpr size_t kLongestName = 256;

  Model& model_;
  Builder builder_;
  std::string_view bytes_;
  const schema::Model& file_;
  const schema::Signature* signature_;
  const schema::Subgraph& subgraph_;
  Tensors tensors_;
  std::map<int64_t, Type> variable_types_;
  size_t work_ = 0;
};

/// An empty key finds the signature of the main subgraph, if it has one.
const schema::Signature* find_signature(const schema::Model& file, std::string_view key) {
  std::string keys;
  for (size_t index = 0; index < count_of(file.signatures()); ++index) {
    const schema::Signature* signature = file.signatures()->Get(index);
    if (key.empty() ? signature->subgraph() == 0 : text_of(signature->key()) == key) return signature;
    if (keys.size() < kErrorCapacity) keys += joined(index == 0 ? "\"" : ", \"", text_of(signature->key()), "\"");
  }
  if (!key.empty()) refuse("the model has no signature \"", key, "\". It has ", keys.empty() ? "none" : keys);
  return nullptr;
}

}  // namespace

Integers Call::constants(size_t index, size_t count) const {
  const std::optional<Integers> numbers = stored(index).integers();
  if (!numbers) unsupported("its input ", index, " must be a constant");
  if (count != kUnknown && numbers->size() != count)
    refuse("its input ", index, " has ", numbers->size(), " elements, not ", count);
  return *numbers;
}

}  // namespace weebill::formats::tflite

void weebill::formats::import_tflite(Model& model, std::string_view signature) {
  if (!is_tflite(model.files[0].bytes())) refuse("it is not a TFLite model");
  const std::string_view bytes = model.aligned_bytes();
  flatbuffers::Verifier verifier(at<uint8_t>(bytes.data()),
                                 std::min<size_t>(bytes.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1), kMaxNesting,
                                 16 * kMaxNodes);
  if (!tflite::schema::VerifyModelBuffer(verifier)) refuse("it is a truncated or damaged TFLite model");
  model.format = "TFLite";
  tflite::Importer(model, bytes, tflite::find_signature(*tflite::schema::GetModel(bytes.data()), signature)).run();
}
