from django.contrib.auth import views as auth
from django.urls import include, path

app_name = "console"
urlpatterns = [
    path("sign-in/", auth.LoginView.as_view(template_name="console/sign_in.html"), name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path("", include("boards.console.import_urls")),
    path("", include("boards.console.webhook_urls")),
]
