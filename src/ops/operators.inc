// The operator table. A row NAME needs a definition `kNAME` with its aclnnNAMEGetWorkspaceSize,
// and a kernel `NativeNAME`; the second phase, `foothill info` and the tests follow from the row.
// An Ascend C kernel, if it has one, is `kAicoreNAME`.
FOOTHILL_OPERATOR(HansDecode)
FOOTHILL_OPERATOR(HansEncode)
FOOTHILL_OPERATOR(HardShrink)
FOOTHILL_OPERATOR(Hardshrink)
FOOTHILL_OPERATOR(Sigmoid)
FOOTHILL_OPERATOR(Swish)
