// The subcommands that get samples ready.
#include "tools/command/inputs.h"
#include "tools/command/preprocess.h"
#include "tools/command/samples.h"
#include "tools/files/file.h"
#include "tools/files/npy.h"

namespace weebill::tools {

namespace fs = std::filesystem;

void tensor(const Options& options) {
  const Photo photo = load_photo(options.source);
  if (!options.model.empty()) {
    const Model model = options.load();
    if (model.inputs().empty()) throw Error("the model has no inputs");
    return write_file(options.output, to_npy(preprocess(photo, model.inputs()[0], options.preprocessing)));
  }
  const std::vector<int64_t> shape = parse_shape(options.shapes.empty() ? "1,224,224,3" : options.shapes.back());
  if (shape.size() != 3 && shape.size() != 4) throw UsageError("--shape takes three sizes or four");
  weebill_tensor wanted{"tensor",
                        "",
                        static_cast<weebill_type>(std::ranges::find(kTypes, options.type, &TypeFacts::name) - kTypes),
                        static_cast<int32_t>(shape.size()),
                        {},
                        {},
                        {}};
  std::ranges::copy(shape, wanted.shape);
  write_file(options.output, to_npy(preprocess(photo, wanted, options.preprocessing)));
}

void list(const Options& options) {
  Row header;
  std::vector<std::string> folders;
  for (const std::string& argument : options.inputs) {
    const size_t equals = fs::is_directory(argument) ? std::string::npos : argument.find('=');
    header.push_back(equals == std::string::npos ? "file" : argument.substr(0, equals));
    folders.push_back(fs::weakly_canonical(fs::absolute(argument.substr(equals + 1))));
  }
  std::string text = csv_line(header);
  for (Row& row : pair_up(folders)) {
    // A path that starts with a slash or a dot is no formula to a spreadsheet. A list's own folder may move with it.
    for (std::string& path : row) {
      if (!options.output.empty())
        path = fs::path(".") /
               fs::path(path).lexically_relative(fs::weakly_canonical(fs::absolute(options.output).parent_path()));
    }
    text += csv_line(row);
  }
  options.output.empty() ? void(std::fwrite(text.data(), 1, text.size(), stdout)) : write_file(options.output, text);
}

}  // namespace weebill::tools
