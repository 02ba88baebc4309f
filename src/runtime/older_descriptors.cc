#include "runtime/older_descriptors.h"

#include "base/dtype.h"
#include "base/tensor_view.h"
#include "runtime/descriptors.h"
#include "runtime/guard.h"
#include "runtime/handle_table.h"

namespace foothill {
namespace {

constexpr int kMostDescribedDims = 1024;

struct ShapeRecord {
  aclDataType dtype;
  aclFormat format;
  std::vector<int64_t> dims;
  aclFormat stored_format = ACL_FORMAT_ND;

  size_t Times(size_t unit) const {
    for (const int64_t dim : dims) {
      if (dim < 0 || __builtin_mul_overflow(unit, static_cast<size_t>(dim), &unit))
        Fail(ACL_ERROR_INVALID_PARAM, "the shape {} is unknown or too large", ShapeText(dims));
    }
    return unit;
  }

  int64_t Dim(size_t index) const {
    if (index >= dims.size())
      Fail(ACL_ERROR_INVALID_PARAM, "index is {}; the shape is {}", index, ShapeText(dims));
    return dims[index];
  }
};

struct BufferRecord {
  void* data;
  size_t size;
};

auto& shape_records = HandleTable<aclTensorDesc, const ShapeRecord>::Make(
    "aclTensorDesc", ACL_ERROR_INVALID_PARAM, ACL_ERROR_INVALID_PARAM);
auto& buffer_records = HandleTable<aclDataBuffer, const BufferRecord>::Make(
    "aclDataBuffer", ACL_ERROR_INVALID_PARAM, ACL_ERROR_INVALID_PARAM);

template <class T, class Read>
T ReadOr(T failure, const char* function, const aclTensorDesc* desc, const Read& read) {
  Guard(function, [&] { failure = read(*shape_records.Get(desc, "desc")); });
  return failure;
}

}  // namespace

DescribedTensor Describe(const aclTensorDesc* desc, const aclDataBuffer* buffer,
                         std::string_view name) {
  const auto shape = shape_records.Get(desc, name);
  if (shape->dtype == ACL_DT_UNDEFINED) return {ACL_DT_UNDEFINED, {}, nullptr};
  if (!IsPlainFormat(shape->stored_format)) {
    Fail(ACL_ERROR_FEATURE_UNSUPPORTED, "{} is stored in format {}; blocked formats are not built",
         name, static_cast<int>(shape->stored_format));
  }
  const auto memory = buffer_records.Get(buffer, name);
  const size_t bytes = shape->Times(static_cast<size_t>(SizeOf(shape->dtype)));
  if (memory->size < bytes) {
    Fail(ACL_ERROR_INVALID_PARAM, "the buffer of {} has {} bytes; its shape {} needs {}", name,
         memory->size, ShapeText(shape->dims), bytes);
  }
  return {shape->dtype, shape->dims, memory->data};
}

}  // namespace foothill

using namespace foothill;  // NOLINT(google-build-using-namespace): the C names must be global

aclTensorDesc* aclCreateTensorDesc(aclDataType dataType, int numDims, const int64_t* dims,
                                   aclFormat format) {
  return GuardCreate(__func__, [&] {
    if (numDims < 0 || numDims > kMostDescribedDims) {
      Fail(ACL_ERROR_INVALID_PARAM, "numDims is {}; it must be from 0 to {}", numDims,
           kMostDescribedDims);
    }
    if (numDims > 0) NotNull(dims, "dims");
    return shape_records.Add(
        std::make_shared<const ShapeRecord>(ShapeRecord{dataType, format, {dims, dims + numDims}}));
  });
}

void aclDestroyTensorDesc(const aclTensorDesc* desc) {
  if (desc != nullptr) Guard(__func__, [&] { shape_records.Remove(desc, "desc"); });
}

aclDataType aclGetTensorDescType(const aclTensorDesc* desc) {
  return ReadOr(ACL_DT_UNDEFINED, __func__, desc, [](const ShapeRecord& it) { return it.dtype; });
}

aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc) {
  return ReadOr(ACL_FORMAT_UNDEFINED, __func__, desc,
                [](const ShapeRecord& it) { return it.format; });
}

size_t aclGetTensorDescSize(const aclTensorDesc* desc) {
  return ReadOr(size_t{0}, __func__, desc, [](const ShapeRecord& it) {
    return it.Times(static_cast<size_t>(SizeOf(it.dtype)));
  });
}

size_t aclGetTensorDescElementCount(const aclTensorDesc* desc) {
  return ReadOr(size_t{0}, __func__, desc, [](const ShapeRecord& it) { return it.Times(1); });
}

size_t aclGetTensorDescNumDims(const aclTensorDesc* desc) {
  return ReadOr(size_t{0}, __func__, desc, [](const ShapeRecord& it) { return it.dims.size(); });
}

int64_t aclGetTensorDescDim(const aclTensorDesc* desc, size_t index) {
  return ReadOr(int64_t{-1}, __func__, desc, [&](const ShapeRecord& it) { return it.Dim(index); });
}

aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t index, int64_t* dimSize) {
  return Guard(__func__,
               [&] { *NotNull(dimSize, "dimSize") = shape_records.Get(desc, "desc")->Dim(index); });
}

aclError aclSetTensorShapeRange(aclTensorDesc* desc, size_t dimsCount, int64_t dimsRange[][2]) {
  return Guard(__func__, [&] {
    const size_t rank = shape_records.Get(desc, "desc")->dims.size();
    if (dimsCount != rank)
      Fail(ACL_ERROR_INVALID_PARAM, "dimsCount is {}; the shape has {} dimensions", dimsCount,
           rank);
    if (rank > 0) NotNull(dimsRange, "dimsRange");
  });
}

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size) {
  return GuardCreate(__func__, [&] {
    return buffer_records.Add(std::make_shared<const BufferRecord>(BufferRecord{data, size}));
  });
}

aclError aclDestroyDataBuffer(const aclDataBuffer* dataBuffer) {
  return Guard(__func__, [&] { buffer_records.Remove(dataBuffer, "dataBuffer"); });
}

aclError aclUpdateDataBuffer(aclDataBuffer* dataBuffer, void* data, size_t size) {
  return Guard(__func__, [&] {
    buffer_records.Update(dataBuffer, "dataBuffer", [&](BufferRecord& changed) {
      changed = {data, size};
    });
  });
}

void* aclGetDataBufferAddr(const aclDataBuffer* dataBuffer) {
  return GuardCreate(__func__, [&] { return buffer_records.Get(dataBuffer, "dataBuffer")->data; });
}

size_t aclGetDataBufferSizeV2(const aclDataBuffer* dataBuffer) {
  size_t size = 0;
  Guard(__func__, [&] { size = buffer_records.Get(dataBuffer, "dataBuffer")->size; });
  return size;
}

uint32_t aclGetDataBufferSize(const aclDataBuffer* dataBuffer) {
  return static_cast<uint32_t>(aclGetDataBufferSizeV2(dataBuffer));
}

aclError aclSetTensorFormat(aclTensorDesc* desc, aclFormat format) {
  return Guard(__func__, [&] {
    shape_records.Update(desc, "desc", [&](ShapeRecord& record) { record.stored_format = format; });
  });
}

aclError aclSetTensorShape(aclTensorDesc* desc, int /*numDims*/, const int64_t* /*dims*/) {
  return Guard(__func__, [&] { shape_records.Get(desc, "desc"); });
}

aclError aclSetTensorPlaceMent(aclTensorDesc* desc, aclMemType /*memType*/) {
  return Guard(__func__, [&] { shape_records.Get(desc, "desc"); });
}

void aclSetTensorDescName(aclTensorDesc* /*desc*/, const char* /*name*/) {}
