from datetime import timedelta

from django.contrib.auth.models import User
from django.test import Client

from boards.ledger import members, sign_ins
from boards.models.members import Member, Role
from tests.console.desk import Desk, last_audit, text, url
from tests.core.driver import Game

PASSWORD = "a long and unusual phrase"
NEWCOMER = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}


def sign_in(name, password, address="192.0.2.1"):
    return Client().post(url("sign-in"), {"username": name, "password": password}, REMOTE_ADDR=address)


def invite(owner, game, role):
    return owner.fill(url("members", game), role=role.value).context["link"]


def test_guessing_stops_even_the_right_password_until_the_window_has_passed(game, clock):
    name = Desk(password=PASSWORD).name
    for _ in range(sign_ins.PER_NAME_AND_ADDRESS):
        assert "is not right" in text(sign_in(name, "wrong"))
    assert "Too many wrong passwords" in text(sign_in(name, PASSWORD))
    assert sign_in(name, PASSWORD, address="192.0.2.2").status_code == 302
    clock.shift(timedelta(minutes=sign_ins.WINDOW_MINUTES, seconds=1))
    assert sign_in(name, PASSWORD).status_code == 302


def test_guesses_spread_over_names_or_addresses_are_limited_too(game, monkeypatch):
    monkeypatch.setattr(sign_ins, "PER_ADDRESS", 3)
    monkeypatch.setattr(sign_ins, "PER_NAME", 3)
    assert ["Too many" in text(sign_in(f"name{n}", "x")) for n in range(4)] == [False, False, False, True]
    assert ["Too many" in text(sign_in("one", "x", f"192.0.2.{n}")) for n in range(5, 9)] == [False, False, False, True]


def test_signing_in_often_is_not_guessing(game):
    name = Desk(password=PASSWORD).name
    assert {sign_in(name, PASSWORD).status_code for _ in range(sign_ins.PER_NAME_AND_ADDRESS + 2)} == {302}


def test_a_new_password_signs_out_other_devices(game):
    desk, other = Desk(password="old"), Client()
    other.force_login(desk.user)
    desk.submit(url("password"), old_password="old", new_password1=PASSWORD, new_password2=PASSWORD)
    assert desk.get(url("home")).status_code == 200
    assert other.get(url("home")).url.startswith(url("sign-in"))
    assert sign_in(desk.name, PASSWORD).status_code == 302


def test_an_invitation_makes_one_account(game, owner):
    link, guest = invite(owner, game, Role.SCOREKEEPER), Client()
    assert guest.post(link, NEWCOMER | {"password1": "password", "password2": "password"}).status_code == 200
    assert guest.post(link, NEWCOMER).url == url("game", game)
    assert guest.get(url("game", game)).status_code == 200
    assert Member.objects.get(user__username="newcomer").role == Role.SCOREKEEPER
    assert last_audit() == ("newcomer", "member.joined", "")
    assert Client().post(link, NEWCOMER | {"username": "second"}).status_code == 404
    assert not User.objects.filter(username="second").exists()


def test_an_invitation_raises_a_role_and_is_not_used_up_by_its_sender(game, owner, scorekeeper):
    link = invite(owner, game, Role.ADMIN)
    assert "already have this role" in text(owner.post(link))
    scorekeeper.post(link)
    assert dict(Member.objects.values_list("user", "role")) == {
        owner.user.id: Role.OWNER,
        scorekeeper.user.id: Role.ADMIN,
    }


def test_an_invitation_expires_or_is_withdrawn(game, owner, clock):
    expiring, withdrawn = (invite(owner, game, Role.ADMIN) for _ in range(2))
    owner.post(url("withdraw-invitation", game, owner.get(url("members", game)).context["invitations"][0].id))
    assert [Client().get(link).status_code for link in (expiring, withdrawn)] == [200, 404]
    clock.shift(timedelta(days=members.INVITATION_DAYS))
    assert Client().get(expiring).status_code == 404


def test_a_removed_owner_loses_the_game_and_their_links(game, owner):
    other = Desk(game, Role.OWNER)
    link = invite(other, game, Role.OWNER)
    owner.submit(url("remove-member", game, other.member.id))
    assert other.get(url("game", game)).status_code == 404
    assert other.post(link).status_code == 404


def test_the_only_owner_stays_until_there_is_another(game, owner, admin):
    assert "only owner" in owner.refused(url("remove-member", game, owner.member.id))["__all__"]
    assert "only owner" in owner.refused(url("change-member", game, owner.member.id), role=2)["__all__"]
    owner.submit(url("change-member", game, admin.member.id), role=3)
    owner.submit(url("change-member", game, owner.member.id), role=2)
    assert [desk.get(url("members", game)).status_code for desk in (owner, admin)] == [403, 200]


def test_only_a_superuser_sees_every_game_and_adds_one(game, admin):
    other, root = Game(), Desk(is_superuser=True)
    assert admin.get(url("home")).url == url("game", game)
    assert other.slug in root.read(url("home")) and game.slug in root.read(url("home"))
    assert admin.post(url("new-game"), {"title": "Mine", "game": "mine"}).status_code == 403
    assert "Chess club is ready" in root.submit(url("new-game"), title="Chess club", game="chess")
    assert "taken" in root.refused(url("new-game"), title="Again", game="chess")["game"]
