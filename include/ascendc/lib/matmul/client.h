// The caller's side of a Matmul object: the requests, and the way of tensors that are not in GM.
// As on a device, those go through GM, since that is all that a cube core and a vector core share.
#pragma once

#include "ascendc/lib/matmul/tiles.h"

namespace foothill::isa {

struct MatmulFacts {
  struct Side {
    Element element;
    CubeFormat format;
    bool may_be_transposed;
    Feed::Filler filler;
  };

  Side a;
  Side b;
  CubeFormat c_format;
  bool is_shared;  // Both vector cores ask for each product, and it is made once.
};

class MatmulClient {
 public:
  ~MatmulClient() {
    if (is_open_ && role_ == Role::kClient && InKernel())
      WarnOfMatmul(last_call_, "is never followed by End",
                   "call End once the object has made its last product");
  }

  void FoothillSetRole(Role role) { role_ = role; }

  // These give the pitches of A, B and C in GM. C's is N unless `kc` is given.
  void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
  void SetOrgShape(int m, int n, int ka, int kb, int kc = 0) {
    tiles_.tiling.M = m;
    tiles_.tiling.N = n;
    tiles_.tiling.Ka = ka;
    tiles_.tiling.Kb = kb;
    c_pitch_ = kc;
  }

  // These give the size of the next products. A size of -1 stays as it is.
  void SetSingleShape(int m, int n, int k) { SetTail(m, n, k); }
  void SetTail(int m = -1, int n = -1, int k = -1) {
    if (m != -1) tiles_.tiling.singleCoreM = m;
    if (n != -1) tiles_.tiling.singleCoreN = n;
    if (k != -1) tiles_.tiling.singleCoreK = k;
    next_ = 0;
  }

  void DisableBias() { tiles_.bias = {}; }
  void ClearBias() { DisableBias(); }
  void SetHF32(bool is_on = false, int32_t ties_away = 0) {
    tiles_.hf32 = !is_on ? Hf32::kOff : ties_away == 1 ? Hf32::kTiesAway : Hf32::kTiesToEven;
  }
  void SetQuantScalar(uint64_t word) { tiles_.scaling = word; }
  void SetUserDefInfo(uint64_t word) { tiles_.a.source.words[0] = tiles_.b.source.words[0] = word; }
  void SetSelfDefineData(uint64_t word) {
    tiles_.a.source.words[1] = tiles_.b.source.words[1] = word;
  }

  // The object has memory of its own, so these two have no effect.
  void SetSubBlockIdx(uint8_t /*index*/) {}
  void SetLocalWorkspace(const AscendC::LocalTensor<uint8_t>& /*bytes*/) {}

  // Iterate<false> puts its tiles here.
  template <class T>
  void SetWorkspace(const AscendC::GlobalTensor<T>& workspace) {
    workspace_ = workspace.GetPhyAddr();
  }
  void SetWorkspace(const __gm__ void* address, int /*bytes*/) { workspace_ = address; }

  void WaitIterateAll(Site site = Here()) {
    const Call call = {"WaitIterateAll", site};
    if (role_ != Role::kClient) return;
    if (awaited_ == promised_) {
      WarnOfMatmul(call, "has no product to wait for",
                   "pass true as the fourth argument of IterateAll<false>");
      return AwaitCube(call, last_ticket_);
    }
    AwaitCube(call, promises_[awaited_++ % kMostPromises]);
  }

  void End(Site site = Here()) {
    if (is_open_) AwaitCube({"End", site}, last_ticket_);
    is_open_ = false;
    next_ = 0;
  }

 protected:
  explicit MatmulClient(const MatmulFacts& facts)
      : facts_(facts), tiles_(facts.a.element, facts.b.element) {}

  void SetTiling(const TCubeTiling& tiling) {
    tiles_.SetTiling(tiling);
    c_pitch_ = next_ = 0;
  }

  void SetOperand(const Call& call, bool is_a, const Endpoint& tensor, int64_t bytes,
                  bool is_transposed) {
    const MatmulFacts::Side& side = is_a ? facts_.a : facts_.b;
    if (is_transposed && !side.may_be_transposed)
      WarnOfMatmul(call, "transposes an operand whose MatmulType does not allow that",
                   "give that MatmulType true as its fourth argument");
    Feed::Source& source = (is_a ? tiles_.a : tiles_.b).source;
    source.address = Staged(call, &source, tensor, bytes);
    source.is_banded = side.format == CubeFormat::NZ;
    source.is_turned = is_a == is_transposed;
    source.filler = side.filler;
    is_whole_[is_a ? 0 : 1] = !tensor.is_global && source.is_banded;
    next_ = 0;
  }

  void SetBiasRow(const Call& call, const Endpoint& tensor, int64_t bytes) {
    tiles_.bias = InGm(Staged(call, &tiles_.bias, tensor, bytes), 0, tensor.local.element);
  }

  void MakeAll(const Call& call, const Endpoint& to, uint8_t atomic, bool is_packed, bool waits,
               bool will_wait) {
    const TCubeTiling& tiling = tiles_.tiling;
    const Tile whole{0, 0, tiling.singleCoreM, tiling.singleCoreN};
    const bool is_shared = facts_.is_shared && to.is_global && role_ == Role::kClient;
    const bool is_mine = !is_shared || MeetPartner(call);
    const Destination destination = to.is_global ? Whole(to, atomic) : Staging(call, to, whole);
    if (is_mine && Begin(call)) {
      for (int64_t i = 0; i < tiles_.Count(); ++i) {
        const Tile tile = tiles_.At(i);
        tiles_.Multiply(call, tile, /*adds_to_last=*/false);
        if (is_packed && to.is_global) {
          const int64_t offset = i * tiling.baseM * tiling.baseN * to.local.element.bytes;
          tiles_.Write(call, AtStart(tile),
                       Packed(InGm(to.global, offset, to.local.element), tile, atomic));
        } else {
          tiles_.Write(call, tile, destination);
        }
      }
      last_ticket_ = LeaveCube(call);
    }
    next_ = 0;
    if (waits || is_shared || !to.is_global) AwaitCube(call, last_ticket_);
    if (is_shared) MeetPartner(call);
    if (!waits && will_wait) promises_[promised_++ % kMostPromises] = last_ticket_;
    if (!to.is_global && tiles_.Count() > 0) Deliver(call, destination, whole, LocalWhole(to));
  }

  bool MakeNext(const Call& call, bool adds_to_last) {
    RequireSetUp(call);
    if (next_ >= tiles_.Count() || !(next_ == 0 ? Begin(call) : Enter(call, Request::kNew))) {
      next_ = 0;
      return false;
    }
    latest_ = tiles_.At(next_++);
    tiles_.Multiply(call, latest_, adds_to_last);
    AwaitCube(call, last_ticket_ = LeaveCube(call));
    is_ahead_ = false;
    return true;
  }

  // Only a client can go on while its tiles are made. Each has the ticket after the one before.
  bool MakeAhead(const Call& call, Element element, bool adds_to_last) {
    if (role_ != Role::kClient) return MakeNext(call, adds_to_last);
    RequireSetUp(call);
    const int64_t rows = WholeParts(tiles_.tiling.singleCoreM, 16);
    const int64_t bytes = rows * WholeParts(tiles_.tiling.singleCoreN, 32) * element.bytes;
    ahead_ = {
        InGm(workspace_ != nullptr ? workspace_ : StagingFor(call, &ahead_, bytes), 0, element),
        tiles_};
    is_ahead_ = true;
    Endpoint to = ahead_.next;
    for (int64_t i = 0; i < tiles_.Count() && (i == 0 ? Begin(call) : Enter(call, Request::kSame));
         ++i) {
      const Tile tile = tiles_.At(i);
      tiles_.Multiply(call, tile, adds_to_last);
      tiles_.Write(call, AtStart(tile), Packed(to, tile));
      to = After(to, tile);
      last_ticket_ = LeaveCube(call);
      if (i == 0) ahead_.ticket = last_ticket_;
    }
    return tiles_.Count() > 0;
  }

  // Returns where the next tile of MakeAhead lies, once it is there.
  Endpoint AwaitAhead(const Call& call) {
    if (!is_ahead_ || ahead_.taken == ahead_.tiles.Count())
      Refuse(call, "Iterate<false> has made no further tile");
    AwaitCube(call, ahead_.ticket + ahead_.taken);
    latest_ = ahead_.tiles.At(ahead_.taken++);
    const Endpoint from = ahead_.next;
    ahead_.next = After(from, latest_);
    return from;
  }

  void Take(const Call& call, const Endpoint& to, uint8_t atomic, bool is_packed) {
    const Endpoint made = is_ahead_ ? AwaitAhead(call) : Endpoint();
    if (latest_.rows == 0) Refuse(call, "Iterate has made no tile");
    const Tile place = is_packed ? AtStart(latest_) : latest_;
    const Destination whole = is_packed      ? Packed(to, latest_, atomic)
                              : to.is_global ? Whole(to, atomic)
                                             : LocalWhole(to);
    if (is_ahead_) return Deliver(call, Packed(made, latest_), place, whole);
    const Destination written = to.is_global ? whole : Staging(call, to, latest_);
    if (!Enter(call, Request::kNew)) return;
    tiles_.Write(call, to.is_global ? place : AtStart(latest_), written);
    AwaitCube(call, last_ticket_ = LeaveCube(call));
    if (!to.is_global) Deliver(call, written, place, whole);
  }

 private:
  static constexpr int64_t kMostPromises = 64;

  struct Ahead {
    Endpoint next;
    Tiles tiles;  // as they were set when these were made
    int64_t ticket = 0;
    int64_t taken = 0;
  };

  static Tile AtStart(const Tile& tile) { return {0, 0, tile.rows, tile.columns}; }
  static Atomic AtomicOf(uint8_t mode) { return static_cast<Atomic>(mode % 4); }

  Destination Pitched(const Endpoint& to, int64_t rows, int64_t columns, uint8_t atomic) const {
    if (facts_.c_format == CubeFormat::NZ)
      return {to, WholeParts(rows, 16), /*is_banded=*/true, AtomicOf(atomic)};
    const int64_t unit = facts_.c_format == CubeFormat::ND_ALIGN ? 32 / to.local.element.bytes : 1;
    return {to, WholeParts(columns, unit), /*is_banded=*/false, AtomicOf(atomic)};
  }
  Destination Packed(const Endpoint& to, const Tile& tile, uint8_t atomic = 0) const {
    return Pitched(to, tile.rows, tile.columns, atomic);
  }
  Destination Whole(const Endpoint& to, uint8_t atomic) const {
    return Pitched(to, tiles_.tiling.M, c_pitch_ != 0 ? c_pitch_ : tiles_.tiling.N, atomic);
  }
  Destination LocalWhole(const Endpoint& to) const {
    return Pitched(to, tiles_.tiling.singleCoreM,
                   c_pitch_ != 0 ? c_pitch_ : tiles_.tiling.singleCoreN, 0);
  }

  static int64_t RunsOf(const Destination& of, const Tile& tile) {
    return of.is_banded ? PartsOf(tile.columns, of.BandColumns()) : tile.rows;
  }
  Endpoint After(const Endpoint& start, const Tile& tile) const {
    const Destination packed = Packed(start, tile);
    return InGm(start.global, RunsOf(packed, tile) * packed.Step(), start.local.element);
  }
  Destination Staging(const Call& call, const Endpoint& to, const Tile& tile) const {
    Destination packed = Packed(to, tile);
    packed.start =
        InGm(StagingFor(call, &latest_, RunsOf(packed, tile) * packed.Step()), 0, to.local.element);
    return packed;
  }

  // It is not known which flags Ascend's library sets around a local tensor, so all pipes wait.
  static const void* Staged(const Call& call, const void* owner, const Endpoint& tensor,
                            int64_t bytes) {
    if (tensor.is_global) return tensor.global;
    const void* staging = StagingFor(call, owner, bytes);
    PipeBarrier(call, Pipe::kAll);
    Copy(call, {InGm(staging, 0, tensor.local.element), tensor, Transfer::Rows::kPadded, /*rows=*/1,
                bytes});
    PipeBarrier(call, Pipe::kAll);
    return staging;
  }

  // Copies a packed tile from GM to its place. One that is bound for GM goes through the cube's L1.
  void Deliver(const Call& call, const Destination& from, const Tile& place,
               const Destination& whole) {
    const Endpoint& to = whole.start;
    const int64_t offset = whole.OffsetOf(place.first_row, place.first_column);
    const int64_t runs = RunsOf(from, place);
    const int64_t step = from.Step();
    const Element element = to.local.element;
    if (!to.is_global) {
      const Endpoint start = {{to.local.address + offset, to.local.buffer, element}};
      PipeBarrier(call, Pipe::kAll);
      Copy(call, {start, from.start,
                  whole.Step() == step ? Transfer::Rows::kCompact : Transfer::Rows::kPadded, runs,
                  step, /*unit_bytes=*/1, whole.Step() - WholeParts(step, 32)});
      return PipeBarrier(call, Pipe::kAll);
    }
    if (!Enter(call, Request::kNew)) return;
    Local passage = ReserveFor(call, &ahead_, Space::kL1, runs * WholeParts(step, 32)).local;
    passage.element = element;
    PipeBarrier(call, Pipe::kAll);
    Copy(call, {{passage}, from.start, Transfer::Rows::kPadded, runs, step});
    PipeBarrier(call, Pipe::kAll);
    SetAtomic(call, whole.atomic, element);
    Copy(call, {InGm(to.global, offset, element),
                {passage},
                Transfer::Rows::kPadded,
                runs,
                step,
                /*unit_bytes=*/1,
                whole.Step() - step});
    SetAtomic(call, Atomic::kNone, {});
    AwaitCube(call, last_ticket_ = LeaveCube(call));
  }

  void RequireSetUp(const Call& call) const {
    const TCubeTiling& tiling = tiles_.tiling;
    if (tiling.baseM <= 0 || tiling.baseN <= 0 || tiling.baseK <= 0)
      Refuse(call,
             "the object has no tiling; pass one to REGIST_MATMUL_OBJ or Init, and check that "
             "GetTiling did not return -1");
    if (tiles_.a.source.address == nullptr || tiles_.b.source.address == nullptr)
      Refuse(call, "SetTensorA and SetTensorB must come first");
  }

  bool Enter(const Call& call, Request request) {
    is_open_ = true;
    last_call_ = call;
    return EnterCube(call, role_ == Role::kClient ? request : Request::kNone);
  }

  bool Begin(const Call& call) {
    RequireSetUp(call);
    const TCubeTiling& t = tiles_.tiling;
    tiles_.a.source.all_lines = is_whole_[0] ? t.singleCoreM : t.M;
    tiles_.a.source.all_depth = is_whole_[0] ? t.singleCoreK : t.Ka;
    tiles_.b.source.all_lines = is_whole_[1] ? t.singleCoreN : t.N;
    tiles_.b.source.all_depth = is_whole_[1] ? t.singleCoreK : t.Kb;
    if (!Enter(call, Request::kNew)) return false;
    tiles_.Begin(call);
    return true;
  }

  MatmulFacts facts_;
  Tiles tiles_;
  Role role_ = Role::kOwnUnit;
  int64_t c_pitch_ = 0;
  bool is_whole_[2] = {};  // A or B is a local tensor in NZ, and so no part of a larger matrix.
  const void* workspace_ = nullptr;
  int64_t next_ = 0;
  Tile latest_;
  bool is_ahead_ = false;
  Ahead ahead_{{}, tiles_};
  bool is_open_ = false;
  Call last_call_{"", Here()};
  int64_t last_ticket_ = 0;
  int64_t promises_[kMostPromises] = {};  // the tickets that WaitIterateAll is to wait for
  int64_t promised_ = 0;
  int64_t awaited_ = 0;
};

}  // namespace foothill::isa
