import subprocess
import sys
from pathlib import Path


def test_ddp_and_fsdp_on_two_ranks_match_one_process_and_resume(tmp_path):
    script = Path(__file__).with_name("two_ranks.py")
    ranks = [subprocess.Popen([sys.executable, script, rank, tmp_path / "store"]) for rank in "01"]
    try:
        assert [rank.wait(300) for rank in ranks] == [0, 0]
    finally:
        for rank in ranks:
            rank.kill()
