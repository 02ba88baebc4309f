// The part of the boundary that serves the cube unit, and launches with two kinds of core.
#pragma once

#include <type_traits>

#include "ascendc/kernel/isa.h"

#pragma GCC visibility push(default)
namespace foothill::isa {

// Kernel types

// The numbers are those of KernelMetaType.
enum class KernelType : uint8_t {
  kVector,
  kCube,
  kVectorSynced,
  kCubeSynced,
  kOneToOne,
  kOneToTwo
};

// A launch infers its kernel's type from the functions here that the entry can reach. It looks only
// into programs and libraries that have called this one as they loaded, with an address of theirs.
bool NoteCubeCode(const void* address);

// Only a function with no parameters and no other effect may call this one, as a launch that finds
// such a function calls it to learn the type.
inline constexpr uint64_t kEveryKey = ~uint64_t{0};
void DeclareType(uint64_t tiling_key, KernelType type);

void SetCpuKernelType(KernelType type);

// Returns g_coreType. Outside a kernel, it is that of a vector core.
int32_t CoreType();
int64_t GetSubBlockIdx(const Call& call);
int64_t GetTaskRation(const Call& call);

// Buffers in any memory. Pool 0 stands for all of that memory.

int32_t MakePoolIn(const Call& call, Space space, const void* owner, int32_t parent, int64_t bytes,
                   int32_t share);
Span MakeBufferIn(const Call& call, Space space, int32_t pool, int64_t bytes);
Span PlaceBufferIn(const Call& call, Space space, int64_t address, int64_t count, Element element);
int32_t MakeQueueIn(const Call& call, Space space, const void* owner, int32_t pool,
                    const QueueShape& shape);
Space SpaceOf(const Call& call, const Local& tensor);

// Between cores

void SyncAllCores(const Call& call);
void CrossCoreSetFlag(const Call& call, int64_t mode, Pipe pipe, int64_t id);
void CrossCoreWaitFlag(const Call& call, int64_t id);

// Copies that change the layout or the type

// Matrices with rows in order, and the same in bands of one data block. All steps are in bytes.
struct Banding {
  Endpoint to;
  Endpoint from;
  int64_t matrices = 1;
  int64_t rows = 0;
  int64_t row_bytes = 0;
  int64_t from_matrix_step = 0;
  int64_t from_row_step = 0;
  int64_t to_matrix_step = 0;
  int64_t to_band_step = 0;
  int64_t to_row_step = 32;
};

void CopyToBands(const Call& call, const Banding& banding);

// Rows of elements that may change their type on the way. The steps are in bytes.
struct Conveyance {
  Local to;
  Local from;
  int64_t rows = 1;
  int64_t count = 0;
  int64_t to_step = 0;
  int64_t from_step = 0;
};

void Convey(const Call& call, const Conveyance& conveyance);

// Repeats a value over `rows` runs of `blocks`, which are fractals in L0 and else data blocks.
void InitConstValue(const Call& call, const Local& to, int64_t rows, int64_t blocks, int64_t gap,
                    uint64_t value);

// The cube unit

// Two nested loops over squares, which have as many fractals as make a square if they are turned,
// and else one. All strides and steps count fractals.
struct FractalLoad {
  Local to;
  Endpoint from;
  Axis outer{};
  Axis inner{};
  enum class Turn : uint8_t { kNone, kFractal, kSquare } turn = Turn::kNone;
  int64_t to_part_step = 1;  // between the fractals of one square
  int64_t from_part_step = 1;
};

void LoadData(const Call& call, const FractalLoad& load);

struct Product {
  enum class Start : uint8_t { kZero, kResult, kBias };

  Local c;
  Local a;
  Local b;
  Local bias{};  // It has no buffer if there is none.
  int64_t m = 0;
  int64_t n = 0;
  int64_t k = 0;
  Start start = Start::kZero;
  bool aligns_depth = false;  // A's rows are padded to 16 elements.
  bool orders_fixpipe = false;
  bool is_librarys = false;
};

enum class Hf32 : uint8_t { kOff, kTiesToEven, kTiesAway };

void SetHf32(const Call& call, Hf32 mode);
void Mmad(const Call& call, const Product& product);

// What leaves L0C. The steps are in bytes, and `from_band_rows` is the height of L0C's bands.
struct Unloading {
  Endpoint to;
  Local from;
  int64_t matrices = 1;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t from_band_rows = 0;
  int64_t from_matrix_step = 0;
  int64_t to_matrix_step = 0;
  int64_t to_step = 0;              // from row to row, or else from band to band
  int64_t band_columns = 0;         // 0 for rows in order
  Type converts_to = Type::kOther;  // what quantPre asks for, if anything
  uint64_t scaling = 0;             // deqScalar, for a result of int32 or to 8 bits
  bool rectifies = false;
  bool orders_mmad = false;
  bool is_librarys = false;
};

void Fixpipe(const Call& call, const Unloading& result);

// What the Matmul object needs beyond the instructions

// This is what REGIST_MATMUL_OBJ makes of a core. A cube core from then on only serves.
enum class Role : uint8_t { kOwnUnit, kClient, kServer };
Role ServeMatmul(const Call& call, const void* system_workspace);

// Between EnterCube and LeaveCube, a client's instructions run on the cube core that serves it. A
// new request follows all that the client has done. The work is done for the client once that has
// waited for the ticket, and tickets count up by one within a request. EnterCube returns false if
// the core has no way to a cube unit.
enum class Request : uint8_t { kNone, kNew, kSame };
bool EnterCube(const Call& call, Request request);
int64_t LeaveCube(const Call& call);
void AwaitCube(const Call& call, int64_t ticket);

// Returns true on one vector core of the block, once both have called it.
bool MeetPartner(const Call& call);

// An object's own copy of a memory, which ends its earlier one. No kernel's buffer lies there.
Span ReserveFor(const Call& call, const void* owner, Space space, int64_t bytes);

// An object's own bytes in GM, of which it may have several. They last until it asks again.
uint8_t* StagingFor(const Call& call, const void* owner, int64_t bytes);

// These order two pipes on a place without taking an event id. Only the latest hand-over counts.
void HandOver(const Call& call, Pipe from, const Local& place);
void TakeOver(const Call& call, Pipe to, const Local& place);

// Reports a tiling that needs `each` bytes `copies` times, and `other` bytes, of a memory that
// is smaller.
void RequireRoom(const Call& call, Space space, int64_t each, int64_t copies, int64_t other = 0);
void WarnOfMatmul(const Call& call, const char* message, const char* remedy);

// Quantising and online softmax, on the vector unit

// to = (from + before) * scale + after, in float. A term is a scalar, or has an element for each
// column. If `group` is not 0, it has such a row for each that many rows.
struct Rescaling {
  Operand before{};
  Operand scale{};
  Operand after{};
  int64_t group = 0;
  bool by_rows = false;  // Rows and columns change places in the terms.
};

void Rescale(const Call& call, const Matrix& dst, const Matrix& src, const Rescaling& how);

// Each of these tensors has a data block for each row.
struct RunningSoftmax {
  Local sums;
  Local maxima;
  Local factors;  // for the earlier result
  Local earlier_sums;
  Local earlier_maxima;
  bool updates = false;
  bool divides = false;
};

void SoftmaxFlash(const Call& call, const Local& dst, const Matrix& src,
                  const RunningSoftmax& running);

}  // namespace foothill::isa
#pragma GCC visibility pop

namespace foothill::isa {

// A cube instruction names this variable, so that only code which has one initialises it.
template <class Void>
__attribute__((visibility("hidden"))) inline const bool kHasCubeCode =
    NoteCubeCode(&kHasCubeCode<Void>);

template <class T>
void MarkCubeCode() {
  static_cast<void>(&kHasCubeCode<std::void_t<T>>);
}

}  // namespace foothill::isa
