// Data types, formats and statuses of operator definitions.
#pragma once

#include <cstdint>

namespace ge {

using graphStatus = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
using Status = uint32_t;
constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;

// The numbers are those of aclDataType.
enum DataType {
  DT_FLOAT = 0,
  DT_FLOAT16 = 1,
  DT_INT8 = 2,
  DT_INT32 = 3,
  DT_UINT8 = 4,
  DT_INT16 = 6,
  DT_UINT16 = 7,
  DT_UINT32 = 8,
  DT_INT64 = 9,
  DT_UINT64 = 10,
  DT_DOUBLE = 11,
  DT_BOOL = 12,
  DT_COMPLEX64 = 16,
  DT_COMPLEX128 = 17,
  DT_BF16 = 27,
  DT_UNDEFINED = 28,
};

// The numbers are those of aclFormat.
enum Format : int32_t {
  FORMAT_NCHW = 0,
  FORMAT_NHWC = 1,
  FORMAT_ND = 2,
  FORMAT_NC1HWC0 = 3,
  FORMAT_FRACTAL_Z = 4,
  FORMAT_HWCN = 16,
  FORMAT_NDHWC = 27,
  FORMAT_FRACTAL_NZ = 29,
  FORMAT_NCDHW = 30,
  FORMAT_NC = 35,
  FORMAT_NCL = 47,
};

}  // namespace ge

namespace foothill::isa {

struct DtypeFacts {
  ge::DataType dtype;
  const char* name;
  const char* in_kernels;  // null if kernels have no such type
  int bytes;
};

constexpr DtypeFacts kDtypeFacts[] = {
    {ge::DT_FLOAT, "DT_FLOAT", "float", 4},
    {ge::DT_FLOAT16, "DT_FLOAT16", "half", 2},
    {ge::DT_BF16, "DT_BF16", "bfloat16_t", 2},
    {ge::DT_DOUBLE, "DT_DOUBLE", "double", 8},
    {ge::DT_INT8, "DT_INT8", "int8_t", 1},
    {ge::DT_INT16, "DT_INT16", "int16_t", 2},
    {ge::DT_INT32, "DT_INT32", "int32_t", 4},
    {ge::DT_INT64, "DT_INT64", "int64_t", 8},
    {ge::DT_UINT8, "DT_UINT8", "uint8_t", 1},
    {ge::DT_UINT16, "DT_UINT16", "uint16_t", 2},
    {ge::DT_UINT32, "DT_UINT32", "uint32_t", 4},
    {ge::DT_UINT64, "DT_UINT64", "uint64_t", 8},
    {ge::DT_BOOL, "DT_BOOL", "bool", 1},
    {ge::DT_COMPLEX64, "DT_COMPLEX64", nullptr, 8},
    {ge::DT_COMPLEX128, "DT_COMPLEX128", nullptr, 16},
    {ge::DT_UNDEFINED, "DT_UNDEFINED", nullptr, -1},
};

// The table ends in DT_UNDEFINED, which stands for every other number.
constexpr DtypeFacts FactsOfDtype(ge::DataType dtype, int from = 0) {
  return kDtypeFacts[from].dtype == dtype || kDtypeFacts[from].dtype == ge::DT_UNDEFINED
             ? kDtypeFacts[from]
             : FactsOfDtype(dtype, from + 1);
}

}  // namespace foothill::isa

namespace ge {

// Returns the size in bytes, or -1 for DT_UNDEFINED.
constexpr int GetSizeByDataType(DataType type) { return foothill::isa::FactsOfDtype(type).bytes; }

constexpr int64_t GetSizeInBytes(int64_t count, DataType type) {
  return GetSizeByDataType(type) < 0 ? -1 : count * GetSizeByDataType(type);
}

constexpr int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }

}  // namespace ge
