// The Matmul object. It is made of the cube's instructions, so every check sees through it, and
// reports at the line of the call.
#pragma once

#include "ascendc/lib/matmul/client.h"

namespace AscendC {

// A tensor counts as in GM or local by its own type, whatever position its MatmulType names.
template <class A, class B, class C, class Bias, const auto& kConfig, class Callbacks>
class Matmul : public isa::MatmulClient {
 public:
  using SrcT = typename A::T;
  using DstT = typename C::T;
  using BiasT = typename Bias::T;

  Matmul()
      : MatmulClient({{isa::kElement<SrcT>, A::format, A::isTrans, Callbacks::kA},
                      {isa::kElement<typename B::T>, B::format, B::isTrans, Callbacks::kB},
                      C::format,
                      A::ibShare && B::ibShare}) {
    static_assert(std::is_same_v<SrcT, typename B::T>,
                  "Foothill does not support a Matmul whose A and B differ in type");
    static_assert(A::layout == LayoutMode::NONE && B::layout == LayoutMode::NONE,
                  "Foothill does not support Matmul in batches");
    static_assert(Callbacks::kOut == nullptr,
                  "Foothill does not support a callback that copies C out");
    isa::MarkCubeCode<SrcT>();
  }

  // Constant sizes in the configuration come before the tiling's, which may then be null.
  void Init(const TCubeTiling* given, TPipe* /*pipe*/ = nullptr) {
    TCubeTiling tiling = given != nullptr ? *given : TCubeTiling();
    if constexpr (std::is_base_of_v<TCubeTiling, std::decay_t<decltype(kConfig)>>) {
      if (given == nullptr) tiling = kConfig;
      if (kConfig.baseM != 0 && kConfig.singleCoreM != 0) TakeSizes(kConfig, tiling);
    }
    SetTiling(tiling);
  }

  template <template <class> class Tensor>
  void SetTensorA(const Tensor<SrcT>& tensor, bool is_transposed = false,
                  isa::Site site = isa::Here()) {
    SetOperand({"SetTensorA", site}, /*is_a=*/true, tensor.endpoint(), BytesIn(tensor),
               is_transposed);
  }

  template <template <class> class Tensor>
  void SetTensorB(const Tensor<SrcT>& tensor, bool is_transposed = false,
                  isa::Site site = isa::Here()) {
    SetOperand({"SetTensorB", site}, /*is_a=*/false, tensor.endpoint(), BytesIn(tensor),
               is_transposed);
  }

  template <template <class> class Tensor>
  void SetBias(const Tensor<BiasT>& row, isa::Site site = isa::Here()) {
    SetBiasRow({"SetBias", site}, row.endpoint(), BytesIn(row));
  }

  // An `atomic` of 1 adds to GM, 2 takes the maximum, and 3 the minimum.
  template <bool kWaits = true, template <class> class Tensor>
  void IterateAll(const Tensor<DstT>& to, uint8_t atomic = 0, bool is_packed = false,
                  bool will_wait = false, isa::Site site = isa::Here()) {
    MakeAll({"IterateAll", site}, to.endpoint(), atomic, is_packed, kWaits, will_wait);
  }

  template <bool kWaits = true>
  bool Iterate(bool adds_to_last = false, isa::Site site = isa::Here()) {
    return kWaits ? MakeNext({"Iterate", site}, adds_to_last)
                  : MakeAhead({"Iterate", site}, isa::kElement<DstT>, adds_to_last);
  }

  // A packed tile has rows of its own width, from the start of the tensor.
  template <bool kWaits = true, template <class> class Tensor>
  void GetTensorC(const Tensor<DstT>& to, uint8_t atomic = 0, bool is_packed = false,
                  isa::Site site = isa::Here()) {
    Take({"GetTensorC", site}, to.endpoint(), atomic, is_packed);
  }

  // Returns the next tile of Iterate<false>, packed, where it lies in the workspace.
  template <bool kWaits = true>
  GlobalTensor<DstT> GetTensorC(uint8_t /*atomic*/ = 0, bool /*is_packed*/ = false,
                                isa::Site site = isa::Here()) {
    GlobalTensor<DstT> tile;
    tile.SetGlobalBuffer(
        static_cast<DstT*>(const_cast<void*>(AwaitAhead({"GetTensorC", site}).global)));
    return tile;
  }

#define FOOTHILL_LEFT_OUT(NAME)                                                 \
  template <bool... kOptions, class... Args>                                    \
  void NAME(const Args&... /*args*/) {                                          \
    static_assert(isa::kNever<A, Args...>, "Foothill does not support " #NAME); \
  }
  FOOTHILL_LEFT_OUT(IterateBatch)
  FOOTHILL_LEFT_OUT(IterateNBatch)
  FOOTHILL_LEFT_OUT(SetQuantVector)
#undef FOOTHILL_LEFT_OUT

 private:
  template <class T>
  static int64_t BytesIn(const LocalTensor<T>& tensor) {
    return tensor.GetLength();
  }
  template <class T>
  static int64_t BytesIn(const GlobalTensor<T>& /*tensor*/) {
    return 0;
  }

  static void TakeSizes(const TCubeTiling& constant, TCubeTiling& tiling) {
    tiling.singleCoreM = constant.singleCoreM;
    tiling.singleCoreN = constant.singleCoreN;
    tiling.singleCoreK = constant.singleCoreK;
    tiling.baseM = constant.baseM;
    tiling.baseN = constant.baseN;
    tiling.baseK = constant.baseK;
    // The tiling's other fields were chosen for its own sizes.
    tiling.stepKa = tiling.stepKb = tiling.dbL0A = tiling.dbL0B = tiling.dbL0C = 1;
    tiling.depthA1 = tiling.depthB1 = 2;
  }
};

}  // namespace AscendC

namespace foothill::isa {

// Each object may be followed by a pointer to its tiling.
inline void SetUpMatmuls(Role /*role*/) {}

template <class Object, class... Rest>
void SetUpMatmuls(Role role, Object& object, Rest&&... rest);

template <class Object, class... Rest>
void SetUpWithTiling(Role role, Object& object, const TCubeTiling* tiling, Rest&&... rest) {
  object.Init(tiling);
  SetUpMatmuls(role, rest...);
}

template <class Object, class... Rest>
void SetUpMatmuls(Role role, Object& object, Rest&&... rest) {
  object.FoothillSetRole(role);
  if constexpr (std::is_convertible_v<typename Nth<0, Rest..., int>::type, const TCubeTiling*>) {
    SetUpWithTiling(role, object, rest...);
  } else {
    SetUpMatmuls(role, rest...);
  }
}

}  // namespace foothill::isa

#ifdef ASCENDC_CUBE_ONLY
#define REGIST_MATMUL_OBJ(pipe, workspace, ...)                                  \
  {                                                                              \
    static_cast<void>(pipe), static_cast<void>(workspace);                       \
    ::foothill::isa::SetUpMatmuls(::foothill::isa::Role::kOwnUnit, __VA_ARGS__); \
  }
#else
// A cube core goes no further, so what follows runs only on the vector cores.
#define REGIST_MATMUL_OBJ(pipe, workspace, ...)                                                  \
  {                                                                                              \
    static_cast<void>(pipe);                                                                     \
    const auto foothill_role =                                                                   \
        ::foothill::isa::ServeMatmul({"REGIST_MATMUL_OBJ", ::foothill::isa::Here()}, workspace); \
    if (foothill_role == ::foothill::isa::Role::kServer) return;                                 \
    ::foothill::isa::SetUpMatmuls(foothill_role, __VA_ARGS__);                                   \
  }
#endif
