// TfIdfVectorizer, on integers.
#include "builder/indexing.h"
#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

/// For each n-gram of the rows, with each of `distances` between its items: its place in the `pool`, or the pool's
/// length. It gives [rows, n-grams].
Tensor find_ngrams(Tensor rows, Tensor pool, Tensor distances) {
  const Tensor known = size_of(pool, 0);
  const Tensor length = size_of(rows, 1);
  const Tensor places =
      flatten(expand_dims(distances, {1, 2}) * count_to(size_of(pool, 1)) + expand_dims(count_to(length), {1}), {2});
  const Tensor ngrams = gather(rows, minimum(places, length - 1), 1);
  const Distinct distinct(concatenate({pool, flatten(ngrams, {2})}), true);
  const Tensor firsts = gather(distinct.firsts, slice(distinct.groups, known, size_of(distinct.groups, 0)));
  return where(less(pick(places, 1, -1), length), minimum(reshape(firsts, slice(shape_of(ngrams), 0, 0, 2)), known),
               known);
}

Results vectorize(Call& c) {
  const Integers pool = c.integers("pool_int64s");
  const Integers outputs = c.integers("ngram_indexes");
  Integers starts = c.integers("ngram_counts");
  starts.push_back(std::ssize(pool));
  const int64_t skips = c.integer("max_skip_count", 0);
  const int64_t shortest = c.integer("min_gram_length", 1);
  const int64_t longest = c.integer("max_gram_length", 1);
  if (c.find("pool_strings") != nullptr) unsupported("strings are not supported");
  if (outputs.empty() || std::ranges::min(outputs) < 0 || std::ranges::max(outputs) >= INT32_MAX || starts[0] < 0 ||
      !std::ranges::is_sorted(starts) || skips < 0 || skips >= INT32_MAX)
    refuse("its ngram_indexes, ngram_counts or max_skip_count make no sense");

  const Tensor rows = flatten(cast(c[0], Element::kInt64), {-1});
  const Tensor width = c.builder.list({std::ranges::max(outputs) + 1});
  // What is not in the pool is counted in one column more.
  Tensor counts = filled(concatenate({size_of(rows, 0), width + 1}), 0, Element::kFloat);
  for (int64_t items = 1, first = 0; items < std::ssize(starts); ++items) {
    const int64_t count = (starts[items] - starts[items - 1]) / items;
    first += count;
    if (first > std::ssize(outputs)) refuse("it has fewer ngram_indexes than n-grams");
    if (items < shortest || items > longest || count == 0) continue;
    const auto begin = pool.begin() + starts[items - 1];
    const Tensor distances = count_to(minimum(c.builder.list({items == 1 ? 1 : skips + 1}), size_of(rows, 1))) + 1;
    const Tensor found =
        find_ngrams(rows, reshape(c.builder.list({begin, begin + count * items}), {count, items}), distances);
    const Tensor columns =
        concatenate({c.builder.list({outputs.begin() + first - count, outputs.begin() + first}), width});
    counts = apply(graph::kScatterElements, {1, static_cast<uint64_t>(graph::Update::kAdd)},
                   {counts, gather(columns, found), filled(shape_of(found), 1, Element::kFloat)});
  }
  Tensor y = reshape(slice(counts, 1, 0, -1), shape_with(c[0], -1, width));
  const size_t mode = c.choice("mode", {"TF", "IDF", "TFIDF"});
  if (mode == 1) y = minimum(y, 1);
  // As in ONNX Runtime, they go by the output's columns.
  const AttributeMessage* const weights = c.find("weights");
  return mode == 0 || weights == nullptr || weights->floats.empty()
             ? y
             : y * with_length(c.builder.floats(weights->floats), 0, width);
}

constexpr Translation kTranslations[] = {{"TfIdfVectorizer", vectorize}};

}  // namespace

Translations ngram_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
