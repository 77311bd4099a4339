import secrets

import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.functions.datetime
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import boards.models.base
import boards.models.consumers
import boards.models.results


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Board",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.TextField(null=True, unique=True)),
                ("rules", models.JSONField()),
                ("revision", models.TextField(default=boards.models.base.random_tag)),
                ("unscheduled_until", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Game",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.TextField(unique=True)),
                ("title", models.TextField()),
                ("is_demo", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ImportSecret",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("value", models.TextField(default=secrets.token_hex)),
            ],
        ),
        migrations.CreateModel(
            name="Period",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField()),
                ("schedule", models.TextField(blank=True)),
                ("title", models.TextField(blank=True)),
                ("starts_at", models.DateTimeField(null=True)),
                ("ends_at", models.DateTimeField(null=True)),
                ("freezes_at", models.DateTimeField(null=True)),
                ("attempts", models.IntegerField(null=True)),
                ("entrants_only", models.BooleanField(default=False)),
                ("max_entrants", models.IntegerField(null=True)),
                ("has_entrants", models.BooleanField(default=False)),
                (
                    "state",
                    models.TextField(
                        choices=[("open", "Open"), ("closing", "Closing"), ("final", "Final")], default="open"
                    ),
                ),
                ("opened_at", models.DateTimeField()),
                ("backfilled", models.BooleanField(default=False)),
                ("revision", models.IntegerField(default=1)),
                ("announced", models.TextField(blank=True)),
                ("baseline", models.BinaryField(null=True)),
                ("baseline_day", models.DateField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="SignInAttempt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("username", models.TextField(db_index=True)),
                ("address", models.TextField(db_index=True)),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Site",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField(default=boards.models.base.random_tag)),
            ],
        ),
        migrations.CreateModel(
            name="Stream",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token", models.TextField(default=boards.models.base.random_tag, unique=True)),
                ("shards", models.SmallIntegerField(default=1)),
                ("counter", models.BigIntegerField(default=0)),
                ("tag", models.TextField(default="")),
                ("size", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="BoardCounter",
            fields=[
                (
                    "board",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="counter",
                        serialize=False,
                        to="boards.board",
                    ),
                ),
                ("submissions", models.BigIntegerField(default=0)),
                ("latest_at", models.DateTimeField(null=True)),
                ("received_at", models.DateTimeField(null=True)),
                ("metadata_dropped", models.BigIntegerField(db_default=0)),
            ],
        ),
        migrations.CreateModel(
            name="GameCounter",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="counter",
                        serialize=False,
                        to="boards.game",
                    ),
                ),
                ("players", models.IntegerField(default=0)),
                ("events", models.BigIntegerField(default=0)),
                ("revision", models.TextField(default=boards.models.base.random_tag)),
            ],
        ),
        migrations.CreateModel(
            name="Relay",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="relay",
                        serialize=False,
                        to="boards.game",
                    ),
                ),
                ("position", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "game_id", "number", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("number", models.BigIntegerField()),
                ("count", models.IntegerField(default=1)),
                ("tag", models.TextField()),
                ("type", models.TextField()),
                ("data", models.JSONField()),
                ("created_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                (
                    "board",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="boards.board",
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="boards.game",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="board",
            name="game",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="boards", to="boards.game"
            ),
        ),
        migrations.CreateModel(
            name="AttributeValue",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "game_id", "name", "value", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("name", models.TextField()),
                ("value", models.TextField()),
                (
                    "game",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="boards.game",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ApiKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("label", models.TextField(blank=True)),
                ("scope", models.TextField(choices=[("read", "Read"), ("submit", "Submit"), ("admin", "Admin")])),
                ("digest", models.TextField(unique=True)),
                ("hint", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("last_used_at", models.DateTimeField(null=True)),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="keys", to="boards.game"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("role", models.SmallIntegerField(choices=[(1, "Scorekeeper"), (2, "Admin"), (3, "Owner")])),
                ("label", models.TextField(blank=True)),
                ("digest", models.TextField(unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="invitations", to="boards.game"
                    ),
                ),
                (
                    "invited_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.TextField()),
                ("title", models.TextField()),
                ("data", models.JSONField(default=dict)),
                ("done", models.BigIntegerField(default=0)),
                ("total", models.BigIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("run_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "board",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="jobs", to="boards.board"
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="boards.game"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("board_slug", models.TextField()),
                ("file_name", models.TextField()),
                ("actor", models.TextField()),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("checking", "Checking"),
                            ("ready", "Not imported yet"),
                            ("running", "Importing"),
                            ("done", "Imported"),
                            ("replaced", "Replaced"),
                            ("undoing", "Undoing"),
                            ("undone", "Undone"),
                        ]
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("choices", models.JSONField(default=dict)),
                ("report", models.JSONField(default=dict)),
                ("fingerprint", models.TextField(blank=True)),
                ("only_period", models.TextField(blank=True)),
                ("periods", django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list)),
                ("at", models.DateTimeField(null=True)),
                ("rows", models.BigIntegerField(default=0)),
                ("written", models.BigIntegerField(default=0)),
                ("refused", models.BigIntegerField(default=0)),
                ("refusals", models.JSONField(default=list)),
                ("after_number", models.BigIntegerField(default=0)),
                ("last_number", models.BigIntegerField(default=0)),
                (
                    "board",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imports",
                        to="boards.board",
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="imports", to="boards.game"
                    ),
                ),
                (
                    "replaces",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="boards.import"
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="boards.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Leader",
            fields=[
                (
                    "period",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="boards.period",
                    ),
                ),
                ("player_id", models.BigIntegerField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="period",
            name="board",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="periods", to="boards.board"
            ),
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("role", models.SmallIntegerField(choices=[(1, "Scorekeeper"), (2, "Admin"), (3, "Owner")])),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="boards.game",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Player",
            fields=[
                ("id", models.BigIntegerField(editable=False, primary_key=True, serialize=False)),
                ("external_id", models.TextField(db_collation="C")),
                ("name", models.TextField(blank=True, default="")),
                ("country", models.TextField(blank=True, default="")),
                ("avatar", models.TextField(blank=True, default="")),
                ("attributes", models.JSONField(blank=True, default=dict)),
                (
                    "friends",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, db_default=[], default=list
                    ),
                ),
                ("banned", models.BooleanField(default=False)),
                ("name_locked", models.BooleanField(default=False)),
                ("token_epoch", models.IntegerField(default=0)),
                ("pins", models.JSONField(blank=True, null=True)),
                (
                    "game",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="players",
                        to="boards.game",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Pace",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "player_id", "board_id", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("times", django.contrib.postgres.fields.ArrayField(base_field=models.DateTimeField())),
                (
                    "board",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="boards.board",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="boards.player",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="NameWord",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "game_id", "word", "player_id", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("word", models.TextField(db_collation="C")),
                (
                    "game",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="boards.game",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="boards.player",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entrant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("official", models.BooleanField(default=True)),
                (
                    "period",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entrants",
                        to="boards.period",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="boards.player",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AuditRecord",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("actor", models.TextField()),
                ("action", models.TextField()),
                ("board_slug", models.TextField(blank=True)),
                ("detail", models.TextField(blank=True)),
                ("reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="audit",
                        to="boards.game",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="boards.player",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ranking",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("building", "Building"),
                            ("ready", "Ready"),
                            ("outgoing", "Outgoing"),
                            ("archived", "Archived"),
                        ]
                    ),
                ),
                ("starts_at", models.DateTimeField(null=True)),
                ("ends_at", models.DateTimeField(null=True)),
                ("cutoff", models.DateTimeField(null=True)),
                ("attempts", models.IntegerField(null=True)),
                ("entrants_only", models.BooleanField()),
                ("segments", django.contrib.postgres.fields.ArrayField(base_field=models.TextField())),
                (
                    "period",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rankings", to="boards.period"
                    ),
                ),
                (
                    "stream",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="ranking",
                        to="boards.stream",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "ranking_id", "player_id", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("results", models.IntegerField()),
                ("member", models.BinaryField()),
                ("last", models.BinaryField(null=True)),
                ("segments", models.TextField()),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="boards.player",
                    ),
                ),
                (
                    "ranking",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="entries",
                        to="boards.ranking",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ArchiveSegment",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "ranking_id", "segment", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("segment", models.TextField(db_collation="C")),
                ("total", models.IntegerField()),
                (
                    "ranking",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="boards.ranking",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ArchiveBlock",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "ranking_id", "segment", "start", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("segment", models.TextField(db_collation="C")),
                ("start", models.IntegerField()),
                ("ahead", models.IntegerField()),
                ("better", models.IntegerField()),
                ("first", models.BinaryField()),
                ("members", models.BinaryField()),
                (
                    "ranking",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="boards.ranking",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="game",
            name="directory",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="directory_of", to="boards.stream"
            ),
        ),
        migrations.CreateModel(
            name="StreamChange",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "stream_id", "counter", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("counter", models.BigIntegerField()),
                ("base_tag", models.TextField()),
                ("tag", models.TextField()),
                ("items", models.BinaryField()),
                ("created_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                (
                    "stream",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="boards.stream",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "board_id", "number", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("number", models.BigIntegerField(editable=False)),
                ("score", models.BigIntegerField()),
                ("bonus", models.BigIntegerField(default=0)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("received_at", models.DateTimeField(editable=False)),
                ("nonce", models.IntegerField(default=boards.models.results.random_nonce, editable=False)),
                ("state", models.SmallIntegerField(choices=[(0, "counted"), (1, "held"), (2, "voided")], default=0)),
                ("revision", models.IntegerField(default=0)),
                (
                    "tiebreakers",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), blank=True, default=list
                    ),
                ),
                ("match", models.TextField(blank=True, db_collation="C", null=True)),
                ("metadata", models.TextField(blank=True, null=True)),
                ("reason", models.TextField(blank=True, null=True)),
                ("place", models.BigIntegerField(blank=True, null=True)),
                ("replaced_at", models.DateTimeField(blank=True, null=True)),
                ("only_period", models.TextField(blank=True, null=True)),
                ("import_id", models.BigIntegerField(blank=True, null=True)),
                ("profile", models.JSONField(blank=True, null=True)),
                (
                    "board",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="submissions",
                        to="boards.board",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="submissions",
                        to="boards.player",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.TextField()),
                ("format", models.TextField(choices=[("standard", "Signed JSON"), ("discord", "Discord")])),
                ("types", django.contrib.postgres.fields.ArrayField(base_field=models.TextField())),
                ("secret", models.TextField(default=boards.models.consumers.new_secret)),
                ("position", models.BigIntegerField()),
                ("paused", models.TextField(blank=True)),
                ("failures", models.IntegerField(default=0)),
                ("failing_since", models.DateTimeField(null=True)),
                ("rests_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("claimed_until", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "board",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="boards.board"
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="webhooks", to="boards.game"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.BigIntegerField(null=True)),
                ("event_id", models.TextField()),
                ("type", models.TextField()),
                ("board_id", models.BigIntegerField(null=True)),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("pending", "Pending"),
                            ("frozen", "Frozen"),
                            ("delivered", "Delivered"),
                            ("skipped", "Skipped"),
                            ("failed", "Failed"),
                        ],
                        default="pending",
                    ),
                ),
                ("attempts", models.IntegerField(default=0)),
                ("outcome", models.TextField(blank=True)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("tried_at", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "webhook",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="boards.webhook",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportPart",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.TextField(choices=[("upload", "Upload"), ("rows", "Rows")])),
                ("number", models.IntegerField()),
                ("data", models.BinaryField()),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="boards.import",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("owner", "kind", "number"), name="import_part_once")],
            },
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(condition=models.Q(("finished_at", None)), fields=["run_at"], name="job_waiting"),
        ),
        migrations.AddIndex(
            model_name="period",
            index=models.Index(fields=["board", "state", "ends_at"], name="period_by_end"),
        ),
        migrations.AddConstraint(
            model_name="period",
            constraint=models.UniqueConstraint(fields=("board", "key"), name="period_key"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("game", "user"), name="member_once"),
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(condition=models.Q(("pins__isnull", False)), fields=["id"], name="player_pinned"),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(fields=("game", "external_id"), name="player_external_id"),
        ),
        migrations.AddConstraint(
            model_name="entrant",
            constraint=models.UniqueConstraint(fields=("period", "player"), name="entrant_once"),
        ),
        migrations.AddIndex(
            model_name="auditrecord",
            index=models.Index(fields=["game", "id"], name="audit_by_game"),
        ),
        migrations.AddIndex(
            model_name="archiveblock",
            index=models.Index(fields=["ranking", "segment", "first"], name="archive_by_member"),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("state__gt", 0)), fields=["board", "state", "number"], name="submission_state"
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("profile__isnull", False)), fields=["board", "number"], name="submission_profile"
            ),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(
                fields=("player", "board", "match", "revision"), name="submission_match_once"
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["webhook", "id"], name="delivery_by_webhook"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("state", "pending")), fields=["webhook", "due_at"], name="delivery_pending"
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(condition=models.Q(("state", "frozen")), fields=["board_id"], name="delivery_frozen"),
        ),
    ]
