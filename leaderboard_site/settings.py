"""Every setting comes from the environment; docs/settings.md lists them."""

from importlib.util import find_spec
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port
from django.utils.csp import CSP

from leaderboard_site import environment as env
from leaderboard_site.datadir import DataDir

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
BASE_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = Path(env.text("LEADERBOARD_DATA_DIR") or platformdirs.user_data_dir("leaderboard")).expanduser().resolve()
_data = DataDir(DATA_DIR)

DEBUG = env.flag("LEADERBOARD_DEBUG")
DEMO = env.flag("LEADERBOARD_DEMO")
SECRET_KEY = env.text("LEADERBOARD_SECRET_KEY", shortest=50) or _data.secret_key()

# Servers

_database_url = env.checked("DATABASE_URL", env.postgres_url, "like postgresql://user:password@host:5432/name")
PRIVATE_POSTGRES = not _database_url
_database = env.database(_database_url or _data.database_url)
_database["OPTIONS"] = {
    "connect_timeout": 3,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
    # The server's own, so that it frees the locks of a machine that has vanished.
    "options": "-c tcp_keepalives_idle=10 -c tcp_keepalives_interval=5 -c tcp_keepalives_count=3"
    " -c tcp_user_timeout=25000",
    "application_name": "leaderboard",
    **_database.get("OPTIONS", {}),
}
DATABASES = {"default": _database}

_redis_url = env.checked("REDIS_URL", env.redis_url, "like redis://host:6379/0, rediss://host or unix:///path")
PRIVATE_REDIS = not _redis_url
REDIS_URL = _redis_url or _data.redis_url
REDIS_CLUSTER = env.flag("REDIS_CLUSTER")
REDIS_CLUSTER_NODES = env.checked_list("REDIS_CLUSTER_NODES", [], env.host_and_port, "nodes like host:6379")
REDIS_REPLICA_URLS = env.checked_list("REDIS_REPLICA_URLS", [], env.redis_url, "URLs like redis://host:6379/0")
REDIS_REPLICA_READS = env.flag("REDIS_REPLICA_READS")
if REDIS_CLUSTER and PRIVATE_REDIS:
    raise ImproperlyConfigured("REDIS_CLUSTER needs REDIS_URL to name one node of the cluster.")
CHANNEL_LAYERS = {
    "default": {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [REDIS_URL]}},
}

# The product

METADATA_DAYS = env.number("LEADERBOARD_METADATA_DAYS", None, most=36_500)
EVENT_DAYS = env.number("LEADERBOARD_EVENT_DAYS", 30, most=36_500)
KEY_RATE_LIMIT = env.number("LEADERBOARD_KEY_RATE_LIMIT", 50_000, most=10**9)
ADDRESS_RATE_LIMIT = env.number("LEADERBOARD_ADDRESS_RATE_LIMIT", 2_000, most=10**9)
WEBHOOKS_ALLOW_PRIVATE = env.flag("LEADERBOARD_WEBHOOKS_ALLOW_PRIVATE")
KAFKA_BROKERS = env.text("LEADERBOARD_KAFKA_BROKERS")
KAFKA_TOPIC = env.text("LEADERBOARD_KAFKA_TOPIC", "leaderboard.events")
KAFKA_OPTIONS = env.pairs("LEADERBOARD_KAFKA_OPTIONS")
if KAFKA_BROKERS and not find_spec("confluent_kafka"):
    raise ImproperlyConfigured("LEADERBOARD_KAFKA_BROKERS needs an extra. In the checkout, run: pip install '.[kafka]'")
GRPC_PORT = env.number("LEADERBOARD_GRPC_PORT", None, most=65_535)
GRPC_HOST = env.text("LEADERBOARD_GRPC_HOST", "127.0.0.1")
METRICS_TOKEN = env.text("LEADERBOARD_METRICS_TOKEN")

# Addresses and security

_public_url = env.checked("LEADERBOARD_PUBLIC_URL", env.origin, "like https://scores.example.com, with no path")
PUBLIC_URL_IS_SET = bool(_public_url)
PUBLIC_URL = _public_url or _data.address()
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *(split_domain_port(url.partition("://")[2])[0] for url in (PUBLIC_URL, _data.address())),
    *env.checked_list("LEADERBOARD_ALLOWED_HOSTS", [], env.host_pattern, "host names without scheme or port, or *"),
]
TRUSTED_PROXIES = env.checked_list(
    "LEADERBOARD_TRUSTED_PROXIES", ["127.0.0.1", "::1"], env.network, "addresses, networks like 10.0.0.0/8, or *"
)
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

_https = PUBLIC_URL.startswith("https://")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://") if _https else None
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _https else 0
# HSTS for subdomains and preloading bind a whole domain, which is not this site's to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Only the origin is ever sent, so a token in a page's address reaches no Referer, not even this site's.
SECURE_REFERRER_POLICY = "strict-origin"
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "https:", "data:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}

# Django

INSTALLED_APPS = [
    "boards",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django.contrib.postgres",
    "django_htmx",
]
# Only /manage/ passes through these: see asgi.py.
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "leaderboard_site.serving.console.own_policy_decides_framing",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "leaderboard_site.urls"
ASGI_APPLICATION = "leaderboard_site.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "leaderboard_site.serving.static.VersionedStorage"},
}
MEDIA_ROOT = DATA_DIR / "uploads"
FILE_UPLOAD_PERMISSIONS = 0o600

LOGIN_URL = "/manage/sign-in/"
LOGIN_REDIRECT_URL = "/manage/"
LOGOUT_REDIRECT_URL = LOGIN_URL
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s[%(process)d] %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {
        "handlers": ["stderr"],
        "level": env.choice("LEADERBOARD_LOG_LEVEL", "INFO", ["DEBUG", "INFO", "WARNING", "ERROR"]),
    },
    "loggers": {
        "django": {"handlers": [], "level": "INFO"},
        "django.request": {"level": "ERROR"},
        # Below WARNING these two log whole URLs, which may hold tokens.
        "uvicorn": {"level": "WARNING"},
        "httpx": {"level": "WARNING"},
        # It prints a traceback every second while Redis is away, which the mirror reports in one line.
        "channels_redis": {"level": "CRITICAL"},
    },
}
