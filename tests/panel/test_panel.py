"""The panel in a real Chromium."""

import shutil
import time

import pytest
from playwright.async_api import async_playwright, expect

from support.things import Plug
from tonttu.api import credentials
from tonttu.ports.web import Command
from tonttu.storage.database import Database
from tonttu.testing import eventually, free_port
from tonttu.testing.model import chunk

PEOPLE = "people: {mia: {name: Mia, role: owner}, ben: {role: child}, gus: {role: guest}}\n"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'

expect.set_options(timeout=30_000)


@pytest.fixture
async def visit():
    """`page = await visit(hub, person)` follows a login link. An error on the page fails."""
    errors, requests = [], []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET
        )

        async def sign_in(hub, person="mia"):
            code = await hub.scope.require(Database).write(
                lambda db: credentials.issue_link(db, person, time.time())
            )
            page = await browser.new_page()
            page.on("pageerror", lambda error: errors.append(error.message))
            page.on("console", lambda line: "Security" in line.text and errors.append(line.text))
            page.on("request", lambda request: requests.append(request.url))
            await page.goto(credentials.link_url(hub.url, code))
            await expect(page.get_by_role("log")).to_be_attached()
            return page

        yield sign_in
        await browser.close()
    assert errors == []
    assert [url for url in requests if not url.startswith("http://127.0.0.1:")] == []


async def test_entities_are_live_by_area_and_outlast_a_restart(start_hub, visit):
    base = f"{PEOPLE}http: {{server_host: 127.0.0.1, server_port: {free_port()}}}\n"
    hub = await start_hub(f"{base}demo:")
    page = await visit(hub)
    light = page.get_by_role("region", name="Demo kitchen").get_by_role(
        "switch", name="Kitchen light"
    )
    await light.click()
    await expect(light).to_be_checked()
    await page.get_by_role("slider", name="Kitchen light").fill("40")
    await eventually(lambda: hub.get("light.demo_kitchen").attributes["brightness"] == 40)
    await hub.call("light.turn_off", {"entity_id": "light.demo_kitchen"})
    await expect(light).not_to_be_checked()

    hub.scope.add_entity(Plug(MARKUP, area="书房"))
    await expect(page.get_by_role("region", name="书房")).to_contain_text(MARKUP)
    await expect(page.get_by_role("list", name="Notices")).to_contain_text("'demo:'")

    await hub.stop()
    await expect(page.get_by_role("alert")).to_contain_text("Trying to reach")
    hub.write("configuration.yaml", f"{base}input_boolean: {{guests: {{name: Guests}}}}")
    await hub.start()
    await expect(page.get_by_role("switch", name="Guests")).to_be_visible()
    await expect(light).to_have_count(0)

    hub.write("configuration.yaml", f"{base}tonttu: {{language: zh-CN}}\nhistroy:")
    await page.get_by_role("button", name="Reload settings").click()
    await expect(page.get_by_role("list", name="通知")).to_contain_text("Did you mean 'history'")
    await page.get_by_role("button", name="退出登录").click()
    await page.wait_for_url("**/login")
    assert (await page.request.get(f"{hub.url}/panel/main.js")).status == 401


async def test_the_chat_streams_and_shows_text_as_text(start_hub, visit, model):
    hub = await start_hub(f"{PEOPLE}{model.yaml}agent:\ndemo:")
    page = await visit(hub)
    log = page.get_by_role("log")

    async def ask(text):
        await page.get_by_role("textbox").fill(text)
        await page.keyboard.press("Enter")

    await ask("turn on the floor lamp")
    await expect(page.get_by_role("switch", name="Floor lamp")).to_be_checked()
    await expect(log).to_have_attribute("aria-busy", "false")
    assert model.requests == []

    model.hang(f"Once upon {MARKUP} a time")
    await ask("Why is the sky blue?")
    await expect(log).to_contain_text(f"Once upon {MARKUP} a time")
    await page.reload()
    await expect(log).to_contain_text(f"Once upon {MARKUP} a time")
    await expect(log.get_by_text("turn on the floor lamp")).to_have_count(1)
    assert model.streaming == 1
    await page.get_by_role("button", name="Stop", exact=True).click()
    await eventually(lambda: model.streaming == 0)

    model.say("Because of the air.")
    model.say("The sky")
    await ask("And briefly?")
    await expect(log).to_contain_text("Because of the air.")
    assert "turn on the floor lamp" in str(model.requests[1]["messages"])

    await eventually(lambda: len(model.requests) == 3)  # the title has been asked for
    files = page.locator("[type=file]")
    await files.set_input_files({"name": "empty.txt", "mimeType": "text/plain", "buffer": b""})
    await expect(page.get_by_role("alert")).to_contain_text("empty.txt: An attachment cannot be")
    await files.set_input_files({"name": "猫.png", "mimeType": "image/png", "buffer": b"png"})
    await expect(page.get_by_role("button", name="猫.png")).to_be_visible()
    model.stream(chunk(reasoning_content="It has whiskers."), chunk("stop", content="A cat."))
    await ask("Who is this?")
    await log.get_by_text("Reasoning").click()
    await expect(log.get_by_text("It has whiskers.")).to_be_visible()
    await expect(log.get_by_role("link", name="猫.png")).to_be_visible()
    await expect(log).to_contain_text("A cat.")
    assert "data:image/png;base64,cG5n" in str(model.requests[-1])

    chooser = page.get_by_role("combobox", name="Conversations")
    await chooser.select_option(label="New conversation")
    await expect(log).not_to_contain_text("Because of the air.")
    await chooser.select_option(index=1)
    await expect(log).to_contain_text("Because of the air.")
    page.once("dialog", lambda dialog: dialog.accept())
    await page.get_by_role("button", name="Delete").click()
    await expect(chooser).to_have_count(0)
    await expect(log).not_to_contain_text("Because of the air.")


async def test_each_role_sees_its_own_share(start_hub, visit):
    hub = await start_hub(f"{PEOPLE}demo:")
    page = childs = await visit(hub, "ben")
    await page.get_by_role("button", name="Unlock: Front door").click()
    await expect(page.get_by_role("alert")).to_contain_text("approval")
    assert hub.state("lock.demo_front_door") == "locked"
    await expect(page.get_by_role("button", name="Reload settings")).to_have_count(0)

    page = await visit(hub, "gus")
    await expect(page.get_by_role("switch")).to_have_count(0)

    accepted = []
    need = {"key": "key", "label": "Encryption key", "secret": True}
    find = {"id": "f", "integration": "esphome", "title": "Desk", "host": "h", "needs": [need]}

    def inbox(message):
        message.subscribe()
        message.send({"finds": [find]})

    hub.scope.provide(Command, Command("discovery/subscribe", inbox))
    hub.scope.provide(Command, Command("discovery/accept", lambda m: accepted.append(m.data), dict))
    page = await visit(hub)
    requests = page.get_by_role("region", name="Waiting for approval")
    await expect(requests).to_contain_text("asks to unlock Front door.")
    await requests.get_by_role("button", name="Refuse").click()
    await expect(requests).to_have_count(0)
    assert hub.state("lock.demo_front_door") == "locked"
    await childs.get_by_role("button", name="Unlock: Front door").click()
    await requests.get_by_role("button", name="Approve").click()
    await eventually(lambda: hub.state("lock.demo_front_door") == "unlocked")

    await page.get_by_label("Encryption key").fill("abc")
    await page.get_by_role("button", name="Accept").click()
    assert await eventually(lambda: accepted) == [{"find_id": "f", "values": {"key": "abc"}}]
