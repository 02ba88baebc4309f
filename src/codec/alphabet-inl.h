// Maps a vector of symbols to their indices in a narrow alphabet.
#if defined(FOOTHILL_CODEC_ALPHABET_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_CODEC_ALPHABET_INL_H_
#undef FOOTHILL_CODEC_ALPHABET_INL_H_
#else
#define FOOTHILL_CODEC_ALPHABET_INL_H_
#endif

#include "codec/lookups.h"
#include "codec/planes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::codec::HWY_NAMESPACE {

HWY_INLINE Bytes Broadcast(const Lookup16& lookup) { return hn::LoadDup128(d8, lookup.data()); }

class IndexMap {
 public:
  explicit IndexMap(const NarrowAlphabet& alphabet)
      : index_in_window_(Broadcast(alphabet.index_in_window)),
        index_of_zero_(Broadcast(alphabet.index_of_zero)),
        window_(hn::Set(d8, alphabet.window)) {}

  FOOTHILL_STEP Bytes operator()(Bytes symbols) const {
    const hn::RebindToSigned<decltype(d8)> signed8;
    const auto negative =
        hn::VecFromMask(signed8, hn::BitCast(signed8, symbols) < hn::Zero(signed8));
    const Bytes key = symbols + symbols - hn::BitCast(d8, negative);
    return hn::Min(
        hn::TableLookupBytes(index_in_window_, hn::Min(key - window_, hn::Set(d8, kWindowKeys))),
        hn::TableLookupBytes(index_of_zero_, hn::Min(key, hn::Set(d8, kZeroKeys))));
  }

 private:
  Bytes index_in_window_;
  Bytes index_of_zero_;
  Bytes window_;
};

}  // namespace foothill::codec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
