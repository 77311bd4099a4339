from django.urls import path

from boards.console import webhook_views as views
from boards.models.consumers import Webhook

ALL = "games/<slug:game>/webhooks/"
ONE = f"{ALL}<int:id>/"

urlpatterns = [
    path(ALL, views.listing, name="webhooks"),
    path(f"{ALL}new/", views.new, {"format": Webhook.Format.STANDARD}, name="new-webhook"),
    path(f"{ALL}discord/", views.new, {"format": Webhook.Format.DISCORD}, name="new-discord-webhook"),
    path(ONE, views.detail, name="webhook"),
    path(f"{ONE}test/", views.test, name="test-webhook"),
    path(f"{ONE}pause/", views.pause, name="pause-webhook"),
    path(f"{ONE}resume/", views.resume, name="resume-webhook"),
    path(f"{ONE}delete/", views.delete, name="delete-webhook"),
    path(f"{ONE}resend/", views.resend, name="resend-failed"),
    path(f"{ONE}resend/<int:delivery>/", views.resend, name="resend-delivery"),
]
