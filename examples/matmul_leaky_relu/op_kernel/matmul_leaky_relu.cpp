// c = LeakyRelu(a * b + bias). Each vector core asks its block's cube core for its part of the
// product, a tile at a time, and finishes each tile in the UB.
#include "kernel_operator.h"
#include "lib/matmul_intf.h"

using namespace AscendC;  // NOLINT(google-build-using-namespace)

template <class T>
__aicore__ GlobalTensor<T> TensorAt(GM_ADDR address, int64_t offset) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address) + offset);
  return tensor;
}

extern "C" __global__ __aicore__ void matmul_leaky_relu(GM_ADDR a, GM_ADDR b, GM_ADDR bias,
                                                        GM_ADDR c, GM_ADDR /*workspace*/,
                                                        GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  const TCubeTiling& cube = data.cube;
  TPipe pipe;
  // With ND_ALIGN, each row of a tile starts on a data block.
  Matmul<MatmulType<TPosition::GM, CubeFormat::ND, DTYPE_A>,
         MatmulType<TPosition::GM, CubeFormat::ND, DTYPE_B>,
         MatmulType<TPosition::VECIN, CubeFormat::ND_ALIGN, float>,
         MatmulType<TPosition::GM, CubeFormat::ND, float>>
      product;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), product, &cube);
  if (GetBlockIdx() >= cube.usedCoreNum) return;

  const int64_t bands = CeilDivision(cube.M, cube.singleCoreM);
  const int64_t first_row = GetBlockIdx() % bands * cube.singleCoreM;
  const int64_t first_column = GetBlockIdx() / bands * cube.singleCoreN;
  const auto rows = static_cast<int32_t>(min(cube.singleCoreM, cube.M - first_row));
  const auto columns = static_cast<int32_t>(min(cube.singleCoreN, cube.N - first_column));
  product.SetTail(rows, columns);
  product.SetTensorA(TensorAt<DTYPE_A>(a, first_row * cube.Ka));
  product.SetTensorB(TensorAt<DTYPE_B>(b, first_column));
  product.SetBias(TensorAt<float>(bias, first_column));

  TQue<TPosition::VECOUT, 1> tiles;
  pipe.InitBuffer(tiles, 2, int64_t{cube.baseM} * cube.baseN * 4);
  // The tiles come with M varying fastest.
  for (int32_t column = 0; column < columns; column += cube.baseN) {
    for (int32_t row = 0; row < rows && product.Iterate(); row += cube.baseM) {
      const int32_t height = min(cube.baseM, rows - row);
      const int32_t width = min(cube.baseN, columns - column);
      LocalTensor<float> tile = tiles.AllocTensor<float>();
      product.GetTensorC(tile, /*atomic=*/0, /*is_packed=*/true);
      LeakyRelu(tile, tile, data.slope, int64_t{height} * AlignUp(width, 8));
      tiles.EnQue(tile);
      tile = tiles.DeQue<float>();
      DataCopyPad(
          TensorAt<float>(c, (first_row + row) * cube.N + first_column + column), tile,
          DataCopyExtParams(height, width * sizeof(float), 0, (cube.N - width) * sizeof(float), 0));
      tiles.FreeTensor(tile);
    }
  }
  product.End();
}
