// HansEncode. Each core codes its blocks into the workspace. Once all know each other's sizes, each
// moves its bytes to `fixed` and `var`.

#include "hans_splitter.h"
#include "hans_statistic.h"
#include "hans_stream_encoder.h"
#include "hans_tiling.h"

namespace hans_op {

struct EncodeBuffers {
  Global input, given_pdf, counted_pdf, mantissa, fixed, var, workspace;
};

class Encoder {
 public:
  __aicore__ Encoder(const EncodeBuffers& buffers, const EncodeTiling& tiling,
                     int64_t element_bytes)
      : gm_(buffers),
        tiling_(tiling),
        element_bytes_(element_bytes),
        core_(AscendC::GetBlockIdx()),
        cores_(AscendC::GetBlockNum()),
        share_(ShareOf(tiling.count, cores_, core_)),
        staged_(gm_.workspace[tiling.blocks_at + share_.first +
                              share_.first_block * kBlockHeaderBytes]),
        lookup_(ub_.Alloc<int32_t>(kSymbols)),
        slots_(ub_.Alloc<int32_t>(kMostCores * kTotalSlots)) {}

  __aicore__ void Run() {
    tiling_.statistic ? CountSymbols() : Load(slots_, gm_.given_pdf, kPdfBytes);
    const Pdf pdf(slots_);
    const Table table = Table::Best(pdf, element_bytes_);
    if (table.mode() != kRaw) FillEncodeLookup(lookup_, table);

    uint32_t totals[kTotalSlots] = {};
    for (int64_t at = 0; at < share_.count; at += kBlock) {
      const int64_t count = min(kBlock, share_.count - at);
      totals[kTotalBytesSlot] += EncodeBlock(table, at, count, staged_[totals[kTotalBytesSlot]]);
      if (InFixed(totals[kTotalBytesSlot]) == totals[kTotalBytesSlot])
        totals[kTotalFixedLoopsSlot] += count / kLoop;
    }
    const Global all_totals = gm_.workspace[tiling_.totals_at];
    StoreSlots(all_totals[core_ * sizeof totals], totals, kTotalSlots, slots_);
    AscendC::SyncAll();
    Load(slots_, all_totals, cores_ * sizeof totals);
    Deliver();
    if (core_ == 0) WriteHeader(pdf, table);
  }

 private:
  // Leaves the pdf in slots_.
  __aicore__ void CountSymbols() const {
    Allocator ub = ub_;
    const Words counts = ub.Alloc<int32_t>(kSymbols);
    const Words headroom = ub.Alloc<int32_t>(kSymbols);
    const Splitter splitter(ub, gm_.input, element_bytes_);
    const Statistic statistic(ub, counts);
    for (int64_t at = 0; at < share_.count; at += kTile) {
      const int64_t count = min(kTile, share_.count - at);
      statistic.Add(splitter.Take(share_.first + at, count), count);
    }
    Store(gm_.workspace[core_ * kPdfBytes], counts, kPdfBytes);
    AscendC::SyncAll();
    // An atomic add would wrap, and these sums must saturate.
    AscendC::Duplicate(headroom, INT32_MAX, kSymbols);
    for (int64_t core = 0; core < cores_; ++core) {
      Load(counts, gm_.workspace[core * kPdfBytes], kPdfBytes);
      AscendC::Sub(headroom, headroom, counts, kSymbols);
      AscendC::Maxs(headroom, headroom, 0, kSymbols);
    }
    AscendC::Duplicate(slots_, INT32_MAX, kSymbols);
    AscendC::Sub(slots_, slots_, headroom, kSymbols);
    if (core_ == 0) Store(gm_.counted_pdf, slots_, kPdfBytes);
  }

  // Returns the block's size.
  __aicore__ uint32_t EncodeBlock(const Table& table, int64_t at, int64_t count,
                                  const Global& block) const {
    const Global body = block[kBlockHeaderBytes];
    uint32_t header[kBlockSlots] = {};
    header[kModeSlot] = SplitBlock(share_.first + at, count, body);
    int64_t body_bytes = header[kModeSlot] == kRaw ? count : 0;
    if (header[kModeSlot] == kRaw && table.mode() != kRaw) {
      const int64_t room = tiling_.stream_room;
      StreamEncoder streams(ub_, table, lookup_,
                            gm_.workspace[tiling_.streams_at + core_ * kStreams * room], room);
      if (streams.Encode(body, count)) {
        header[kModeSlot] = table.mode();
        body_bytes = JoinStreams(streams, body, header + kStreamSizeSlots);
      }
    }
    header[kSizeSlot] = kBlockHeaderBytes + body_bytes;
    const auto load = [&](const LocalTensor<uint8_t>& to, int64_t offset, int64_t bytes) {
      Load(to, block[offset], bytes);
    };
    BlockSummer(ub_)
        .Sum(header, share_.first_block + at / kBlock, load)
        .WriteTo(header + kBlockChecksumSlots);
    StoreSlots(block, header, kBlockSlots, slots_);
    return header[kSizeSlot];
  }

  // Writes the mantissa and a raw block's body. Returns the mode's slot, as raw or constant.
  __aicore__ uint32_t SplitBlock(int64_t first, int64_t count, const Global& body) const {
    Allocator ub = ub_;
    const Splitter splitter(ub, gm_.input, element_bytes_);
    const auto halves = ub.Alloc<half>(kTile);
    const auto scratch = ub.Alloc<half>(kTile);
    const auto extreme = ub.Alloc<half>(kAlignment / 2);
    const auto bytes = ub.Alloc<uint8_t>(kTile);
    float least = kSymbols;
    float greatest = 0;
    for (int64_t at = 0; at < count; at += kTile) {
      const int64_t some = min(kTile, count - at);
      AscendC::Cast(halves, splitter.Take(first + at, some), RoundMode::CAST_NONE, some);
      splitter.StoreMantissa(gm_.mantissa, first + at, some);
      AscendC::Cast(bytes, halves, RoundMode::CAST_NONE, some);
      Store(body[at], bytes, some);
      if (least < greatest) continue;
      AscendC::ReduceMin(extreme, halves, scratch, some);
      least = min(least, extreme.GetValue(0));
      AscendC::ReduceMax(extreme, halves, scratch, some);
      greatest = max(greatest, extreme.GetValue(0));
    }
    return least < greatest ? kRaw : kConstant | static_cast<uint32_t>(least) << 8;
  }

  // Returns the body's size with its padding.
  __aicore__ int64_t JoinStreams(const StreamEncoder& streams, const Global& body,
                                 uint32_t* sizes) const {
    int64_t size = 0;
    for (int64_t stream = 0; stream < kStreams; size += sizes[stream++]) {
      sizes[stream] = streams.size(stream);
      Move(body[size], streams.Front(stream), sizes[stream]);
    }
    const int64_t padded = RoundUp(size, kAlignment);
    AscendC::Duplicate(slots_, 0, kAlignment / 4);
    if (size < padded) Store(body[size], slots_, padded - size);
    return padded;
  }

  __aicore__ void Move(const Global& to, const Global& from, int64_t bytes) const {
    constexpr int64_t kChunkBytes = 32768;
    const auto chunk = Allocator(ub_).Alloc<uint8_t>(kChunkBytes);
    for (int64_t at = 0; at < bytes; at += kChunkBytes) {
      Load(chunk, from[at], min(kChunkBytes, bytes - at));
      Store(to[at], chunk, min(kChunkBytes, bytes - at));
    }
  }

  __aicore__ int64_t InFixed(int64_t bytes) const {
    return tiling_.reshuff ? bytes : min(bytes, tiling_.room);
  }

  // From here on, slots_ has every core's totals.
  __aicore__ int64_t TotalOf(int64_t core, TotalSlot slot) const {
    return static_cast<uint32_t>(slots_.GetValue(core * kTotalSlots + slot));
  }

  __aicore__ void Deliver() const {
    int64_t fixed_at = kHeaderBytes;
    int64_t var_at = 0;
    for (int64_t core = 0; core < core_; ++core) {
      const int64_t bytes = TotalOf(core, kTotalBytesSlot);
      fixed_at += tiling_.reshuff ? bytes : tiling_.room;
      var_at += bytes - InFixed(bytes);
    }
    const int64_t bytes = TotalOf(core_, kTotalBytesSlot);
    Move(gm_.fixed[fixed_at], staged_, InFixed(bytes));
    Move(gm_.var[var_at], staged_[InFixed(bytes)], bytes - InFixed(bytes));
  }

  __aicore__ void WriteHeader(const Pdf& pdf, const Table& table) const {
    uint32_t header[kHeaderSlots] = {};
    header[kMagicSlot] = kMagic;
    header[kCoresSlot] = cores_;
    header[kLoopsSlot] = tiling_.count / kLoop;
    header[kVersionSlot] = kVersion;
    pdf.checksum.WriteTo(header + kPdfChecksumSlots);
    for (int64_t core = 0; core < cores_; ++core) {
      const int64_t bytes = TotalOf(core, kTotalBytesSlot);
      header[kFixedBytesSlots + core] = InFixed(bytes);
      header[kVarBytesSlots + core] = bytes - InFixed(bytes);
      header[kFixedLoopsSlot] += TotalOf(core, kTotalFixedLoopsSlot);
    }
    header[kVarLoopsSlot] = header[kLoopsSlot] - header[kFixedLoopsSlot];
    header[kRoomSlots] = static_cast<uint32_t>(tiling_.room);
    header[kRoomSlots + 1] = tiling_.room >> 32;
    header[kReshuffSlot] = tiling_.reshuff ? 1 : 0;
    header[kElementBytesSlot] = element_bytes_;
    header[kTableModeSlot] = table.mode();
    ChecksumOfSlots(header, kHeaderChecksumSlots).WriteTo(header + kHeaderChecksumSlots);
    StoreSlots(gm_.fixed, header, kHeaderSlots, slots_);
  }

  EncodeBuffers gm_;
  EncodeTiling tiling_;
  int64_t element_bytes_, core_, cores_;
  CoreShare share_;
  Global staged_;  // this core's blocks, in the workspace
  Allocator ub_;
  Words lookup_, slots_;
};

extern "C" __global__ __aicore__ void hans_encode(GM_ADDR input, GM_ADDR given_pdf,
                                                  GM_ADDR counted_pdf, GM_ADDR mantissa,
                                                  GM_ADDR fixed, GM_ADDR var, GM_ADDR workspace,
                                                  GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);  // vector cores alone, but with SyncAll
  GET_TILING_DATA_WITH_STRUCT(EncodeTiling, data, tiling);
  AscendC::InitSocState();
  const EncodeBuffers buffers{GlobalAt(input),
                              GlobalAt(given_pdf),
                              GlobalAt(counted_pdf),
                              GlobalAt(mantissa),
                              GlobalAt(fixed),
                              GlobalAt(var),
                              GlobalAt(AscendC::GetUserWorkspace(workspace))};
  if (TILING_KEY_IS(2)) {
    Encoder(buffers, data, 2).Run();
  } else if (TILING_KEY_IS(4)) {
    Encoder(buffers, data, 4).Run();
  }
}

}  // namespace hans_op
