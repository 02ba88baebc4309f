// The definition: the operands, their dtypes, and the products.
#include "register/op_def_registry.h"

namespace ops {

class Swish : public OpDef {
 public:
  explicit Swish(const char* name) : OpDef(name) {
    const std::vector<ge::DataType> dtypes = {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16};
    const std::vector<ge::Format> formats(dtypes.size(), ge::FORMAT_ND);
    Input("x").ParamType(REQUIRED).DataType(dtypes).Format(formats);
    Output("y").ParamType(REQUIRED).DataType(dtypes).Format(formats);
    Attr("scale").AttrType(OPTIONAL).Float(1);
    AICore().AddConfig("ascend910b").AddConfig("ascend910_93").AddConfig("ascend950");
  }
};

OP_ADD(Swish);

}  // namespace ops
