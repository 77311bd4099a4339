"""The OpenAPI document, and the page that is made from it."""

import os
import subprocess

import jsonschema
import pytest
from axe_playwright_python.sync_playwright import Axe
from openapi_spec_validator import OpenAPIV31SpecValidator

from boards.api import examples, schemas
from boards.api.urls import ROUTES
from tests.api.client import ok, unique


@pytest.fixture(scope="module")
def document(stranger):
    return ok(stranger.send("GET", "/openapi.json"))


@pytest.fixture(scope="module")
def operations(document):
    return {
        (method.upper(), path): one for path, methods in document["paths"].items() for method, one in methods.items()
    }


def test_the_document_is_valid_and_describes_every_route(document, operations):
    OpenAPIV31SpecValidator(document).validate()
    assert operations.keys() == {(route.method, route.path) for route in ROUTES}
    assert all(operation["summary"] for operation in operations.values())


def test_no_two_records_share_a_name(document):
    assert [name for name in document["components"]["schemas"] if not name.isidentifier()] == []


def test_the_glossary_speaks_only_of_fields_that_exist(document):
    records = document["components"]["schemas"] | schemas.of_records(route.query for route in ROUTES if route.query)
    fields = {key for name, record in records.items() for f in record["properties"] for key in (f, f"{name}.{f}")}
    assert schemas.glossary()["fields"].keys() <= fields
    assert schemas.glossary()["records"].keys() <= records.keys()


def test_every_sample_fits_its_schema(document):
    records = document["components"]["schemas"]
    for name in records:
        schema = {"$ref": schemas.REF.format(name=name)}
        jsonschema.validate(examples.value(schema, records), schema | {"components": document["components"]})


def test_the_pages_sample_requests_work(site, page, admin):
    page.goto(f"{site.url}/api/v1/docs")
    slug, player = unique("sample"), unique("sample")
    environment = os.environ | {"KEY": admin.credential, "no_proxy": "*"}
    writes = ["put_board", "put_contest", "put_entrants", "put_player", "put_players", "post_score", "post_scores"]
    for operation in [*writes, "create_token", "get_board", "list_scores", "get_top", "get_prospect", "erase_player"]:
        sample = page.inner_text(f"#{operation} .request").replace("high-scores", slug).replace("p-1042", player)
        done = subprocess.run(
            ["sh", "-c", f"{page.inner_text('#base')}; {sample} --fail-with-body"], env=environment, capture_output=True
        )
        assert done.returncode == 0, (operation, done.stdout)


@pytest.mark.parametrize(("width", "scheme"), [(360, "light"), (1280, "dark")])
def test_the_page_is_whole_self_contained_and_accessible(site, page, operations, width, scheme):
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    response = page.goto(f"{site.url}/api/v1/docs")

    assert "default-src 'self'" in response.headers["content-security-policy"]
    assert complaints == []
    assert all(url.startswith(site.url) for url in requests)
    ids = set(page.eval_on_selector_all("[id]", "all => all.map(one => one.id)"))
    assert {operation["operationId"] for operation in operations.values()} <= ids
    assert set(page.eval_on_selector_all("[href^='#']", "all => all.map(one => one.hash.slice(1))")) <= ids
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    findings = Axe().run(page)
    assert findings.violations_count == 0, findings.generate_snapshot()
