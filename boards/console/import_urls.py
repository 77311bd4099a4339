from django.urls import path

from boards.console import import_views as views

urlpatterns = [
    path("games/<slug:game>/imports/", views.listing, name="imports"),
    path("games/<slug:game>/imports/<int:id>/", views.show, name="import"),
    path("games/<slug:game>/imports/<int:id>/discard/", views.discard, name="discard-import"),
    path("games/<slug:game>/imports/<int:id>/undo/", views.undo, name="undo-import"),
    path("boards/<slug:board>/download/", views.download, name="download"),
]
