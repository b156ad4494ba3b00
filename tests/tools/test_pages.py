"""Reading pages, and the guard. Every address here is a server of the test's own."""

import socket
import subprocess

import aiohttp
import pytest

from support.documents import pdf
from support.mosquitto import program
from support.site import running_site
from tonttu.integration import ActionError, Role
from tonttu.net.download import NotPublic, download
from tonttu.net.guard import destination, is_public

ALLOWED = "web_page: {allow: 127.0.0.1, portion: 100}"


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """The only DNS there is: each look-up of a name takes the next of its lists of addresses."""
    answers = {}

    class Resolver(aiohttp.ThreadedResolver):
        async def resolve(self, host, port=0, family=0):
            if not answers.get(host):
                raise socket.gaierror(socket.EAI_NONAME, "no such name")
            fixed = {"hostname": host, "port": port, "family": socket.AF_INET}
            return [{**fixed, "host": one, "proto": 0, "flags": 0} for one in answers[host].pop(0)]

    monkeypatch.setattr("aiohttp.connector.DefaultResolver", Resolver)
    return answers


@pytest.fixture
async def private():
    async with running_site("127.0.0.2") as running:
        running.serve("/", text="The router's settings")
        yield running


async def test_a_page_is_read_in_portions_after_a_redirect(start_hub, site):
    page = f"<title>桑拿</title><p><a href=b>Next</a><p>{'热' * 100}<p>The end."
    site.redirect("/short", "/wiki/a")
    site.serve("/wiki/a", body=page.encode("gbk"), content_type="text/html", charset="gb2312")
    hub = await start_hub(ALLOWED)
    first = await hub.call("web_page.read", {"url": f"{site.url}/short"})
    rest = await hub.call("web_page.read", {"url": f"{site.url}/short", "start": 100})
    assert (first["next_start"], rest.keys()) == (100, {"text"})
    whole = f"# 桑拿\n\n[Next]({site.url}/wiki/b)\n\n{'热' * 100}\n\nThe end."
    assert first["text"] + rest["text"] == whole
    assert hub.kernel.actions.get("web_page.read").outside_text


async def test_a_document_at_an_address_is_read(start_hub, site):
    site.serve("/manual", body=pdf("Safety. " * 30, "Error E18: clean the pump."))
    hub = await start_hub(ALLOWED)
    result = await hub.call("web_page.read", {"url": f"{site.url}/manual", "find": "error e18"})
    assert result["text"].endswith("## Page 2 of 2\nError E18: clean the pump.\n\n")


async def test_each_failure_names_its_cause(start_hub, site):
    site.redirect("/loop", "/loop")
    site.redirect("/file", "file:///nothing")
    site.serve("/huge", body=bytes(21 << 20))
    site.serve("/cut", body=pdf("One")[:200])
    hub = await start_hub(ALLOWED)
    for url, cause in {
        f"{site.url}/missing": "answered 404 Not Found",
        f"{site.url}/loop": "TooManyRedirects",
        f"{site.url}/file": "not a valid http",
        f"{site.url}/huge": "over 20 MiB",
        f"{site.url}/cut": "damaged",
        "http://unknown.test/": "no such name",
        "file:///nothing": "starts with http",
    }.items():
        with pytest.raises(ActionError, match=cause):
            await hub.call("web_page.read", {"url": url})
    with pytest.raises(ActionError, match="may not use"):
        await hub.call("web_page.read", {"url": site.url}, Role.CHILD)


async def test_a_private_address_is_refused_however_it_is_reached(start_hub, site, private, names):
    hub = await start_hub(ALLOWED)
    names["router.test"] = [["127.0.0.2"], ["127.0.0.2", "127.0.0.2"]]
    for host in ("127.0.0.2", "[::ffff:127.0.0.2]", "127.0.0.1@127.0.0.2", "router.test"):
        url = f"http://{host}:{private.port}/"
        site.redirect("/away", url)
        for address in (url, f"{site.url}/away"):
            with pytest.raises(NotPublic, match=r"a private address\. The owner can list it"):
                await hub.call("web_page.read", {"url": address})
    for host in ("2130706434", "127.2"):
        with pytest.raises(ActionError, match="not a valid"):
            await hub.call("web_page.read", {"url": f"http://{host}:{private.port}/"})
    assert not private.requests


async def test_a_name_that_changes_its_address_is_judged_anew(start_hub, site, private, names):
    hub = await start_hub(ALLOWED)
    names["fickle.test"] = [["127.0.0.1"], ["127.0.0.2"]]
    site.redirect("/", f"http://fickle.test:{private.port}/")
    with pytest.raises(NotPublic):
        await hub.call("web_page.read", {"url": f"http://fickle.test:{site.port}/"})
    assert (len(site.requests), private.requests) == (1, [])


async def test_nothing_private_is_allowed_by_default_nor_through_a_proxy(
    start_hub, site, private, monkeypatch
):
    monkeypatch.setenv("http_proxy", site.url)
    monkeypatch.setenv("no_proxy", "")
    hub = await start_hub("web_page:")
    with pytest.raises(NotPublic):
        await hub.call("web_page.read", {"url": private.url})
    assert private.requests == site.requests == []


@pytest.mark.netns
async def test_a_public_address_is_read_unless_it_is_on_the_hubs_own_link():
    """In the namespace, which leads nowhere, these addresses are loopback's."""
    for command in ("route add local 100.128.0.1 dev lo", "address add 100.129.0.1/24 dev lo"):
        subprocess.run([program("ip"), *command.split()], check=True)
    async with (
        running_site("100.128.0.1") as public,
        running_site("100.129.0.7") as neighbour,
        running_site() as private,
    ):
        public.serve("/", text="Hello")
        assert (await download(public.url, 100, 30, public_or=())).content == b"Hello"
        for inside in (neighbour, private):
            public.redirect("/", inside.url)
            with pytest.raises(NotPublic):
                await download(public.url, 100, 30, public_or=())
            assert not inside.requests


def test_which_addresses_are_public():
    """Arithmetic alone: nothing connects."""
    private = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.16.0.1 192.0.0.64 192.168.1.1
        198.18.0.1 224.0.0.251 240.0.0.1 255.255.255.255 :: ::1 ::10.1.2.3 ::ffff:10.1.2.3
        64:ff9b::10.1.2.3 64:ff9b:1::1 2001::1 2002:a01:203:: fd00::1 fe80::1%1 fec0::1 ff0e::1"""
    public = "100.128.0.1 172.32.0.1 2a00::1 ::ffff:100.128.0.1 64:ff9b::100.128.0.1"
    judged = [one for one in f"{private} {public}".split() if is_public(destination(one))]
    assert judged == public.split()
