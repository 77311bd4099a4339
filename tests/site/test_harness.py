import asyncio

from django.contrib.auth.models import User
from playwright.sync_api import expect


def test_the_browser_leaves_the_orm_and_asyncio_usable(page, db):
    page.set_content("<button onclick='console.log(7)'>Go</button>")
    with page.expect_console_message() as message:
        page.click("button")
    expect(page.locator("button")).to_have_text("Go")

    assert message.value.text == "7"
    assert User.objects.count() == 0
    assert asyncio.run(asyncio.sleep(0, "ran")) == "ran"
