from check_layers import complaints


def test_only_an_include_that_reaches_down_is_reported(tmp_path):
    files = {
        "src/base/good.h": '#include <vector>\n#include "acl/acl.h"',
        "src/plan/bad.cc": '#include "base/good.h"\n#include "ops/generated.h"',
        "src/ops/bad.h": '#include "../../tools/os/files.h"',
        "src/unknown/file.h": "",
        "tools/os/files.h": '#include "ops/bad.h"',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(complaints(tmp_path)) == [
        "src/ops/bad.h:1: src/ops must not include a header of tools/os",
        "src/plan/bad.cc:2: src/plan must not include a header of src/ops",
        "src/unknown/file.h: src/unknown has no place in the order of folders",
    ]
