"""Taking a model file apart, and putting it together again with checksums that fit."""

import hashlib
import json
import zipfile


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name != "checksums.json"}


def forged(path, members, method=zipfile.ZIP_STORED):
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in members.items()}
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in {**members, "checksums.json": json.dumps(checksums)}.items():
            archive.writestr(name, content)
    return path


def edited(source, path, name, change):
    """A copy of the model, after `change` has been at the parsed JSON of one member."""
    members = members_of(source)
    change(values := json.loads(members[name]))
    return forged(path, {**members, name: json.dumps(values).encode()})
