#include "aicore/instructions.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/bytes.h"

namespace foothill::aicore {
namespace {

using isa::Type;

constexpr Types kF16 = SetOf(Type::kHalf), kF32 = SetOf(Type::kFloat),
                kBf16 = SetOf(Type::kBfloat16);
constexpr Types kS4 = SetOf(Type::kInt4), kS8 = SetOf(Type::kInt8), kU8 = SetOf(Type::kUint8);
constexpr Types kS16 = SetOf(Type::kInt16), kS32 = SetOf(Type::kInt32), kS64 = SetOf(Type::kInt64);

constexpr Types kReals = kF16 | kF32;
constexpr Types kNumbers = kReals | kS16 | kS32;
constexpr Types kBits16 = kS16 | SetOf(Type::kUint16);
constexpr Types kBits16Or32 = kBits16 | kS32 | SetOf(Type::kUint32);
constexpr Types kAny16Or32 = kBits16Or32 | kReals | kBf16;

constexpr Instruction Built(std::string_view names, Types types, std::string_view parts,
                            int traits = Instruction::kTakesScratch) {
  return {names, types, 0, 0, traits, parts, 0};
}

// One row serves all the instructions that it names. A part comes before the rows that use it.
constexpr Instruction kInstructionRows[] = {
    {"Add Sub Mul Max Min", kNumbers, 2},
    {"Adds Muls Maxs Mins", kNumbers, 1},
    {"AddRelu SubRelu", kReals | kS16, 2},
    {"Abs Reciprocal Rsqrt LeakyRelu", kReals, 1},
    {"Relu", kReals | kS32, 1},
    {"Exp Ln Log Sqrt", kReals, 2, 4},
    {"Div", kReals, 4},
    {"Axpy", kReals, 2},
    {"FusedMulAdd FusedMulAddRelu MulAddDst", kReals, 6},
    {"And Or", kBits16, 2},
    {"Not", kBits16, 1},
    {"ShiftLeft ShiftRight", kBits16Or32, 1},
    {"Compare CompareScalar", kReals | kS32, 2},
    {"Select", kReals, 2},
    {"Cast", kEveryType, 1},
    {"Duplicate Brcb", kAny16Or32, 1},
    {"CreateVecIndex ArithProgression Arange", kNumbers, 1},
    {"Gather", kAny16Or32, 12, 24},
    {"Scatter", kEveryType, 12, 24},
    {"GatherMask", kAny16Or32, 14},
    {"MrgSort MrgSort4 Sort32 RpSort16", kEveryType, 16},
    {"PairReduceSum", kReals, 1},
    {"BlockReduceSum BlockReduceMax BlockReduceMin", kReals, 1, 7},
    {"WholeReduceSum RepeatReduceSum", kReals, 3, 7},
    {"WholeReduceMax WholeReduceMin", kReals, 7},
    {"ReduceSum", kReals, 3, 7, 0, "", 2},
    {"ReduceMax ReduceMin", kReals, 7, 7, 0, "", 2},
    Built("ClampMax ClampMin", kEveryType, "Mins", 0),
    Built("Floor Ceil Rint Round Trunc", kReals, "Cast", 0),
    Built("Frac", kReals, "Cast Sub"),
    Built("Sign", kReals, "Compare Select Compare Select"),
    Built("Xor", kBits16, "And Or Not And"),
    Built("Log2 Log10", kReals, "Ln Muls", 0),
    Built("Sigmoid", kReals, "Muls Exp Adds Duplicate Div"),
    Built("Silu Swish", kReals, "Muls Exp Adds Div", Instruction::kApart),
    Built("Tanh", kReals, "Mins Maxs Muls Exp Adds Adds Div"),
    Built("Sinh Cosh", kReals, "Exp Reciprocal Add Muls"),
    Built("Asinh Acosh Atanh", kReals, "Mul Adds Sqrt Add Ln"),
    Built("Gelu", kReals, "Mul Mul Muls Add Muls Exp Adds Div"),
    Built("FasterGelu FasterGeluV2", kReals, "Abs Muls Exp Adds Div"),
    Built("Sin Cos", kReals,
          "Muls Cast Muls Sub Muls Sub Mul Muls Adds Mul Adds Mul Adds Mul Adds Mul"),
    Built("Tan Asin Acos Atan Erf Erfc", kReals, "Sin Div"),
    Built("Lgamma Digamma", kReals, "Sin Sin Ln Div"),
    Built("Power", kReals | kS32, "Abs Ln Mul Exp Sign"),
    Built("Fmod", kReals, "Div Cast Mul Sub"),
    Built("Hypot", kEveryType, "Mul Mul Add Sqrt"),
    Built("GeGLU", kReals, "Gelu Mul"),
    Built("SwiGLU", kReals, "Swish Mul"),
    Built("ReGlu", kEveryType, "Relu Mul"),
    Built("Sum Mean", kEveryType, "ReduceSum"),
    Built("CumSum", kEveryType, "Duplicate Add Duplicate"),
    Built("SimpleSoftMax", kEveryType, "Sub Exp Div"),
    Built("SoftMax SoftmaxFlash SoftmaxFlashV2 LogSoftMax", kEveryType,
          "Max Brcb Sub Exp Add Brcb Div"),
    Built("RmsNorm", kEveryType, "Mul ReduceSum Div Mul"),
    Built("LayerNorm", kEveryType, "ReduceSum Sub RmsNorm Add"),
    Built("AscendQuant AscendAntiQuant AscendDequant", kEveryType, "Muls Adds Cast"),
    Built("Sort", kEveryType, "Sort32 MrgSort MrgSort", 0),
};

using Table = std::vector<Instruction>;

const Instruction* Find(const Table& table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Instruction::name);
  return found == table.end() ? nullptr : &*found;
}

template <class Body>
void ForEachName(std::string_view names, const Body& body) {
  for (size_t at = 0; at < names.size();) {
    const std::string_view name = names.substr(at, names.find(' ', at) - at);
    body(name);
    at += name.size() + 1;
  }
}

Table MakeTable() {
  Table table;
  for (Instruction row : kInstructionRows) {
    ForEachName(row.parts, [&](std::string_view name) {
      const Instruction& part = *Find(table, name);
      row.cycles += part.cycles;
      row.narrow_cycles += part.narrow_cycles;
      row.depth += part.depth;
    });
    ForEachName(row.name, [&](std::string_view name) { table.emplace_back(row).name = name; });
  }
  return table;
}

const Table& instruction_table = *new Table(MakeTable());

}  // namespace

const Instruction& InstructionNamed(const char* name) {
  static constexpr Instruction kUnlisted{};
  static constinit thread_local std::array<std::pair<const char*, const Instruction*>, 127>
      recent{};
  auto& [known, instruction] = recent[AddressOf(name) % recent.size()];
  if (known != name) {
    known = name;
    instruction = Find(instruction_table, name);
  }
  return instruction != nullptr ? *instruction : kUnlisted;
}

Types AtomicTypes(const Soc& soc) {
  return soc.family == kAscend950 ? kEveryType : kNumbers | kBf16 | kS8;
}

Types CastsFrom(Type from, const Soc& soc) {
  if (soc.family == kAscend950) return kEveryType;
  switch (from) {
    case Type::kFloat:
      return kNumbers | kBf16 | kS64;
    case Type::kHalf:
      return kF32 | kS4 | kS8 | kU8 | kS16 | kS32;
    case Type::kBfloat16:
      return kF32 | kS32;
    case Type::kInt4:
      return soc.HasSplitCores() ? kF16 : 0;
    case Type::kInt8:
    case Type::kUint8:
      return kF16;
    case Type::kInt16:
      return kReals;
    case Type::kInt32:
      return kReals | kS16 | kS64;
    case Type::kInt64:
      return kF32 | kS32;
    default:
      return 0;
  }
}

}  // namespace foothill::aicore
