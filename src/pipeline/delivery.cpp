#include "pipeline/delivery.h"

#include <llvm/ADT/STLExtras.h>

#include "driver/workers.h"

namespace hlsl2x::pipeline {
namespace {

/// Replacing a file mostly waits for the disk, and a file system commits the flushes of many threads together.
constexpr unsigned kWriters = 16;

Delivery::Receipt write(llvm::MutableArrayRef<PlacedFile> files) {
  if (std::optional<Diagnostic> error = writeFiles(files)) return {.error = std::move(error), .systemRefused = true};
  Delivery::Receipt receipt;
  for (const PlacedFile& placed : files) receipt.written.push_back(placed.file.path);
  return receipt;
}

}  // namespace

void Delivery::add(size_t order, std::vector<OutputFile> files, Unchanged unchanged, Notify notify) {
  Group group{.order = order, .notify = std::move(notify)};
  std::vector<PlacedFile> toWrite;
  bool hasStream = false;
  for (OutputFile& file : files) {
    PlacedFile placed(std::move(file));
    group.waits |= !placed.isHarmless();
    hasStream |= placed.place.kind == platform::Destination::Kind::Stream;
    if (placed.isUnchanged && unchanged == Unchanged::LeftAlone)
      group.members.push_back({std::move(placed.file.path), placed.identity});
    else
      toWrite.push_back(std::move(placed));
  }
  if (!group.waits) group.receipt = write(toWrite);
  for (PlacedFile& placed : toWrite) {
    group.members.push_back({std::move(placed.file.path), placed.identity});
    if (group.waits) group.members.back().waiting = store_.put(std::move(placed.file.bytes));
  }
  const std::scoped_lock lock(mutex_);
  groups_.push_back(std::move(group));
  hasStream_ |= hasStream;
}

void Delivery::finish(unsigned threads) {
  std::ranges::sort(groups_, {}, &Group::order);
  std::vector<Group*> waiting;
  for (Group& group : groups_) {
    // Also where nothing would be lost: the result would depend on which compile came first.
    if (std::optional<Diagnostic> error = findInput(group))
      group.receipt.error = std::move(error);
    else if (group.waits)
      waiting.push_back(&group);
  }
  if (hasStream_ || waiting.size() == 1) {
    for (Group* group : waiting) writeWaiting(*group);
  } else {
    driver::runOnWorkers(waiting.size(), threads == 1 ? 1 : kWriters,
                         [&](size_t index) { writeWaiting(*waiting[index]); });
  }
  for (Group& group : std::exchange(groups_, {})) group.notify(std::move(group.receipt));
}

std::optional<Diagnostic> Delivery::findInput(const Group& group) const {
  for (const Member& member : group.members) {
    const std::optional<std::string> input = member.identity ? inputs_.pathRead(*member.identity) : std::nullopt;
    if (!input) continue;
    return cannotWrite(member.path, "it is also an input" + (*input == member.path ? "" : ", as '" + *input + "'"));
  }
  return std::nullopt;
}

void Delivery::writeWaiting(Group& group) {
  std::vector<PlacedFile> files;
  for (Member& member : group.members) {
    if (!member.waiting) continue;
    std::optional<std::string> bytes = store_.take(std::move(*member.waiting));
    if (!bytes) {
      group.receipt = {.error = cannotWrite(member.path, "a temporary file cannot be read"), .systemRefused = true};
      return;
    }
    files.emplace_back(OutputFile{member.path, std::move(*bytes)});
  }
  group.receipt = write(files);
}

}  // namespace hlsl2x::pipeline
