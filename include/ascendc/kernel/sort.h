// Sorting: the greatest score first, and equal ones in the order that they came. A sorted list
// holds pairs of 8 bytes: a score, and then its index in the last 4.
#pragma once

#include "ascendc/kernel/tensor.h"

namespace AscendC {

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second,
                 const LocalTensor<T>& third, const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1;
  LocalTensor<T> src2;
  LocalTensor<T> src3;
  LocalTensor<T> src4;
};

// validBit has a bit for each list in use. Each repeat moves all of them on by their total length.
struct MrgSort4Info {
  MrgSort4Info() = default;
  MrgSort4Info(const uint16_t* lengths, bool until_one_is_empty, isa::Field<uint16_t> valid,
               isa::Field<uint16_t> repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(until_one_is_empty),
        validBit(valid.value),
        repeatTimes(repeats.value) {}

  uint16_t elementLengths[4] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint16_t repeatTimes = 1;
};

}  // namespace AscendC

namespace foothill::isa {

template <class T>
MrgSortArguments MrgSortArgumentsOf(Record record, const AscendC::MrgSortSrcList<T>& lists,
                                    const AscendC::MrgSort4Info& info) {
  const uint16_t* lengths = info.elementLengths;
  return {record,
          {lists.src1.local(), lists.src2.local(), lists.src3.local(), lists.src4.local()},
          {lengths[0], lengths[1], lengths[2], lengths[3]},
          info.validBit,
          info.ifExhaustedSuspension,
          info.repeatTimes};
}

inline int64_t Repeats(const Call& call, int64_t repeats) {
  if (repeats < 0 || repeats > AscendC::MAX_REPEAT_TIMES)
    Refuse(call, "the repeats must be from 0 to 255");
  return repeats;
}

inline int64_t ProposalField(const Call& call, int32_t field) {
  if (field < 0 || field > 5) Refuse(call, "the mode must be from 0 to 5");
  return field;
}

}  // namespace foothill::isa

namespace AscendC {

// Returns how many elements of T that many pairs take.
template <class T>
constexpr uint32_t GetSortLen(uint32_t pairs) {
  return pairs * (8 / sizeof(T));
}
template <class T>
constexpr uint32_t GetSortOffset(uint32_t pairs) {
  return GetSortLen<T>(pairs);
}

// Each repeat sorts 32 scores by themselves.
template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores,
            const LocalTensor<uint32_t>& indices, int64_t repeats, isa::Site site = isa::Here()) {
  const isa::Call call = {"Sort32", site};
  isa::Sort(call, dst.local(), scores.local(), &indices.local(), /*length=*/32,
            isa::Repeats(call, repeats));
}

// On Atlas A2, Sort takes the scores as they are, so this only names them.
template <class T>
void Concat(LocalTensor<T>& scores, const LocalTensor<T>& src, const LocalTensor<T>& /*scratch*/,
            int64_t /*repeats*/) {
  scores = src;
}

// With kWhole, all the repeats become one list.
template <class T, bool kWhole>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores,
          const LocalTensor<uint32_t>& indices, const LocalTensor<T>& scratch, int64_t repeats,
          isa::Site site = isa::Here()) {
  const isa::Call call = {"Sort", site};
  const int64_t count = 32 * isa::Repeats(call, repeats);
  isa::UseScratch(call, scratch.local());
  isa::Sort(call, dst.local(), scores.local(), &indices.local(), kWhole ? count : 32,
            kWhole ? 1 : repeats);
}

// Each repeat splits 32 pairs.
template <class T>
void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
             const LocalTensor<T>& pairs, int64_t repeats, isa::Site site = isa::Here()) {
  const isa::Call call = {"Extract", site};
  const int64_t count = 32 * isa::Repeats(call, repeats);
  isa::Permute(call, scores.local(), pairs.local(),
               {/*count=*/count, /*to_stride=*/1, /*from_stride=*/GetSortLen<T>(1)});
  isa::Permute(
      call, indices.local(), pairs.template ReinterpretCast<uint32_t>().local(),
      {/*count=*/count, /*to_stride=*/1, /*from_stride=*/2, /*to_first=*/0, /*from_first=*/1});
}

template <class T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists, const MrgSort4Info& info,
             isa::Site site = isa::Here()) {
  isa::MrgSort({"MrgSort", site}, dst.local(),
               isa::MrgSortArgumentsOf(isa::Record::kPair, lists, info));
}

template <class T, bool kUntilOneIsEmpty = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists, const uint16_t* lengths,
             uint32_t* taken, uint16_t valid_bits, int32_t repeats, isa::Site site = isa::Here()) {
  MrgSort(dst, lists, {lengths, kUntilOneIsEmpty, valid_bits, repeats}, site);
  if (!kUntilOneIsEmpty) return;
  const isa::MrgSortResult merged = isa::GetMrgSortResult({"MrgSort", site});
  for (int i = 0; i < 4; ++i) taken[i] = merged.taken[i];
}

// Gives the number of records that the latest MrgSort took from each list.
inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth,
                             isa::Site site = isa::Here()) {
  const isa::MrgSortResult merged = isa::GetMrgSortResult({"GetMrgSortResult", site});
  first = merged.taken[0];
  second = merged.taken[1];
  third = merged.taken[2];
  fourth = merged.taken[3];
}

// The older products sort proposals of 8 elements, 16 to a repeat. The fields are numbered: x1, y1,
// x2, y2, the score and a label.

template <class T>
void ProposalConcat(const LocalTensor<T>& proposals, const LocalTensor<T>& src, int64_t repeats,
                    int32_t field, isa::Site site = isa::Here()) {
  const isa::Call call = {"ProposalConcat", site};
  // A kernel fills in only the fields that it needs, and then moves whole proposals.
  isa::TakeAsWritten(call, proposals.local(), 16 * 8 * isa::Repeats(call, repeats));
  isa::Permute(call, proposals.local(), src.local(),
               {/*count=*/16 * isa::Repeats(call, repeats), /*to_stride=*/8, /*from_stride=*/1,
                /*to_first=*/isa::ProposalField(call, field), /*from_first=*/0});
}

template <class T>
void ProposalExtract(const LocalTensor<T>& dst, const LocalTensor<T>& proposals, int64_t repeats,
                     int32_t field, isa::Site site = isa::Here()) {
  const isa::Call call = {"ProposalExtract", site};
  isa::Permute(call, dst.local(), proposals.local(),
               {/*count=*/16 * isa::Repeats(call, repeats), /*to_stride=*/1, /*from_stride=*/8,
                /*to_first=*/0, /*from_first=*/isa::ProposalField(call, field)});
}

template <class T>
void RpSort16(const LocalTensor<T>& dst, const LocalTensor<T>& proposals, int64_t repeats,
              isa::Site site = isa::Here()) {
  const isa::Call call = {"RpSort16", site};
  isa::Sort(call, dst.local(), proposals.local(), /*indices=*/nullptr, /*length=*/16,
            isa::Repeats(call, repeats));
}

template <class T>
void MrgSort4(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists, const MrgSort4Info& info,
              isa::Site site = isa::Here()) {
  isa::MrgSort({"MrgSort4", site}, dst.local(),
               isa::MrgSortArgumentsOf(isa::Record::kProposal, lists, info));
}

}  // namespace AscendC
