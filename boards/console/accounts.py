"""Signing in, changing a password, and joining a game by invitation."""

from typing import Any

from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, UserCreationForm
from django.contrib.auth.views import LoginView
from django.http import HttpResponse
from django.urls import reverse

from boards.console.access import Request, roles_of, shows_refusals, user_view
from boards.console.forms import posted, reporting
from boards.console.responses import done, page
from boards.ledger import members, sign_ins

USERNAME = 150


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {"invalid_login": "That user name or password is not right."}

    def clean(self) -> dict[str, Any]:
        if self.request and not self.errors:
            caller = self.cleaned_data["username"][:USERNAME], self.request.META.get("REMOTE_ADDR", "")
            with reporting(self):
                sign_ins.attempt(*caller)
                super().clean()
                sign_ins.succeeded(*caller)
                self.request.session.clear_expired()
        return self.cleaned_data


sign_in = LoginView.as_view(template_name="console/sign_in.html", authentication_form=SignInForm)


@user_view
def password(request: Request) -> HttpResponse:
    form = PasswordChangeForm(request.user, posted(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        return done(
            request, "Your password is changed, and your other devices are signed out.", reverse("console:home")
        )
    return page(
        request, "form", title="Change password", form=form, button="Change password", back=reverse("console:home")
    )


@shows_refusals
def join(request: Request, token: str) -> HttpResponse:
    invitation, signed_in = members.find_invitation(token), request.user.is_authenticated
    game = invitation.game
    # An owner who tries out their own link must not use it up.
    needless = signed_in and roles_of(request.user).get(game.id, 0) >= invitation.role
    form = None if signed_in else UserCreationForm(posted(request))
    if request.method == "POST" and not needless and (form is None or form.is_valid()):
        user = form.save(commit=False) if form else request.user
        members.accept(token, user)
        login(request, user)
        return done(request, f"Welcome to {game.title}.", reverse("console:game", args=[game.slug]))
    return page(request, "join", invitation=invitation, form=form, needless=needless)
