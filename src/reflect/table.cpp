#include "reflect/table.h"

#include <algorithm>
#include <string>
#include <vector>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/raw_ostream.h>

#include "hlsl2x/reflection.h"
#include "link/layout.h"
#include "reflect/names.h"

namespace hlsl2x {
namespace {

using link::kRegisterSize;
using Row = std::vector<std::string>;

constexpr uint32_t kColumnsPerByte = 5;
constexpr uint32_t kMaxElementsShown = 3;  ///< Of a longer array, the first two and the last are drawn.
constexpr size_t kMaxSpans = 4096;
constexpr size_t kLongestLabel = size_t{kRegisterSize} * kColumnsPerByte;

/// Bytes that are drawn as one box: a scalar, a vector or a line of a matrix.
struct Span {
  uint32_t offset = 0, size = 0;
  std::string label;
};

/// A value in a buffer.
struct Part {
  const ReflectedType* type;
  size_t depth = 0;  ///< How many of the type's arrays it is inside.
  uint32_t offset = 0;
  std::string label;
};

void printColumns(llvm::raw_ostream& out, const std::vector<Row>& rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const Row& row : rows)
    for (auto [width, cell] : llvm::zip_equal(widths, row)) width = std::max(width, cell.size());
  for (const Row& row : rows) {
    std::string line;
    for (auto [width, cell] : llvm::zip_equal(widths, row)) line += "  " + cell + std::string(width - cell.size(), ' ');
    out << llvm::StringRef(line).rtrim() << '\n';
  }
}

std::string describeSlot(const ReflectedSlot& slot, const ReflectedResource& resource, Target target) {
  const std::string set = std::to_string(slot.set), binding = std::to_string(slot.binding);
  if (target == Target::Spirv || target == Target::VulkanGlsl) return "set " + set + ", binding " + binding;
  if (target == Target::Wgsl) return "group " + set + ", binding " + binding;
  return resource.inArgumentBuffer ? "buffer " + set + ", id " + binding : binding;
}

std::string describeRegister(const ReflectedRegister& given) {
  return given.registerClass + std::to_string(given.number) +
         (given.space ? ", space" + std::to_string(given.space) : "");
}

Row describeResource(const ReflectedResource& resource, Target target) {
  std::string name = resource.name, place, slot, remarks = resource.used ? "" : "unused";
  if (resource.count != 1) name += "[" + (resource.count == 0 ? "" : std::to_string(resource.count)) + "]";
  if (resource.hlslRegister) place = describeRegister(*resource.hlslRegister);
  if (resource.slot) slot = describeSlot(*resource.slot, resource, target);
  const auto remark = [&](const std::string& text) { remarks += (remarks.empty() ? "" : "; ") + text; };
  if (resource.kind == ResourceKind::PushConstants) remark("push constants");
  if (resource.stride != 0) remark("stride " + std::to_string(resource.stride));
  if (!resource.format.empty()) remark(resource.format);
  if (resource.nearestSampler) remark("nearest sampler");
  if (resource.counterSlot) remark("counter at " + describeSlot(*resource.counterSlot, resource, target));
  if (!resource.texture.empty())
    remark(resource.texture + (resource.sampler.empty() ? "" : " with " + resource.sampler));
  return {name, resource.type, place, slot, remarks};
}

std::string describeLayout(const ReflectedBindGroupEntry& entry) {
  if (entry.buffer)
    return entry.buffer->type + " buffer of at least " + std::to_string(entry.buffer->minBindingSize) + " bytes";
  if (entry.sampler) return entry.sampler->type + " sampler";
  if (const auto& texture = entry.texture)
    return texture->sampleType + " " + texture->viewDimension + (texture->multisampled ? " multisampled" : "") +
           " texture";
  const auto& storage = entry.storageTexture;
  return storage ? storage->access + " " + storage->format + " " + storage->viewDimension + " storage texture" : "";
}

class TablePrinter {
 public:
  TablePrinter(const Reflection& reflection, bool colour, llvm::raw_ostream& out)
      : reflection_(reflection), colour_(colour), out_(out) {
    for (const ReflectedStruct& record : reflection.structs) {
      uint64_t bytes = 0;
      for (const ReflectedMember& member : record.members) bytes += dataBytesOf(member.type);
      dataBytes_.push_back(bytes);
    }
  }

  void print() {
    for (const ReflectedEntryPoint& entry : reflection_.entryPoints) printEntryPoint(entry);
    if (!reflection_.resources.empty()) {
      out_ << '\n' << styled("Resources", kBold) << '\n';
      std::vector<Row> rows = {{"name", "type", "register", "slot", ""}};
      for (const ReflectedResource& resource : reflection_.resources)
        rows.push_back(describeResource(resource, reflection_.target));
      printColumns(out_, rows);
    }
    for (const ReflectedResource& resource : reflection_.resources)
      if (resource.contents && resource.kind != ResourceKind::StructuredBuffer) printBuffer(resource);
    for (const auto [group, layout] : llvm::enumerate(reflection_.bindGroupLayouts)) printBindGroup(group, layout);
    printRequirements(reflection_.requirements);
  }

 private:
  static constexpr const char* kBold = "\x1b[1m";
  static constexpr const char* kYellow = "\x1b[33m";

  std::string styled(const std::string& text, const char* style) const {
    return colour_ ? style + text + "\x1b[0m" : text;
  }

  void printEntryPoint(const ReflectedEntryPoint& entry) {
    out_ << styled(entry.name, kBold) << ": " << reflect::wordFor(entry.stage) << " shader";
    if (const auto [x, y, z] = entry.threadGroupSize; x != 0)
      out_ << ", " << x << " x " << y << " x " << z << " threads";
    out_ << '\n';
    std::vector<Row> rows;
    for (const std::vector<ReflectedVarying>* varyings : {&entry.inputs, &entry.outputs})
      for (const ReflectedVarying& varying : *varyings)
        rows.push_back({varyings == &entry.inputs ? "in" : "out", varying.type,
                        varying.semantic +
                            (varying.location || varying.semanticIndex ? std::to_string(varying.semanticIndex) : ""),
                        varying.location ? "location " + std::to_string(*varying.location) : ""});
    if (!rows.empty()) printColumns(out_, rows);
  }

  void printBindGroup(size_t group, const ReflectedBindGroupLayout& layout) {
    std::vector<Row> rows;
    for (const ReflectedBindGroupEntry& entry : layout.entries)
      rows.push_back(
          {std::to_string(entry.binding), entry.resource + (entry.counter ? "'s counter" : ""), describeLayout(entry)});
    if (rows.empty()) return;
    out_ << '\n' << styled("Bind group " + std::to_string(group), kBold) << '\n';
    printColumns(out_, rows);
  }

  void printRequirements(const ReflectedRequirements& needs) {
    std::vector<Row> rows;
    for (const std::string& extension : needs.extensions) rows.push_back({"extension", extension, ""});
    for (const ReflectedSetting& feature : needs.features) rows.push_back({"feature", feature.name, feature.value});
    for (const ReflectedLimit& limit : needs.limits) rows.push_back({"limit", limit.name, std::to_string(limit.least)});
    for (const ReflectedSetting& state : needs.state)
      rows.push_back({"state", state.owner.empty() ? state.name : state.owner + "." + state.name, state.value});
    if (rows.empty()) return;
    out_ << '\n' << styled(needs.api + (needs.version.empty() ? "" : " " + needs.version), kBold) << '\n';
    printColumns(out_, rows);
  }

  uint64_t dataBytesOf(const ReflectedType& type) const {
    uint64_t bytes = type.shape == ReflectedType::Shape::Struct
                         ? dataBytes_[type.structIndex]
                         : type.rows * type.columns * reflect::sizeOf(type.component);
    for (const ArrayExtent& array : type.arrays) bytes *= array.length;
    return bytes;
  }

  /// Keeps its own stack, since this runs on a caller's and structs nest as deeply as a shader likes.
  void findSpans(const ReflectedType& contents) {
    spans_.clear();
    std::vector<Part> waiting = {{&contents}};
    while (!waiting.empty() && spans_.size() < kMaxSpans) {
      Part part = std::move(waiting.back());
      waiting.pop_back();
      part.label = llvm::StringRef(part.label).take_back(kLongestLabel).str();
      llvm::append_range(waiting, llvm::reverse(open(part)));
    }
  }

  /// The parts of an array or a struct. Anything else becomes spans.
  std::vector<Part> open(const Part& whole) {
    const auto& [type, depth, offset, label] = whole;
    std::vector<Part> parts;
    if (depth < type->arrays.size()) {
      const auto [length, stride] = type->arrays[depth];
      for (uint32_t i = 0; i < length;
           i = i + 2 == kMaxElementsShown && length > kMaxElementsShown ? length - 1 : i + 1)
        parts.push_back({type, depth + 1, offset + i * stride, label + "[" + std::to_string(i) + "]"});
    } else if (type->shape == ReflectedType::Shape::Struct) {
      for (const ReflectedMember& member : reflection_.structs[type->structIndex].members)
        parts.push_back(
            {&member.type, 0, offset + member.offset, label.empty() ? member.name : label + "." + member.name});
    } else {
      const reflect::Lines lines = reflect::linesOf(*type);
      for (uint32_t i = 0; i < lines.count; ++i)
        spans_.push_back(
            {offset + i * type->matrixStride, lines.length * reflect::sizeOf(type->component),
             lines.count == 1 ? label : label + (type->rowMajor ? " row " : " column ") + std::to_string(i)});
    }
    return parts;
  }

  void printBox(uint32_t bytes, const std::string& label) {
    const size_t width = bytes * kColumnsPerByte - 1;
    const std::string shown = label.size() < width ? " " + label : "~" + label.substr(label.size() - width + 1);
    out_ << llvm::left_justify(shown, width) << '|';
  }

  void printPadding(uint32_t bytes) {
    if (bytes != 0) out_ << styled(std::string(bytes * kColumnsPerByte - 1, '.'), kYellow) << '|';
  }

  void printBuffer(const ReflectedResource& resource) {
    const uint64_t size = llvm::alignTo(resource.contents->size, kRegisterSize);
    out_ << '\n'
         << styled(resource.name, kBold) << ": " << size << " bytes, " << size - dataBytesOf(*resource.contents)
         << " of them padding\n";
    findSpans(*resource.contents);
    llvm::sort(spans_,
               [](const Span& a, const Span& b) { return std::tie(a.offset, a.label) < std::tie(b.offset, b.label); });

    uint32_t nextRow = 0;
    for (auto span = spans_.begin(); span != spans_.end();) {
      const uint32_t row = std::max<uint32_t>(nextRow, llvm::alignDown(span->offset, kRegisterSize));
      if (row != nextRow) out_ << "     :\n";
      nextRow = row + kRegisterSize;
      out_ << llvm::format_decimal(row, 6) << " |";
      uint32_t cursor = row;
      for (; span != spans_.end() && span->offset < nextRow; ++span) {
        const uint32_t begin = std::max(span->offset, cursor), end = std::min(span->offset + span->size, nextRow);
        if (end <= begin) continue;
        printPadding(begin - cursor);
        printBox(end - begin, span->label);
        cursor = end;
        if (span->offset + span->size > nextRow) break;
      }
      printPadding(nextRow - cursor);
      out_ << '\n';
    }
    if (nextRow < size) out_ << "     :\n";
  }

  const Reflection& reflection_;
  const bool colour_;
  llvm::raw_ostream& out_;
  std::vector<uint64_t> dataBytes_;  ///< Of each struct, without its padding.
  std::vector<Span> spans_;
};

}  // namespace

std::string reflect::describeBinding(const ReflectedResource& resource, Target target) {
  if (resource.kind == ResourceKind::PushConstants) return "push constants";
  if (resource.slot) return describeSlot(*resource.slot, resource, target);
  return isDirect3D(target) && resource.hlslRegister ? describeRegister(*resource.hlslRegister) : "";
}

std::string toTable(const Reflection& reflection, bool colour) {
  std::string text;
  llvm::raw_string_ostream out(text);
  TablePrinter(reflection, colour, out).print();
  return text;
}

}  // namespace hlsl2x
