// A stream that reads a blob.
#include <algorithm>

#include "dxcompiler/blob.h"
#include "dxcompiler/failure.h"

namespace hlsl2x::dxcompiler {
namespace {

constexpr uint32_t kStreamType = 2;

class BlobStream final : public Object<IStream> {
 public:
  BlobStream(IDxcBlob& blob, size_t position) : blob_(&blob), bytes_(bytesOf(&blob)), position_(position) {}

  Outcome HLSL2X_COM_CALL read(void* into, ComULong size, ComULong* done) override {
    if (!into) return Outcome::NullPointer;
    const llvm::StringRef taken = take(size);
    std::copy(taken.begin(), taken.end(), static_cast<char*>(into));
    if (done) *done = static_cast<ComULong>(taken.size());
    return taken.size() == size ? Outcome::Ok : Outcome::False;
  }

  Outcome HLSL2X_COM_CALL seek(int64_t distance, SeekFrom origin, uint64_t* position) override {
    if (origin != SeekFrom::Start && origin != SeekFrom::Here && origin != SeekFrom::End) return Outcome::BadArgument;
    const uint64_t start = origin == SeekFrom::Start ? 0 : origin == SeekFrom::Here ? position_ : bytes_.size();
    const uint64_t wanted = start + static_cast<uint64_t>(distance);
    if (wanted > bytes_.size()) return Outcome::BadArgument;
    position_ = static_cast<size_t>(wanted);
    if (position) *position = wanted;
    return Outcome::Ok;
  }

  Outcome HLSL2X_COM_CALL copyTo(IStream* other, uint64_t size, uint64_t* taken, uint64_t* written) override {
    if (!other) return Outcome::NullPointer;
    const llvm::StringRef bytes = take(std::min<uint64_t>(size, UINT32_MAX));
    ComULong done = 0;
    const Outcome outcome =
        guarded([&] { return other->write(bytes.data(), static_cast<ComULong>(bytes.size()), &done); });
    if (taken) *taken = bytes.size();
    if (written) *written = done;
    return outcome;
  }

  Outcome HLSL2X_COM_CALL getStatus(StreamStatus* status, uint32_t) override {
    return give(StreamStatus{.type = kStreamType, .size = bytes_.size()}, status);
  }

  Outcome HLSL2X_COM_CALL clone(IStream** copy) override {
    return giveNew(copy, [&] { return make<BlobStream>(*blob_, position_); });
  }

  Outcome HLSL2X_COM_CALL write(const void*, ComULong, ComULong*) override { return Outcome::NotImplemented; }
  Outcome HLSL2X_COM_CALL setSize(uint64_t) override { return Outcome::NotImplemented; }
  Outcome HLSL2X_COM_CALL commit(uint32_t) override { return Outcome::NotImplemented; }
  Outcome HLSL2X_COM_CALL revert() override { return Outcome::NotImplemented; }
  Outcome HLSL2X_COM_CALL lockRegion(uint64_t, uint64_t, uint32_t) override { return Outcome::NotImplemented; }
  Outcome HLSL2X_COM_CALL unlockRegion(uint64_t, uint64_t, uint32_t) override { return Outcome::NotImplemented; }

 private:
  llvm::StringRef take(uint64_t size) {
    const llvm::StringRef taken =
        bytes_.substr(position_, static_cast<size_t>(std::min<uint64_t>(size, bytes_.size())));
    position_ += taken.size();
    return taken;
  }

  Ref<IDxcBlob> blob_;
  llvm::StringRef bytes_;
  size_t position_;
};

}  // namespace

Ref<IStream> streamOf(IDxcBlob& blob) { return make<BlobStream>(blob, 0); }

}  // namespace hlsl2x::dxcompiler
