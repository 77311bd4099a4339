"""A signed-in user of the console, through Django's test client."""

import re
from html import unescape
from uuid import uuid4

from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from boards.models import AuditRecord
from boards.models.members import Member


def url(name, *parts, **query):
    """A game or a board stands for its slug."""
    return reverse(f"console:{name}", args=[getattr(part, "slug", part) for part in parts], query=query or None)


def text(response):
    return unescape(response.content.decode())


def last_audit():
    record = AuditRecord.objects.latest("id")
    return record.actor, record.action, record.reason


class Desk(Client):
    def __init__(self, game=None, role=None, **user):
        super().__init__()
        self.user = User.objects.create_user(f"user-{uuid4().hex[:8]}", **user)
        self.name = self.user.username
        if role:
            self.member = Member.objects.create(game_id=game.id, user=self.user, role=role)
        self.force_login(self.user)

    def read(self, address):
        response = self.get(address)
        assert response.status_code == 200
        return text(response)

    def shown(self, address):
        """What a browser would send for the page's form if nobody touched it."""
        values, response = {}, self.get(address)
        for field in response.context["form"]:
            value = field.value()
            if field.widget_type == "datetime":
                value = re.search(rf'name="{field.name}"(?: value="(.*?)")?', text(response))[1]
            if value is not None and value is not False and not field.field.disabled:
                values[field.name] = value
        return values

    def fill(self, address, changes=None, **more):
        return self.post(address, self.shown(address) | (changes or {}) | more)

    def submit(self, address, changes=None, **more):
        """Fill in a form that must be accepted, and return the page that follows."""
        response = self.fill(address, changes, **more)
        assert response.status_code == 302, response.context["form"].errors
        return text(self.get(response.url, follow=True))

    def refused(self, address, changes=None, **more):
        response = self.fill(address, changes, **more)
        assert response.status_code == 200
        return {name: errors[0] for name, errors in response.context["form"].errors.items()}
