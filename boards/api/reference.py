"""The OpenAPI document and its reference page."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
