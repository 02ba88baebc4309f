// What the kernel headers ask of libfoothill. The headers only describe instructions and the
// library carries them out, so kernels compile quickly and run at full speed even at -O0. A
// function here has the name of the Ascend C instruction that it carries out, unless it serves
// several. Compiled kernels link to these functions, so a renamed one keeps its old symbol in the
// library.
#pragma once

#include <cstddef>
#include <cstdint>

#pragma GCC visibility push(default)
namespace foothill::isa {

// A line of the user's source. It is not an aggregate, so no brace list is ever mistaken for one.
struct Site {
  struct Tag {};
  constexpr Site(Tag /*tag*/, const char* file_name, int line_number)
      : file(file_name), line(line_number) {}

  const char* file;
  int line;
};

// As a default argument, this is the caller's line.
constexpr Site Here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  return {Site::Tag{}, file, line};
}

struct Call {
  const char* name;
  Site site;
};

// The numbers are those of aclDataType.
enum class Type : int8_t {
  kOther = -1,
  kFloat = 0,
  kHalf = 1,
  kInt8 = 2,
  kInt32 = 3,
  kUint8 = 4,
  kInt16 = 6,
  kUint16 = 7,
  kUint32 = 8,
  kInt64 = 9,
  kUint64 = 10,
  kDouble = 11,
  kBfloat16 = 27,
  kInt4 = 29,  // two to a byte
};

struct Element {
  Type type = Type::kUint8;
  int32_t bytes = 1;
};

// A core's own memories, and global memory (GM).
enum class Space : uint8_t { kUb, kL1, kL0a, kL0b, kL0c, kBias, kGm };

// A place in a core's own memories. An address has its Space from bit 32 on, so an address in the
// unified buffer (UB) is a plain offset.
struct Local {
  int64_t address = 0;
  int32_t buffer = 0;  // the buffer that bounds it, or 0 for none
  Element element;
};

// A place in a core or in GM.
struct Endpoint {
  Local local;  // only its element counts if this is global
  bool is_global = false;
  const void* global = nullptr;
};

// The launch. Outside one, every function but InKernel and Self ends the program with a message.

// This number rises with each change to these headers that compiled kernels would notice. A kernel
// gives it as it starts, and is refused unless the library still serves that version.
inline constexpr int32_t kBoundaryVersion = 2;
void RequireBoundary(int32_t version);

bool InKernel();
int64_t GetBlockIdx(const Call& call);
int64_t GetBlockNum(const Call& call);
uint64_t TilingKey(const Call& call);
int64_t GetSystemCycle(const Call& call);

// What a block remembers on behalf of the headers.
struct Registers {
  void* pipe = nullptr;
  uint8_t* system_workspace = nullptr;
  uint8_t event_ids[64] = {};  // for each pair of pipes, a bit for each id in use
};
Registers* Self();  // null outside a kernel

// Buffers and queues. Pool 0 is the whole UB. `owner` is the object that the result belongs to.

enum class Route : uint8_t { kIn, kOut, kThrough, kVectorOnly, kAnyPipes, kL1, kL0, kL0c };

struct QueueShape {
  Route route;
  int64_t depth;
  int64_t buffers;
  int64_t bytes_each;
};

struct Span {
  Local local;
  int64_t bytes = 0;
};

struct QueueCounts {
  int64_t queued = 0;
  int64_t idle = 0;
};

void ResetPool(const Call& call, int32_t pool);
Span MakeBuffer(const Call& call, int32_t pool, int64_t bytes);
int32_t MakeQueue(const Call& call, const void* owner, int32_t pool, const QueueShape& shape);
Span AllocTensor(const Call& call, int32_t queue);
void EnQue(const Call& call, int32_t queue, const Local& tensor);
Span DeQue(const Call& call, int32_t queue);
void FreeTensor(const Call& call, int32_t queue, const Local& tensor);
QueueCounts QueueState(const Call& call, int32_t queue);

// A math library function calls this to take its scratch from what the buffers leave of the UB.
void NeedScratch(const Call& call);
// It calls this if it is given a scratch tensor. A tensor with no buffer stands for none.
void UseScratch(const Call& call, const Local& scratch);

// The elements keep their values, but no longer count as unwritten.
void TakeAsWritten(const Call& call, const Local& tensor, int64_t count);

Span PopStackBuffer(const Call& call);
Local CompareMask(const Call& call);                // the register, as a tensor of 16 bytes
Local LocalAt(const Call& call, uint64_t exposed);  // the reverse of GetPhyAddr
int32_t* UserTag(const Call& call, const Local& tensor);

// Scalar access

void Load(const Call& call, const Endpoint& from, int64_t count, void* to);
void Store(const Call& call, const Endpoint& to, const void* value);
void* Reference(const Call& call, const Endpoint& element);
void* GetPhyAddr(const Call& call, const Local& local);

// This is like Load, but ICPU_RUN_KF's kernels may also read plain host memory.
void LoadDescriptor(const Call& call, const void* from, int64_t bytes, void* to);

// Copies

struct Transfer {
  enum class Rows : uint8_t {
    kWholeBlocks,  // DataCopy: a remainder is dropped
    kPadded,       // DataCopyPad: in the UB each row takes whole data blocks
    kCompact,      // DataCopyPad: in the UB the rows follow one another
  };

  Endpoint to;
  Endpoint from;
  Rows layout = Rows::kWholeBlocks;
  int64_t rows = 1;
  int64_t length = 0;  // a row's length, in units
  int64_t unit_bytes = 1;
  int64_t to_gap = 0;  // bytes after each row
  int64_t from_gap = 0;
  int64_t left_padding = 0;  // elements
  int64_t right_padding = 0;
  bool padding_has_value = false;
  uint64_t padding_value = 0;
};

enum class Atomic : uint8_t { kNone, kAdd, kMax, kMin };

void Copy(const Call& call, const Transfer& transfer);
void InitGlobalMemory(const Call& call, const Endpoint& to, int64_t count, uint64_t value);
void SetAtomic(const Call& call, Atomic mode, Element element);

// Vector instructions

// Which lanes an instruction covers.
struct Lanes {
  enum class Form : uint8_t {
    kCount,     // `low` consecutive elements
    kLeading,   // the first `low` lanes of each repeat
    kBits,      // lanes 0 to 63 in `low`, and the rest in `high`
    kRegister,  // what SetVectorMask said
  };

  Form form = Form::kCount;
  uint64_t low = 0;
  uint64_t high = 0;
  int64_t repeats = 0;
};

struct Operand {
  enum class Kind : uint8_t { kNone, kTensor, kScalar };

  Kind kind = Kind::kNone;
  Local local;
  int64_t block_stride = 1;  // in data blocks, from start to start
  int64_t repeat_stride = 8;
  uint64_t scalar = 0;  // an element's bits
};

enum class Op : uint8_t {
  // These operations work on bits, whatever the type.
  kCopy,
  kAnd,
  kOr,
  kXor,
  kNot,
  // These operations take floats and integers. The last three also read the destination.
  kAdd,
  kSub,
  kMul,
  kDiv,
  kMax,
  kMin,
  kAbs,
  kRelu,
  kAddRelu,
  kSubRelu,
  kMulAddDst,
  kFusedMulAdd,
  kFusedMulAddRelu,
  // These operations take integers.
  kShiftLeft,
  kShiftRightRounding,
  kShiftRight,
  // These operations take floats.
  kLeakyRelu,
  kExp,
  kLn,
  kSqrt,
  kRsqrt,
  kReciprocal,
  kFloor,
  kCeil,
  kRint,
  kTrunc,
  // These operations take floats, and go through the C library. kPower also takes integers.
  kSin,
  kCos,
  kTan,
  kAsin,
  kAcos,
  kAtan,
  kSinh,
  kCosh,
  kTanh,
  kAsinh,
  kAcosh,
  kAtanh,
  kErf,
  kErfc,
  kLgamma,
  kDigamma,
  kLog2,
  kLog10,
  kFrac,
  kSign,
  kSigmoid,
  kGelu,
  kFasterGelu,
  kFasterGeluV2,
  kSwish,
  kPower,
  kFmod,
  kHypot,
};

enum class Rounding : uint8_t { kNone, kRint, kFloor, kCeil, kRound, kTrunc, kOdd };
enum class Comparison : uint8_t { kLess, kGreater, kEqual, kLessEqual, kGreaterEqual, kNotEqual };

struct Reduction {
  enum class Scope : uint8_t { kAll, kRepeat, kBlock, kPair };
  enum class Result : uint8_t { kValue, kValueIndex, kIndexValue, kIndex };

  Op op;  // kAdd, kMax or kMin
  Scope scope;
  Result result = Result::kValue;
  int64_t repeat_stride = 1;  // of the destination, in units of one repeat's results
};

struct GatherMaskArguments {
  Operand pattern;       // a tensor of bits, or a scalar that numbers a built-in pattern
  bool counted = false;  // else a repeat is 256 bytes
  int64_t count = 0;
  int64_t repeats = 1;
};

// The rows of a matrix, each rebuilt as `before` fills, `kept` elements, and `after` fills.
struct Rows {
  int64_t count = 0;
  int64_t source_pitch = 0;  // elements
  int64_t kept = 0;
  int64_t before = 0;
  int64_t after = 0;
  uint64_t fill = 0;
  int64_t copies = 1;  // how often each kept element is written
};

// One loop of a nest that moves elements. The strides and starts count elements.
struct Axis {
  int64_t count = 1;
  int64_t to_stride = 0;
  int64_t from_stride = 0;
  int64_t to_first = 0;  // only the outermost axis has a start
  int64_t from_first = 0;
};

// TransDataTo5HD's 16 data blocks on one side.
struct BlockList {
  Local blocks[16];
  bool high_half = false;  // for 8-bit elements
  int64_t repeat_stride = 0;
};

struct Extreme {
  uint64_t value = 0;
  uint64_t index = 0;
};

void SetVectorMask(const Call& call, const Lanes& lanes);
void SetMaskCounts(const Call& call, bool counts);
void Vector(const Call& call, Op op, const Operand& dst, const Operand& a, const Operand& b,
            const Lanes& lanes);
void Cast(const Call& call, Rounding rounding, const Operand& dst, const Operand& src,
          const Lanes& lanes);
void VectorThenCast(const Call& call, Op op, const Operand& dst, const Operand& a, const Operand& b,
                    const Lanes& lanes);
void SetDeqScale(const Call& call, float scale);  // from int32 to half
// dst = value * op(gate, parameter)
void Gate(const Call& call, Op op, const Operand& dst, const Operand& value, const Operand& gate,
          float parameter, const Lanes& lanes);
uint64_t ScalarCast(const Call& call, Rounding rounding, Element to, Element from, uint64_t value);
void ArithProgression(const Call& call, const Operand& dst, uint64_t first, uint64_t step,
                      const Lanes& lanes);
void Compare(const Call& call, Comparison comparison, const Local& bits, const Operand& a,
             const Operand& b, const Lanes& lanes);
void Select(const Call& call, const Operand& dst, const Local& bits, bool bits_repeat,
            const Operand& a, const Operand& b, const Lanes& lanes);
void Gather(const Call& call, const Operand& dst, const Local& src, const Local& offsets,
            int64_t base, const Lanes& lanes);
void Gatherb(const Call& call, const Operand& dst, const Local& src, const Local& offsets,
             int64_t repeats);
void Scatter(const Call& call, const Local& dst, const Operand& src, const Local& offsets,
             int64_t base, const Lanes& lanes);
void Permute(const Call& call, const Local& dst, const Local& src, Axis outer, Axis middle = {},
             Axis inner = {});
void TransDataTo5HD(const Call& call, const BlockList& dst, const BlockList& src, int64_t repeats);
uint64_t GatherMask(const Call& call, const Local& dst, const Operand& src,
                    const GatherMaskArguments& arguments);
void Brcb(const Call& call, const Operand& dst, const Local& src, int64_t repeats);
void BroadcastOrPad(const Call& call, const Local& dst, const Local& src, const Rows& rows);
void Reduce(const Call& call, const Reduction& reduction, const Local& dst, const Operand& src,
            const Local* scratch, const Lanes& lanes);
void ReduceXorSum(const Call& call, const Local& dst, const Local& a, const Local& b,
                  int64_t count);
uint64_t GetAccVal(const Call& call);
Extreme GetReduceMaxMinCount(const Call& call);

// Functions of a matrix of floats

struct Matrix {
  Local local;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t pitch = 0;   // elements from row to row
  bool padded = true;  // each row must start on a data block
};

enum class Along : uint8_t { kRows, kColumns };
enum class Summary : uint8_t { kSum, kMean, kMeanInFloat, kProduct, kMax, kMin };

// A tensor that is null is not wanted.
struct SoftmaxTotals {
  const Local* sums = nullptr;  // a data block for each row
  const Local* maxima = nullptr;
  bool given = false;
};

struct Normalization {
  float epsilon = 0;
  Local gamma;
  const Local* beta = nullptr;  // without it, the mean is taken as 0
  const Local* means = nullptr;
  const Local* variances = nullptr;
};

void Summarize(const Call& call, Summary summary, Along along, const Local& dst, const Matrix& src);
void CumSum(const Call& call, Along along, const Local& dst, const Local* last_row,
            const Matrix& src);
void Softmax(const Call& call, const Local& dst, const Matrix& src, const SoftmaxTotals& totals);
void Normalize(const Call& call, const Local& dst, const Matrix& src, const Normalization& how);

// Sorting: the greatest score first, and equal ones in the order that they came

// A pair is 8 bytes: a score, and then an index in the last 4. A proposal is 8 elements, of which
// the fifth is the score.
enum class Record : uint8_t { kPair, kProposal };

struct MrgSortArguments {
  Record record = Record::kPair;
  Local lists[4];
  uint16_t lengths[4] = {};
  int64_t valid_bits = 0;
  bool until_one_is_empty = false;
  int64_t repeats = 1;
};

struct MrgSortResult {
  uint16_t taken[4] = {};
};

// Sorts each run of `length`: into pairs if there are indices, and else as proposals.
void Sort(const Call& call, const Local& dst, const Local& src, const Local* indices,
          int64_t length, int64_t runs);
void MrgSort(const Call& call, const Local& dst, const MrgSortArguments& arguments);
MrgSortResult GetMrgSortResult(const Call& call);

// Synchronisation

// The numbers are those of pipe_t.
enum class Pipe : uint8_t { kScalar, kVector, kCube, kMte1, kMte2, kMte3, kAll, kFix };

void SetFlag(const Call& call, Pipe from, Pipe to, int64_t id);
void WaitFlag(const Call& call, Pipe from, Pipe to, int64_t id);
void PipeBarrier(const Call& call, Pipe pipe);
void SyncAll(const Call& call, int64_t count);  // A count of 0 means all blocks.
void IBSet(const Call& call, const void* workspace, int64_t block, int64_t event);
void IBWait(const Call& call, const void* workspace, int64_t block, int64_t event);

// Each of the waiters waits for all of the arrivers. Both are numbered from 0.
struct Rendezvous {
  const void* workspace;
  int64_t id;
  int64_t arrivers;
  int64_t waiters;
};

void Arrive(const Call& call, const Rendezvous& rendezvous, int64_t arriver);
void AwaitArrivals(const Call& call, const Rendezvous& rendezvous, int64_t waiter);

// Printing and stopping

struct Printed {
  enum class Kind : uint8_t { kInt, kUnsigned, kLong, kUnsignedLong, kReal, kText, kPointer };

  Kind kind = Kind::kInt;
  uint64_t integer = 0;
  double real = 0;
  const void* pointer = nullptr;
};

struct Message {
  const char* format;
  const Printed* arguments;
  size_t count;
};

// These two functions also work outside a kernel, where a failed assertion aborts.
int Print(const Call& call, const Message& message);
[[noreturn]] void FailAssertion(const Call& call, const char* condition, const Message& message);

// Returns whether a kernel is to go on past a false assertion here.
bool WaivesAssertion(const Call& call);

void DumpTensor(const Call& call, const Endpoint& tensor, uint32_t tag, int64_t count,
                int64_t row_length);

// Stops the launch over an argument that the headers can tell is wrong.
[[noreturn]] void Refuse(const Call& call, const char* reason);

}  // namespace foothill::isa
#pragma GCC visibility pop
