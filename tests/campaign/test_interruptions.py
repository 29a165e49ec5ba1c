"""After any interruption, the same command runs only the unfinished runs, and the tables match."""

import errno
import os
import resource
import shutil
import signal
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from support import COWSIM, cowsim


def assert_resumes(sweep, undisturbed, missing):
    assert sweep.finished() == 6 - len(missing)
    assert sweep.tables().items() <= undisturbed.items(), "a file is half-written"
    sweep.started()
    sweep.run().check()
    assert sweep.started() == missing
    assert sweep.tables() == undisturbed
    assert not list((sweep.out / ".cache" / "scratch").iterdir())


@pytest.mark.parametrize(
    ("workers", "send", "number", "status", "missing"),
    [
        pytest.param(1, os.killpg, signal.SIGINT, 130, [3, 4, 5], id="Ctrl-C, one worker"),
        pytest.param(2, os.killpg, signal.SIGINT, 130, [3], id="Ctrl-C"),
        pytest.param(2, os.kill, signal.SIGKILL, -signal.SIGKILL, [3], id="kill -9"),
        pytest.param(1, os.kill, signal.SIGTERM, -signal.SIGTERM, [3, 4, 5], id="kill"),
    ],
)
def test_a_signal(sweep, undisturbed, workers, send, number, status, missing):
    sweep.hold(3)
    with subprocess.Popen(
        [COWSIM, "run", sweep.ini, "--out", sweep.out, "-j", str(workers)],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # background jobs ignore it
    ) as command:
        try:
            sweep.held(3)
            sweep.wait_for(6 - len(missing))
            children = psutil.Process(command.pid).children(recursive=True)
            send(command.pid, number)
            _, stderr = command.communicate(timeout=60)
        finally:
            command.kill()
    assert command.returncode == status
    assert "Traceback" not in stderr
    assert ("repeat the command" in stderr) == (number == signal.SIGINT)
    for child in children:
        sweep.wait_for_end(child)
    assert_resumes(sweep, undisturbed, missing)


def test_a_lost_local_worker_is_replaced(sweep, undisturbed):
    sweep.before(3, "kill -KILL $PPID")
    sweep.run(workers=2).check()
    assert sweep.started().count(3) == 2
    assert sweep.tables() == undisturbed


def test_a_second_campaign_waits_for_the_folder_and_says_so(sweep, undisturbed, caplog):
    os.mkfifo(gate := sweep.notes / "gate")
    sweep.before(3, f'read line < "{gate}"')
    with ThreadPoolExecutor() as threads:
        first = threads.submit(sweep.run)
        with gate.open("w"):
            second = threads.submit(sweep.run)
            sweep.until(lambda: f"another command is using {sweep.out}; waiting" in caplog.text)
            assert sweep.finished() == 3
        assert first.result().files == second.result().files
    assert (first.result().simulated, second.result().reused) == (6, 6)
    assert sweep.tables() == undisturbed


def test_a_disk_that_fills_under_the_kernel(sweep, undisturbed):
    sweep.before(2, "trap '' XFSZ; ulimit -f 4")
    (failure,) = sweep.run().failures
    assert "cannot write" in str(failure)
    assert_resumes(sweep, undisturbed, [2])


@pytest.mark.parametrize(
    ("owner", "name", "missing"),
    [
        pytest.param(zipfile.ZipFile, "write", [0], id="storing"),
        pytest.param(shutil, "copyfileobj", [], id="publishing"),
    ],
)
def test_a_disk_that_fills_later(sweep, undisturbed, monkeypatch, owner, name, missing):
    original = getattr(owner, name)

    def fill_up(*arguments):
        original(*arguments)
        if name == "write" or isinstance(arguments[0], zipfile.ZipExtFile):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(owner, name, fill_up)
        (failure,) = sweep.run(runs="0").failures
    assert "No space left on device" in str(failure)
    assert not sweep.tables()
    sweep.started()
    sweep.run().check()
    assert sweep.started() == [*missing, 1, 2, 3, 4, 5]
    assert sweep.tables() == undisturbed


def test_the_command_on_a_full_disk_keeps_earlier_results(sweep, undisturbed):
    def allow_little():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    sweep.run(runs="0..2")
    done = cowsim("run", sweep.ini, "--out", sweep.out, "-j", 1, status=1, preexec_fn=allow_little)
    assert "3 of 6 runs failed" in done.stderr
    assert os.strerror(errno.EFBIG) in done.stderr
    assert_resumes(sweep, undisturbed, [3, 4, 5])


def test_ctrl_c_during_the_imports_ends_without_a_traceback(cli, monkeypatch):
    def interrupted(names):
        raise KeyboardInterrupt

    monkeypatch.setattr("cowsim.cli.build_app", interrupted)
    assert cli("simulate ring:4", status=130).err == ""
