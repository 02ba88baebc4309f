// An operator's attributes, as its tiling and inference functions read them.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

namespace gert {

class ContinuousVector {
 public:
  ContinuousVector() = default;

  template <class T>
  ContinuousVector(const T* values, size_t count)
      : count_(count), words_(count * sizeof(T) / 8 + 1) {
    if (count > 0) std::memcpy(words_.data(), values, count * sizeof(T));
  }

  size_t GetSize() const { return count_; }
  const void* GetData() const { return words_.data(); }

 private:
  size_t count_ = 0;
  std::vector<int64_t> words_;  // with at least one zero byte after the values
};

template <class T>
class TypedContinuousVector : public ContinuousVector {
 public:
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

}  // namespace gert

namespace foothill {

// The value of one attribute. It has no std::string, whose layout a build flag can change.
class AttributeValue {
 public:
  enum class Kind : uint8_t {
    kNone,
    kInt,
    kFloat,
    kBool,
    kString,
    kListInt,
    kListFloat,
    kListBool
  };

  AttributeValue() = default;

  // NOLINTBEGIN(google-explicit-constructor): callers write the plain value
  template <class T, typename std::enable_if<std::is_arithmetic<T>::value, int>::type = 0>
  AttributeValue(T value) {
    if (std::is_same<T, bool>::value) {
      Hold(Kind::kBool, static_cast<bool>(value));
    } else if (std::is_integral<T>::value) {
      Hold(Kind::kInt, static_cast<int64_t>(value));
    } else {
      Hold(Kind::kFloat, static_cast<float>(value));
    }
  }
  AttributeValue(const char* text) : kind_(Kind::kString), values_(text, std::strlen(text)) {}
  AttributeValue(const std::vector<int64_t>& list)
      : kind_(Kind::kListInt), values_(list.data(), list.size()) {}
  AttributeValue(const std::vector<float>& list)
      : kind_(Kind::kListFloat), values_(list.data(), list.size()) {}
  AttributeValue(const std::vector<bool>& list)
      : kind_(Kind::kListBool),
        values_(std::vector<uint8_t>(list.begin(), list.end()).data(), list.size()) {}
  // NOLINTEND(google-explicit-constructor)

  Kind kind() const { return kind_; }

  // Returns the address of the number or the characters, or of a list's ContinuousVector.
  const void* address() const { return kind_ >= Kind::kListInt ? &values_ : values_.GetData(); }

 private:
  template <class T>
  void Hold(Kind kind, T value) {
    kind_ = kind;
    values_ = {&value, 1};
  }

  Kind kind_ = Kind::kNone;
  gert::ContinuousVector values_;
};

}  // namespace foothill

namespace gert {

// Each getter gives null for an index past the last.
struct RuntimeAttrs {
  size_t GetAttrNum() const { return values.size(); }

  template <class T>
  const T* GetAttrPointer(size_t index) const {
    return index < values.size() ? static_cast<const T*>(values[index].address()) : nullptr;
  }

  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }
  const TypedContinuousVector<float>* GetListFloat(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }

  std::vector<foothill::AttributeValue> values;
};

}  // namespace gert
