"""The kind of drive that a file is on. SQLite needs locks and shared memory that only a local disk is sure to give."""

import os
import re
from pathlib import Path

MOUNTS = Path("/proc/self/mounts")

LOCAL = re.compile(
    r"ext[234]|xfs|btrfs|zfs|f2fs|bcachefs|jfs|reiserfs|nilfs2|ubifs|ntfs3?|exfat|vfat|hfsplus"
    r"|overlay|fuseblk|fuse\.fuse-overlayfs"
)
NETWORK = re.compile(
    r"nfs.*|cifs|smb.*|afs|coda|ncpfs|davfs"
    r"|gfs2?|ocfs2|gpfs|ceph|glusterfs|lustre|beegfs|pvfs2|panfs|wekafs|acfs|cvfs"  # in a cluster
    r"|fuse\.(sshfs|gvfs.*|kio-fuse|smbnetfs|curlftpfs|rclone|s3fs|gcsfuse|blobfuse2?|glusterfs|ceph.*|juicefs)"
)
DOUBTFUL = re.compile(
    r"virtiofs|9p|drvfs|vboxsf|vmhgfs|prl_fs|hostfs|fakeowner"  # lent by the host of a virtual machine
    r"|fuse(\..*)?"  # served by a program, which may keep the file anywhere
)


def file_system(path: Path) -> str:
    """Where the system lists its mounts as Linux does."""
    try:
        mounts = [line.split(b" ") for line in MOUNTS.read_bytes().splitlines()]
    except OSError:
        return ""
    kinds = {_unescaped(place): kind.decode(errors="replace") for _, place, kind, *_ in mounts}
    return next((kinds[place] for place in map(str, (path, *path.parents)) if place in kinds), "")


def _unescaped(place: bytes) -> str:
    return os.fsdecode(re.sub(rb"\\([0-3][0-7]{2})", lambda octal: bytes([int(octal[1], 8)]), place))
