"""Limits how often a password can be guessed."""

from datetime import timedelta

from django.utils import timezone

from boards.models.members import SignInAttempt
from boards.rules.errors import RateLimited

WINDOW_MINUTES = 15
# The tightest limit is per name and address, so that one stranger cannot lock an organiser out.
PER_NAME_AND_ADDRESS = 10
PER_ADDRESS = 50
PER_NAME = 100


def attempt(username: str, address: str) -> None:
    """Call before checking a password. The try is stored first, so that parallel guesses count each other."""
    recent = SignInAttempt.objects
    recent.filter(at__lt=timezone.now() - timedelta(minutes=WINDOW_MINUTES)).delete()
    this = recent.create(username=username, address=address)
    if (
        recent.filter(username=username, address=address).count() > PER_NAME_AND_ADDRESS
        or recent.filter(address=address).count() > PER_ADDRESS
        or recent.filter(username=username).count() > PER_NAME
    ):
        this.delete()
        raise RateLimited(f"too many wrong passwords; try again in {WINDOW_MINUTES} minutes")


def succeeded(username: str, address: str) -> None:
    SignInAttempt.objects.filter(username=username, address=address).delete()
