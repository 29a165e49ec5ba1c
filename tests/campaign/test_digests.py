import hashlib

from cowsim.campaign import digests


def test_the_kernels_digest_is_kept_until_it_is_rebuilt(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(digests, "_SETTLED_SECONDS", -1)
    reads, read = [], digests._read_digest
    monkeypatch.setattr(digests, "_read_digest", lambda path: reads.append(path) or read(path))
    kernel = tmp_path / "cowsim-kernel"
    for content in (b"one", b"another"):
        kernel.write_bytes(content)
        for _command in range(2):
            digests._settled_digest.cache_clear()
            assert digests.file_digest(kernel) == hashlib.sha256(content).hexdigest()
    assert len(reads) == 2
