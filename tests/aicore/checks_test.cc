// The faults that a kernel survives, and their legal look-alikes.
#include <random>

#include "aicore/observers/range_map.h"
#include "aicore/on_core.h"

namespace foothill::test {
namespace {

TEST(RangeMap, AgreesWithAnArray) {
  std::mt19937 random(1);
  checks::RangeMap<int> map;
  std::vector<int> cells(40);
  for (int round = 0; round < 3000; ++round) {
    const auto [begin, end] = std::minmax({random() % 41, random() % 41});
    const ByteRange range{static_cast<int64_t>(begin), static_cast<int64_t>(end)};
    const auto value = static_cast<int>(random() % 3);
    value == 0 ? map.Erase(range) : map.Assign(range, value);
    std::fill(cells.begin() + range.begin, cells.begin() + range.end, value);
    std::vector<int> seen(40);
    map.ForEach({0, 40}, [&](ByteRange part, int each) {
      ASSERT_TRUE(part.begin == 0 || seen[part.begin - 1] != each) << "neighbours must merge";
      std::fill(seen.begin() + part.begin, seen.begin() + part.end, each);
    });
    ASSERT_EQ(seen, cells);
  }
}

// A kernel with two tensors of 128 floats that nothing has written.
using Pair = std::function<void(LocalTensor<float> x, LocalTensor<float> y)>;
std::function<void()> WithTwo(const Pair& body) {
  return [body] {
    TPipe pipe;
    const auto x = Scratch<float>(pipe, 128);
    body(x, Scratch<float>(pipe, 128));
  };
}

TEST(Alignment, FaultsAndLookAlikes) {
  const Gm<float> gm(64);
  Finds(Kind::kAlignment, "4 bytes past", 1,
        WithTwo([](auto x, auto) { HERE Duplicate(x[1], 0, 8); }));
  Finds(Kind::kAlignment, "copies only 32", 1,
        WithTwo([&](auto x, auto) { HERE DataCopy(x, gm, 10); }));
  OnCore(WithTwo([&](auto x, auto y) {
    DataCopy(x, gm[3], 8);
    DataCopyPad(y, gm[1], DataCopyExtParams{3, 5, 0, 0, 0}, {});
    x[1].SetValue(0, 1);
  }));
}

TEST(Uninitialized, IsReportedWhereItReachesGm) {
  const Gm<float> gm(128);
  Finds(Kind::kUninitialized, "of which 4, from byte 28 on, were never", 1,
        WithTwo([&](auto x, auto) {
          Duplicate(x, 0, 7);
          Order<HardEvent::V_MTE3>();
          HERE DataCopy(gm, x, 8);
        }));
  Finds(Kind::kUninitialized, "ReduceSum read the unwritten", 1, WithTwo([&](auto x, auto y) {
          Duplicate(x, 0, 100);
          ReduceSum(y, x, y, 101);
          Cast(x.template ReinterpretCast<half>(), y, RoundMode::CAST_RINT, 1);
          Order<HardEvent::V_MTE3>();
          HERE DataCopyPad(gm, x, DataCopyExtParams{1, 4, 0, 0, 0});
        }));
}

TEST(Uninitialized, ExtraLanesThatAreDroppedAreFine) {
  const Gm<float> gm(100);
  OnCore(WithTwo([&](auto x, auto y) {
    const auto bits = y.template ReinterpretCast<uint16_t>();
    Duplicate(x, 1, 100);
    CompareScalar(bits, x, 0, CMPMODE::GT, 128);
    And(bits, bits, bits, 8);  // the seventh word is part real and part not
    Select(x, bits, x, y, SELMODE::VSEL_TENSOR_TENSOR_MODE, 128);
    Order<HardEvent::V_MTE3>();
    DataCopyPad(gm, x, DataCopyExtParams{1, 400, 0, 0, 0});
  }));
}

TEST(Uninitialized, AMaskOrAPointerCanClearIt) {
  const Changed product = OnThe950();
  const Gm<int32_t> gm(16);
  OnCore(WithTwo([&](LocalTensor<float> x, LocalTensor<float> y) {
    const auto garbage = x.ReinterpretCast<int32_t>();
    const auto result = y.ReinterpretCast<int32_t>();
    Duplicate(result, 0, 8);
    And(result, garbage, result, 8);
    Order<HardEvent::V_MTE3>();
    DataCopy(gm, result, 8);
    auto* raw = isa::FromBits<int32_t*>(result.GetPhyAddr(8));
    Adds(result[8], garbage, 1, 8);
    std::fill_n(raw, 8, 0);
    Order<HardEvent::V_MTE3>();
    DataCopy(gm[8], result[8], 8);
  }));
}

TEST(PipeRace, AnUnrelatedQueueHidesNothing) {
  const Gm<float> gm(128);
  Finds(Kind::kPipeRace, "V_MTE3", 1, [&] {
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> through;
    TQue<TPosition::VECCALC, 1> own;
    pipe.InitBuffer(through, 1, 32);
    pipe.InitBuffer(own, 1, 32);
    const auto x = Scratch<float>(pipe, 8);
    Duplicate(x, 1, 8);
    through.EnQue(through.AllocTensor<float>());
    through.FreeTensor(through.DeQue<float>());
    own.EnQue(own.AllocTensor<float>());
    own.FreeTensor(own.DeQue<float>());
    HERE DataCopy(gm, x, 8);
  });
}

TEST(PipeRace, Faults) {
  const Gm<float> gm(128);
  const Finding found =
      Finds(Kind::kPipeRace, "nothing orders MTE2_V", 1, WithTwo([&](auto x, auto y) {
              DataCopy(x, gm, 8);
              HERE Abs(y, x, 8);
            }));
  EXPECT_EQ(found.note->where.line, found.where.line - 1);
  Finds(Kind::kPipeRace, "nothing orders MTE2_V", 1, WithTwo([&](auto x, auto y) {
          SetFlag<HardEvent::MTE2_V>(0);  // too early
          DataCopy(x, gm, 8);
          WaitFlag<HardEvent::MTE2_V>(0);
          PipeBarrier<PIPE_V>();
          HERE Abs(y, x, 8);
        }));
  Finds(Kind::kPipeRace, "may still be reading them; nothing orders MTE3_MTE2", 1,
        WithTwo([&](auto x, auto) {
          for (int i = 0; i < 2; ++i) {
            HERE DataCopy(x, gm, 8);
            Order<HardEvent::MTE2_MTE3>();
            DataCopy(gm[8], x, 8);
          }
        }));
  Finds(Kind::kPipeRace, "MTE2_MTE3", 1, [&] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 32);
    const auto x = queue.AllocTensor<float>();
    DataCopy(x, gm, 8);
    queue.EnQue(x);
    HERE DataCopy(gm[8], queue.DeQue<float>(), 8);
  });
}

TEST(PipeRace, LookAlikes) {
  const Gm<float> gm(128);
  OnCore(WithTwo([&](auto x, auto y) {
    DataCopy(x, gm, 8);
    Duplicate(x[8], 0, 8);  // other bytes
    Order<HardEvent::MTE2_V>();
    Abs(y, x, 8);
    Abs(y, y, 8);
    Order<HardEvent::V_MTE3>();
    DataCopy(gm[8], x, 8);  // after the copy in, by way of V
    Abs(y, x, 8);           // both only read
    y.SetValue(0, y.GetValue(1));
    pipe_barrier(PIPE_ALL);
    DataCopy(x, gm, 8);
    Adds(y, x, x.GetValue(0), 8);  // the scalar read has waited for the copy
  }));
  OnCore([&] {
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> through;
    pipe.InitBuffer(through, 1, 32);
    for (int i = 0; i < 2; ++i) {
      const auto x = through.AllocTensor<float>();
      DataCopy(x, gm, 8);
      through.EnQue(x);
      DataCopy(gm[8], through.DeQue<float>(), 8);
      through.FreeTensor(x);
    }
  });
}

// Each block has `value(block)` in 16 floats.
std::function<void()> WithOwn(float (*value)(int64_t),
                              const std::function<void(LocalTensor<float>, int64_t)>& body) {
  return [=] {
    TPipe pipe;
    body(Filled(pipe, Floats(16, value(GetBlockIdx()))), GetBlockIdx());
  };
}
float Differing(int64_t block) { return static_cast<float>(block + 1); }
float Equal(int64_t /*block*/) { return 1; }

TEST(CoreRace, FaultsReadTheSameOnEveryRun) {
  const Gm<float> gm(512);
  const auto overlapping = [&](auto x, int64_t block) { HERE DataCopy(gm[15 * block], x, 16); };
  for (int round = 0; round < 20; ++round) {
    const WithSettings settings({.threads = 1 + round % 4});
    const Finding found =
        Finds(Kind::kCoreRace, "writes bytes 60 to 64 of an allocation, and block 0 writes", 30,
              WithOwn(Differing, overlapping));
    EXPECT_EQ(found.count, 29);
    Finds(Kind::kCoreRace, "the values are the same", 30, WithOwn(Equal, overlapping),
          Severity::kWarning);
  }
  Finds(Kind::kCoreRace, "block 1 reads", 2, WithOwn(Equal, [&](auto x, int64_t block) {
          if (block == 1) return DataCopy(x, gm[200], {2, 1, 8, 0});
          HERE DataCopy(gm[279], x, 8);
        }));
  Finds(Kind::kCoreRace, "64-byte cache line", 2, [&] { HERE gm.SetValue(15 * GetBlockIdx(), 1); });
  Finds(Kind::kCoreRace, "atomically updates", 2, WithOwn(Equal, [&](auto x, int64_t block) {
          if (block == 1) SetAtomicAdd<float>();
          HERE DataCopy(gm, x, 8);
        }));
}

TEST(CoreRace, LookAlikes) {
  const Gm<float> gm(512);
  OnCores(4, WithOwn(Differing, [&](auto x, int64_t block) {
            DataCopyPad(gm[block], x, DataCopyExtParams{2, 4, 0, 12, 0});  // interleaved
            gm.GetValue(100);
            gm.SetValue(128 + 16 * block, 1);
            SyncAll();
            SetAtomicAdd<float>();
            DataCopy(gm, x, 8);
          }));
  OnCores(2, WithOwn(Differing, [&](auto x, int64_t block) {
            x.SetValue(15, 0);  // a tail of zeros, added to the neighbour's first
            if (block == 0) SetAtomicAdd<float>();
            DataCopy(gm[15 * block], x, 16);
          }));
}

TEST(CoreRace, AFlagOrdersOnlyItsTwoBlocks) {
  const Gm<float> gm(8);
  const Gm<int32_t> flags(8);
  Finds(Kind::kCoreRace, "block 2 reads", 3, [&] {
    if (GetBlockIdx() == 0) HERE gm.SetValue(0, 1), IBSet(flags, {}, 0, 0);
    if (GetBlockIdx() == 1) IBWait(flags, {}, 0, 0);
    gm.GetValue(0);
  });
}

TEST(CoreRace, OneUnorderedCopyIsFoundAmongManyOrderedOnes) {
  const Gm<float> gm(512);
  const auto in_turns = [&](int unordered_round) {
    return WithOwn(Differing, [&gm, unordered_round](auto x, int64_t block) {
      for (int round = 0; round < 100; ++round) {
        if (block == 1 || round > 0) IBWait({}, {}, 1 - block, 0);
        if (block == 0) DataCopy(x[8], gm[100 - round], 8);
        if (block == 1) DataCopy(gm[100 - round], x, 8);
        IBSet({}, {}, block, 0);
        if (block == 1 && round == unordered_round) HERE DataCopy(gm[100 - round], x, 8);
      }
    });
  };
  OnCores(2, in_turns(-1));
  for (const int round : {0, 50, 98})
    EXPECT_EQ(Finds(Kind::kCoreRace, "block 0 reads", 2, in_turns(round)).count, 1);
}

TEST(UnsupportedType, FollowsTheProduct) {
  const auto add = WithTwo([](LocalTensor<float> x, auto) {
    const auto narrow = x.ReinterpretCast<bfloat16_t>();
    HERE Add(narrow, narrow, narrow, 16);
  });
  const auto cast = WithTwo([](LocalTensor<float> x, auto y) {
    const auto narrow = x.ReinterpretCast<bfloat16_t>();
    Duplicate(narrow, 1, 16);
    DataCopy(narrow[16], narrow, 16);
    HERE Cast(y, narrow, RoundMode::CAST_NONE, 16);
  });
  Finds(Kind::kUnsupportedType, "bf16, which Ascend910B1", 1, add);
  OnCore(cast);
  {
    const WithSettings settings(OnSoc("Ascend950DT"));
    OnCore(add);
  }
  const WithSettings settings(OnSoc("Ascend310P3"));
  Finds(Kind::kUnsupportedType, "Ascend310P3 does not have", 1, cast);
}

TEST(Checks, AKindCanBeTurnedOff) {
  const Gm<float> gm(128);
  const auto both = WithTwo([&](auto x, auto y) {
    DataCopy(x, gm, 8);
    HERE Abs(y[1], x, 8);
  });
  {
    const WithSettings settings({.checks = ~SetOf(Kind::kPipeRace)});
    Finds(Kind::kAlignment, "", 1, both);
  }
  const WithSettings settings({.checks = 0});
  OnCore(both);
}

}  // namespace
}  // namespace foothill::test
