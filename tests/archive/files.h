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

class GgufBuilder {
 public:
  void Add(const std::string& name, uint32_t type, uint64_t elements, const Bytes& bytes) {
    Text(infos_, name), Put<uint32_t>(infos_, 2), Put<uint64_t>(infos_, 32),
        Put(infos_, elements / 32);
    Put(infos_, type), Put<uint64_t>(infos_, data_.size());
    data_.insert(data_.end(), bytes.begin(), bytes.end());
    data_.resize(RoundUp<size_t>(data_.size(), 64));
    ++count_;
  }

  // Its metadata is an alignment of 64, and an array of two strings.
  Bytes File() const {
    Bytes file = {'G', 'G', 'U', 'F', 3, 0, 0, 0};
    Put(file, count_), Put<uint64_t>(file, 2);
    Text(file, "general.alignment"), Put<uint32_t>(file, 4), Put<uint32_t>(file, 64);
    Text(file, "tokens"), Put<uint32_t>(file, 9), Put<uint32_t>(file, 8), Put<uint64_t>(file, 2);
    Text(file, "a"), Text(file, "bc");
    file.insert(file.end(), infos_.begin(), infos_.end());
    file.resize(RoundUp<size_t>(file.size(), 64));
    file.insert(file.end(), data_.begin(), data_.end());
    return file;
  }

 private:
  template <class T>
  static void Put(Bytes& to, T value) {
    to.resize(to.size() + sizeof value);
    StoreAs(value, &to[to.size() - sizeof value]);
  }
  static void Text(Bytes& to, const std::string& text) {
    Put<uint64_t>(to, text.size());
    to.insert(to.end(), text.begin(), text.end());
  }

  uint64_t count_ = 0;
  Bytes infos_;
  Bytes data_;
};

// Each element's lowest byte moves by up to 3.
inline Bytes Nudged(Bytes elements, size_t element_bytes, uint32_t seed = 1) {
  std::mt19937 random(seed);
  for (size_t at = 0; at < elements.size(); at += element_bytes) elements[at] ^= random() % 4;
  return elements;
}

// These fp16 are as if cast from bf16: only a subnormal one has any of the three lowest bits.
inline Bytes WithoutLowBits(Bytes halves) {
  for (size_t at = 0; at < halves.size(); at += 2) {
    halves[at] &= at % 2002 == 0 ? 0xFF : 0xF8;
    halves[at + 1] &= at % 2002 == 0 ? 0x80 : 0xFF;
  }
  return halves;
}

inline Bytes PackAgainst(const Bytes& original, const archive::Base& base) {
  Bytes packed;
  archive::CompressParts({{original.data(), original.size()}}, AppendTo(packed), {}, {base});
  return packed;
}

inline Bytes UnpackAgainst(const Bytes& packed, const archive::Base& base) {
  Bytes original;
  archive::Decompress(Trickle(packed), AppendTo(original), base);
  return original;
}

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
