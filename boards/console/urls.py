from django.contrib.auth.views import LogoutView
from django.urls import include, path

from boards.console import (
    accounts,
    boards,
    contests,
    entry,
    games,
    keys,
    periods,
    players,
    results,
    review,
    standings,
    team,
)

of_game = [
    path("", games.overview, name="game"),
    path("audit/", games.audit_log, name="audit"),
    path("new-board/", boards.presets, name="presets"),
    path("new-board/<slug:preset>/", boards.new, name="new-board"),
    path("players/", players.listing, name="players"),
    path("players/one/", players.show, name="player"),
    path("players/one/rename/", players.rename, name="rename"),
    path("players/one/ban/", players.ban, name="ban"),
    path("players/one/unban/", players.unban, name="unban"),
    path("players/one/erase/", players.erase, name="erase"),
    path("keys/", keys.listing, name="keys"),
    path("keys/<int:id>/revoke/", keys.revoke, name="revoke-key"),
    path("team/", team.listing, name="members"),
    path("team/<int:id>/role/", team.change, name="change-member"),
    path("team/<int:id>/remove/", team.remove, name="remove-member"),
    path("team/invitations/<int:id>/withdraw/", team.withdraw, name="withdraw-invitation"),
]
of_board = [
    path("", standings.table, name="board"),
    path("enter/", entry.enter, name="enter"),
    path("history/", results.browse, name="history"),
    path("history/<slug:id>/void/", results.void, name="void"),
    path("history/<slug:id>/restore/", results.restore, name="restore"),
    path("review/", review.queue, name="review"),
    path("review/<slug:id>/approve/", review.approve, name="approve"),
    path("anti-cheat/", review.rules, name="anti-cheat"),
    path("settings/", boards.settings, name="settings"),
    path("settings/delete/", boards.delete, name="delete-board"),
    path("periods/", periods.timeline, name="periods"),
    path("periods/new/", contests.new, name="new-contest"),
    path("periods/<slug:key>/edit/", contests.edit, name="edit-contest"),
    path("periods/<slug:key>/entrants/", contests.entrants, name="entrants"),
    path("periods/<slug:key>/entrants/remove/", contests.remove_entrant, name="remove-entrant"),
    path("periods/<slug:key>/freeze/", periods.freeze, name="freeze"),
    path("periods/<slug:key>/reveal/", periods.reveal, name="reveal"),
    path("periods/<slug:key>/end/", periods.end, name="end-contest"),
    path("periods/<slug:key>/reopen/", periods.reopen, name="reopen"),
    path("periods/<slug:key>/delete/", periods.delete, name="delete-contest"),
]

app_name = "console"
urlpatterns = [
    path("", games.home, name="home"),
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("password/", accounts.password, name="password"),
    path("join/<slug:token>/", accounts.join, name="join"),
    path("new-game/", games.new, name="new-game"),
    path("games/<slug:game>/", include(of_game)),
    path("boards/<slug:board>/", include(of_board)),
    path("", include("boards.console.import_urls")),
    path("", include("boards.console.webhook_urls")),
    path("<path:rest>/", games.missing, name="missing"),
]
