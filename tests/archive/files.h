// Model files and archives in memory.
#pragma once

#include <fmt/format.h>

#include <random>
#include <string>

#include "base/bytes.h"
#include "foothill/archive.h"
#include "support/calls.h"
#include "support/variations.h"

namespace foothill::test {

inline Bytes Pack(const Bytes& original, const archive::Options& options = {}) {
  Bytes packed(archive::CompressBound(original.size()));
  packed.resize(
      archive::Compress(original.data(), original.size(), packed.data(), packed.size(), options));
  return packed;
}

inline Bytes Unpack(const Bytes& packed, size_t capacity) {
  Bytes original(capacity);
  original.resize(archive::Decompress(packed.data(), packed.size(), original.data(), capacity));
  return original;
}

// In pieces of uneven sizes, as a pipe gives them.
inline archive::Read Trickle(const Bytes& bytes) {
  return [&bytes, at = size_t{0}, random = std::minstd_rand()](void* buffer, size_t size) mutable {
    size = std::min({size, bytes.size() - at, size_t{1} << random() % 20});
    std::copy_n(bytes.data() + at, size, static_cast<uint8_t*>(buffer));
    at += size;
    return size;
  };
}

inline archive::Write AppendTo(Bytes& bytes) {
  return [&bytes](const void* more, size_t size) {
    bytes.insert(bytes.end(), static_cast<const uint8_t*>(more),
                 static_cast<const uint8_t*>(more) + size);
  };
}

inline std::string Complaint(const std::function<void()>& body) {
  try {
    body();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "accepted";
}

#define EXPECT_SAYS(text, words) EXPECT_PRED_FORMAT2(testing::IsSubstring, words, text)

inline Bytes WithHeader(const std::string& header, const Bytes& data) {
  Bytes file(8 + header.size() + data.size());
  StoreAs(header.size(), file.data());
  std::ranges::copy(data, std::ranges::copy(header, file.begin() + 8).out);
  return file;
}

class SafetensorsBuilder {
 public:
  // Each key goes before the earlier ones.
  void Add(const std::string& name, std::string_view dtype, size_t element_bytes,
           const Bytes& bytes) {
    entries_ = fmt::format(R"(,"{}":{{"data_offsets":[{},{}],"dtype":"{}","shape":[{}]}}{})", name,
                           data_.size(), data_.size() + bytes.size(), dtype,
                           bytes.size() / element_bytes, entries_);
    Gap(bytes);
  }
  void Gap(const Bytes& bytes) { data_.insert(data_.end(), bytes.begin(), bytes.end()); }

  Bytes File() const {
    return WithHeader(R"({"__metadata__":{"shape":"none"})" + entries_ + "}  ", data_);
  }

 private:
  std::string entries_;
  Bytes data_;
};

// Made with integers alone, so that they are the same everywhere. The bytes below the top one have
// `noise_bits` bits each; the top one is a sum of dice around 60, with `spread` sides each.
inline Bytes DiceElements(size_t count, size_t element_bytes, uint32_t spread, int noise_bits = 8,
                          uint32_t seed = 1) {
  std::mt19937 random(seed);
  Bytes bytes(count * element_bytes);
  for (size_t i = 0; i < bytes.size(); ++i) {
    const auto word = static_cast<uint32_t>(random());
    bytes[i] = static_cast<uint8_t>(
        i % element_bytes + 1 < element_bytes ? word >> 24 >> (8 - noise_bits)
        : word % 999 == 0                     ? word >> 24
                          : 60 + word % spread + (word >> 8) % spread + (word >> 31 << 7));
  }
  return bytes;
}

}  // namespace foothill::test
