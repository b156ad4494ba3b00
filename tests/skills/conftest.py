"""Skills, archives and a catalogue, all made here."""

import hashlib
import io
import tarfile
import zipfile

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from tonttu.skills.catalogue import FORMAT, INDEX


class Make:
    @staticmethod
    def main(name="sauna", description="Heat the sauna.", more="", body="Light the stove."):
        return f"---\nname: {name}\ndescription: {description}\n{more}\n---\n{body}\n"

    @staticmethod
    def tar(files, mode="w:gz"):
        """A value is a text, or the fields of a special entry."""
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode=mode) as archive:
            for name, value in files.items():
                member = tarfile.TarInfo(name)
                fields, content = (value, b"") if isinstance(value, dict) else ({}, value.encode())
                for key, field in {"size": len(content), **fields}.items():
                    setattr(member, key, field)
                archive.addfile(member, io.BytesIO(content))
        return packed.getvalue()

    @staticmethod
    def zip(files, method=zipfile.ZIP_DEFLATED):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", method) as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        return packed.getvalue()


@pytest.fixture
def make():
    return Make


@pytest.fixture
async def site():
    """`site.publish(name, content)` lists a skill, and returns its entry."""
    files, entries = {}, {}

    async def serve(request):
        if request.path == INDEX:
            return web.json_response({"$schema": FORMAT, "skills": [7, *entries.values()]})
        return web.Response(body=files[request.path.rpartition("/")[2]])

    def publish(name, content, kind="archive"):
        files[name] = content
        digest = f"sha256:{hashlib.sha256(content).hexdigest()}"
        about = {"name": name, "description": f"All about {name}.", "type": kind}
        entries[name] = about | {"url": name, "digest": digest}
        return entries[name]

    app = web.Application()
    app.router.add_get("/{path:.*}", serve)
    async with TestServer(app, host="127.0.0.1") as server:
        server.publish, server.files = publish, files
        server.address = f"http://127.0.0.1:{server.port}"
        server.yaml = f"skills: {{catalogues: ['{server.address}']}}\n"
        yield server
