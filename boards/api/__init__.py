"""The JSON API. Each module declares its routes with `routing.route`; urls.py lists the modules."""
