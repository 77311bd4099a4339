"""The product's settings, pointed at a throwaway data directory whatever the environment says."""

import atexit
import os
import shutil
import tempfile

from tests.harness.site import OUR_VARIABLES

for _name in [name for name in os.environ if name.startswith(OUR_VARIABLES) and name != "DJANGO_SETTINGS_MODULE"]:
    del os.environ[_name]
os.environ["LEADERBOARD_DATA_DIR"] = tempfile.mkdtemp(prefix="leaderboard-test-")
atexit.register(shutil.rmtree, os.environ["LEADERBOARD_DATA_DIR"], ignore_errors=True)

from leaderboard_site.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
