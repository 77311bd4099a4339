"""What the models cannot say: the site's one row, and how the busiest tables are stored."""

from django.db import migrations

STATEMENTS = [
    "INSERT INTO boards_site (name) VALUES (left(replace(gen_random_uuid()::text, '-', ''), 8))",
    # Room on each page lets an update stay there, and so leave the index alone.
    "ALTER TABLE boards_entry SET (fillfactor = 85)",
    *(f"ALTER TABLE boards_{table} SET (fillfactor = 20)" for table in ("stream", "gamecounter", "boardcounter")),
    # These are short-lived, so compressing them is not worth its time.
    "ALTER TABLE boards_importpart ALTER data SET STORAGE EXTERNAL",
    "ALTER TABLE boards_streamchange ALTER items SET STORAGE EXTERNAL",
]


class Migration(migrations.Migration):
    dependencies = [("boards", "0001_initial")]
    operations = [migrations.RunSQL([*STATEMENTS], migrations.RunSQL.noop)]
