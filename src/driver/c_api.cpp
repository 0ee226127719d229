#include <algorithm>
#include <array>
#include <mutex>

#include <llvm/Support/JSON.h>
#include <llvm/Support/raw_ostream.h>

#include "hlsl2x/compiler.h"
#include "hlsl2x/hlsl2x.h"
#include "hlsl2x/reflection.h"
#include "hlsl2x/settings.h"

struct hlsl2x_compiler {
  hlsl2x_compiler(hlsl2x_file_reader reader, void* context) : compiler(adapt(reader, context)) {}

  hlsl2x::FileReader adapt(hlsl2x_file_reader reader, void* context) {
    if (!reader) return {};
    return [this, reader, context](const std::string& path) -> std::optional<std::string> {
      const std::scoped_lock lock(readerMutex);
      size_t size = 0;
      const char* bytes = reader(context, path.c_str(), &size);
      return bytes ? std::optional(std::string(bytes, size)) : std::nullopt;
    };
  }

  std::mutex readerMutex;
  hlsl2x::Compiler compiler;
};

struct hlsl2x_request {
  hlsl2x::Request request;
  std::string error;
};

struct hlsl2x_result {
  hlsl2x::Result result;
  std::array<std::string, 3> diagnostics;  ///< In each format.
  std::string reflection, stage;
};

namespace {

/// No exception may cross into C.
template <typename Make>
auto* orNull(Make make) noexcept {
  try {
    return make().release();
  } catch (...) {
    return static_cast<decltype(make().release())>(nullptr);
  }
}

std::unique_ptr<hlsl2x_result> wrap(hlsl2x::Result result) {
  auto made = std::make_unique<hlsl2x_result>();
  made->result = std::move(result);
  for (size_t format = 0; format < made->diagnostics.size(); ++format)
    made->diagnostics[format] =
        formatDiagnostics(made->result.diagnostics, static_cast<hlsl2x::DiagnosticFormat>(format));
  if (made->result.reflection) made->reflection = toJson(*made->result.reflection);
  if (made->result.stage) made->stage = stageName(*made->result.stage);
  return made;
}

std::string describeSettings() {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream json(stream);
  json.array([&] {
    for (const hlsl2x::Setting& setting : hlsl2x::settings()) {
      json.object([&] {
        json.attribute("name", llvm::StringRef(setting.name));
        json.attribute("value", llvm::StringRef(setting.value));
        json.attribute("help", llvm::StringRef(setting.help));
      });
    }
  });
  return text;
}

}  // namespace

const char* hlsl2x_version() { return hlsl2x::version().data(); }

const char* hlsl2x_settings() {
  try {
    static const std::string text = describeSettings();
    return text.c_str();
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

hlsl2x_compiler* hlsl2x_compiler_create(hlsl2x_file_reader reader, void* context) {
  return orNull([&] { return std::make_unique<hlsl2x_compiler>(reader, context); });
}

void hlsl2x_compiler_destroy(hlsl2x_compiler* compiler) { delete compiler; }

hlsl2x_request* hlsl2x_request_create(hlsl2x_task task, const char* path, const char* source, size_t size) {
  return orNull([&] {
    auto made = std::make_unique<hlsl2x_request>();
    made->request = {.path = path ? path : "<source>", .task = static_cast<hlsl2x::Task>(task), .reflect = true};
    if (source) made->request.text.emplace(source, size);
    return made;
  });
}

const char* hlsl2x_request_set(hlsl2x_request* request, const char* name, const char* value) {
  try {
    try {
      hlsl2x::applySetting(request->request.options, name, value ? value : "true");
      return nullptr;
    } catch (const hlsl2x::UsageError& error) {
      return request->error.assign(error.what()).c_str();
    }
  } catch (const std::bad_alloc&) {
    return "out of memory";
  }
}

void hlsl2x_request_destroy(hlsl2x_request* request) { delete request; }

hlsl2x_result* hlsl2x_compile(const hlsl2x_compiler* compiler, const hlsl2x_request* request) {
  return orNull([&] { return wrap(compiler->compiler.compile(request->request)); });
}

int hlsl2x_link(const hlsl2x_compiler* compiler, const hlsl2x_request* const* stages, size_t count,
                hlsl2x_result** results) {
  std::fill_n(results, count, nullptr);
  try {
    std::vector<hlsl2x::Request> requests;
    for (const hlsl2x_request* stage : std::span(stages, count)) requests.push_back(stage->request);
    std::vector<std::unique_ptr<hlsl2x_result>> made;
    for (hlsl2x::Result& result : compiler->compiler.link(requests)) made.push_back(wrap(std::move(result)));
    for (size_t index = 0; index < count; ++index) results[index] = made[index].release();
    return 1;
  } catch (...) {
    return 0;
  }
}

hlsl2x_status hlsl2x_result_status(const hlsl2x_result* result) {
  return static_cast<hlsl2x_status>(result->result.status);
}

const char* hlsl2x_result_output(const hlsl2x_result* result, size_t* size) {
  if (size) *size = result->result.output.size();
  return result->result.output.c_str();
}

const char* hlsl2x_result_diagnostics(const hlsl2x_result* result, hlsl2x_format format) {
  return static_cast<size_t>(format) < result->diagnostics.size() ? result->diagnostics[format].c_str() : nullptr;
}

const char* hlsl2x_result_stage(const hlsl2x_result* result) {
  return result->result.stage ? result->stage.c_str() : nullptr;
}

const char* hlsl2x_result_reflection(const hlsl2x_result* result) {
  return result->result.reflection ? result->reflection.c_str() : nullptr;
}

const char* hlsl2x_result_dependency(const hlsl2x_result* result, size_t index) {
  const std::vector<std::string>& files = result->result.dependencies;
  return index < files.size() ? files[index].c_str() : nullptr;
}

void hlsl2x_result_destroy(hlsl2x_result* result) { delete result; }
