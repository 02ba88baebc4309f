// Lossless compression of model files, and of any other bytes, as .fh archives. C++17.
// Failures are std::runtime_error, with a message that names the cause and its place.
#ifndef FOOTHILL_FOOTHILL_ARCHIVE_H_
#define FOOTHILL_FOOTHILL_ARCHIVE_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace foothill::archive {

struct Options {
  // Takes all the input as raw fp8, fp16, bf16, fp32 or fp64. If it is empty, the content decides.
  std::string dtype{};
  // Hears of a model file that is damaged. It still comes back byte for byte.
  std::function<void(const std::string& warning)> warn{};
};

// The models that an archive may store its differences from. Each path is a model file, a folder of
// them, or an archive of either. If the first is itself an archive of differences, its own base
// comes second, and so on. A copy shares the files, and threads may share one.
class Base {
 public:
  static constexpr size_t kLongestChain = 16;

  Base() = default;  // no base
  explicit Base(const std::vector<std::string>& chain);

  class __attribute__((visibility("hidden"))) Contents;
  const Contents* contents() const { return contents_.get(); }

 private:
  std::shared_ptr<const Contents> contents_;
};

// What else an original may have in common with other bytes.
struct Likeness {
  Base base{};
  // Where several of the base's files have a tensor of one name, the file of this name is chosen.
  std::string file{};
  // This reads a stream's bytes at any offset, and gives fewer only at the end. With it, equal
  // tensors are stored once, as they always are for an original in memory.
  std::function<size_t(uint64_t offset, void* buffer, size_t size)> read_at{};
};

// Streams, in little memory whatever their length. Each function is called on one thread at a time,
// which may not be the caller's, and what it throws reaches the caller.

// Gives up to `size` bytes, and 0 only at the end.
using Read = std::function<size_t(void* buffer, size_t size)>;
using Write = std::function<void(const void* bytes, size_t size)>;

void Compress(const Read& read, const Write& write, const Options& options = {});
void Compress(const Read& read, const Write& write, const Options& options,
              const Likeness& likeness);

// What it writes before it throws is a right beginning of the original.
void Decompress(const Read& read, const Write& write);
void Decompress(const Read& read, const Write& write, const Base& base);

// Memory. Both return the size of their output, and throw if the capacity is too small or the
// output overlaps the input. If another thread changes the original meanwhile, the archive is still
// whole, and has a mixture of old and new bytes.

size_t CompressBound(size_t size);
size_t Compress(const void* original, size_t size, void* archive, size_t capacity,
                const Options& options = {});
size_t Decompress(const void* archive, size_t size, void* original, size_t capacity);

// The same for an original that lies in several places, such as a header and its tensors.

struct Part {
  const void* bytes = nullptr;
  size_t size = 0;
};

size_t CompressParts(const std::vector<Part>& original, void* archive, size_t capacity,
                     const Options& options = {});
void CompressParts(const std::vector<Part>& original, const Write& write,
                   const Options& options = {});
void CompressParts(const std::vector<Part>& original, const Write& write, const Options& options,
                   const Likeness& likeness);

struct Tensor {
  std::string name;
  std::string
      dtype;  // such as "bf16" or "int64"; one that Foothill does not know is as the file has it
  std::vector<uint64_t> shape;
  uint64_t offset = 0;  // in the original
  uint64_t bytes = 0;
};

struct TensorReport {
  uint64_t stored_bytes = 0;  // with its share of the chunks that it shares
  // These two are of the chunk that has its middle.
  std::string mode;  // "stored", "zstd", "difference", or each byte plane's, such as "narrow+raw"
  std::map<int, uint64_t> exponents;  // how many finite elements, zeros aside, have each
};

// Bytes of the original, and where they are to go.
struct Request {
  uint64_t offset = 0;
  size_t size = 0;
  void* destination = nullptr;
};

// Reads any part of an archive without the rest. It checks all that it reads. Its const functions
// may run on many threads at once, and the others on one at a time.
class Reader {
 public:
  explicit Reader(const std::string& path);
  Reader(const std::string& path, const Base& base);
  Reader(const void* archive, size_t size);  // which must outlive it
  Reader(Reader&& other) noexcept;
  Reader& operator=(Reader&& other) noexcept;
  ~Reader();

  uint64_t archive_size() const;
  uint64_t original_size() const;

  // "safetensors", "npy", "pytorch", "gguf", "raw" or "other".
  const std::string& format();
  const std::vector<Tensor>& tensors();  // in the order of their bytes
  const Tensor& Find(const std::string& name);

  void ReadRange(uint64_t offset, uint64_t size, const Write& write);
  std::vector<uint8_t> ReadTensor(const std::string& name);

  // Straight into place, on the thread pool. The requests must be in order, and must not overlap.
  void ReadInto(const std::vector<Request>& requests) const;

  // Checks all but the chunks' payloads, which reading checks. The two together miss no flipped
  // bit.
  void VerifyStructure() const;

  TensorReport Examine(const Tensor& tensor);

 private:
  class __attribute__((visibility("hidden"))) Contents;
  std::unique_ptr<Contents> contents_;
};

}  // namespace foothill::archive
#pragma GCC visibility pop

#endif  // FOOTHILL_FOOTHILL_ARCHIVE_H_
